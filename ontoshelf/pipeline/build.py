"""The build: runs each stage whose inputs have changed, and publishes a snapshot."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ontoshelf.catalog import Book, Catalog, DigestedBooks, Kind
from ontoshelf.crawler import Pages
from ontoshelf.errors import NotReadyError, OntoshelfError, Remedy
from ontoshelf.indexing import Array, encoding_ahead, indexed_digests
from ontoshelf.kg import (
    Backend,
    BookSource,
    Graph,
    GraphSettings,
    SubjectsWriter,
    sample_books,
    write_books,
)
from ontoshelf.messages import Message
from ontoshelf.ontology import (
    ASSERTED_FILE,
    INFERRED_FILE,
    THESAURUS_FILE,
    Learn,
    Ontology,
    OntologySettings,
    Thesaurus,
)
from ontoshelf.pipeline.drift import Basis, is_large, what_to_learn
from ontoshelf.pipeline.index_stages import BOOKS, ENCODER, IndexStages
from ontoshelf.pipeline.snapshots import REVISION, SOURCES, Snapshot, Snapshots
from ontoshelf.pipeline.stages import Recipe, Stage, Stages, digest, file_digest
from ontoshelf.progress import Progress
from ontoshelf.settings import Settings
from ontoshelf.storage import Database
from ontoshelf.text import Encoder, Encoders
from ontoshelf.topics import Topics, TopicSettings
from ontoshelf.workers import Workers, collecting_seldom

TEXTS = ("holdings", "offers", "pages")  # the sources that are learned from
BATCH = 5000  # books that are read at once
DIGESTS = "digests.json"  # in the ontology's folder: of its triples, and of its terms' uses
SUBJECTS = Recipe("subjects", ("ontoshelf.kg.build",))
GRAPH = Recipe("graph", ("ontoshelf.kg.build", "ontoshelf.indexing.index"))


@dataclass(frozen=True)
class BuildReport:
    snapshot: str
    changed: bool  # False when the last snapshot was up to date
    stages: tuple[Stage, ...]


@dataclass(frozen=True)
class Build:
    db: Database
    catalog: Catalog
    pages: Pages
    topics: Topics
    ontology: Ontology
    snapshots: Snapshots
    workers: Workers
    encoders: Encoders
    settings: Settings
    progress: Progress

    def run(self, *, full: bool = False, download: bool = True) -> BuildReport:
        """Publishes a snapshot, unless the last one is up to date. `full` reuses no stage."""
        if not self.db.revision(*SOURCES).strip("/"):
            raise NotReadyError(
                Message("The workspace is empty. Start by importing a vendor's list."),
                Remedy.IMPORT_OFFERS,
            )
        with self.snapshots.building() as folder, collecting_seldom():
            last = self.snapshots.previous()
            previous = None if full else last
            stages = Stages(folder, previous)
            workspace, settings = self.snapshots.folder.parent, self.settings[GraphSettings]
            backend = Backend(workspace, settings, stages.earlier(GRAPH))
            self._drop_old_graphs(backend)  # those of a build that failed or was killed
            # Read before the data, so that a change made meanwhile is built next time.
            revision = self.db.revision(*SOURCES)
            model = last.whole(ENCODER.name) if last else None
            encoder = self.encoders.open(download=download, copy=model)
            _Run(self, stages, backend, encoder, revision, _revision(previous), full).all_stages()
            is_current = previous and _revision(previous) == revision and not previous.damage()
            if previous and is_current and stages.are_as_before:
                return BuildReport(previous.path.name, False, tuple(stages.done))
            stages.write_manifest()
            published = self.snapshots.publish(folder, revision)
            self._drop_old_graphs(backend)
            return BuildReport(published.name, True, tuple(stages.done))

    def _drop_old_graphs(self, backend: Backend) -> None:
        try:
            backend.keep_only(self.snapshots.kept("graph"))
        except OntoshelfError as error:
            self.progress.note(
                Message(
                    "Old graphs stay on the server until the next build. {cause}",
                    cause=error.message,
                )
            )


@dataclass
class _Run:
    """One build's stages. Their inputs are revisions of the database, and earlier stages' keys."""

    build: Build
    stages: Stages
    backend: Backend
    encoder: Encoder | None
    revision: str
    last_revision: str | None
    full: bool
    _thesauri: dict[str, Thesaurus] = field(default_factory=dict)  # by their files' digests

    def all_stages(self) -> None:
        build, stages = self.build, self.stages
        settings = (build.settings[TopicSettings], build.settings[OntologySettings])
        schemes, model = build.ontology.schemes.digests(), self.encoder and self.encoder.key
        modules = ("ontoshelf.ontology.ontology",)
        sources = (self._books, self._now, self._thesaurus, build.catalog, build.pages)
        means = (build.workers, build.progress, self.encoder)
        graph = partial(Graph, stages.folder / SUBJECTS.name, build.settings[GraphSettings])
        with encoding_ahead(self._new_offers(), self.encoder) if self.encoder else nullcontext():
            learn = self._ontology(Recipe("ontology", modules, (settings, schemes, model)))
            subjects = self._subjects(lags=learn is not Learn.ALL)
            index = IndexStages(stages, *sources, *means, is_large(self._counts), learn)
            trained = index.train(subjects, lambda: graph().select, (settings, schemes))
        index.run(trained)
        stages.run(GRAPH, (subjects, index.keys), partial(self._graph, index))

    @cached_property
    def _indexed(self) -> dict[Kind, tuple[str, Array, Array]]:
        """The revision, ids and digests of the books in the last snapshot."""
        folders = {kind: self.stages.earlier(recipe) for kind, recipe in BOOKS.items()}
        return {kind: indexed_digests(folder) for kind, folder in folders.items() if folder}

    @cached_property
    def _books(self) -> dict[Kind, DigestedBooks]:
        return {kind: self.build.catalog.digested(kind, self._indexed.get(kind)) for kind in BOOKS}

    def _new_offers(self) -> Iterator[Book]:
        offers, known = self._books[Kind.OFFERS], self._indexed.get(Kind.OFFERS)
        new = offers.ids[~np.isin(offers.digests, known[2] if known else [])]
        for start in range(0, len(new), BATCH):
            yield from offers.get(new[start : start + BATCH])

    @cached_property
    def _now(self) -> Basis:
        def digests(source: str) -> Array:
            if source == "pages":
                return np.array(list(self.build.pages.digests().values()), np.int64)
            return self._books[Kind(source)].digests

        return Basis(_by_source(self.revision), digests)

    @cached_property
    def _counts(self) -> dict[str, int]:
        classes = sum(scheme.classes for scheme in self.build.ontology.schemes.entries())
        books = {str(kind): len(books.ids) for kind, books in self._books.items()}
        return books | {"pages": self.build.pages.count(), "classes": classes}

    def _thesaurus(self, folder: Path) -> Thesaurus:
        if (key := file_digest(folder / THESAURUS_FILE)) not in self._thesauri:
            self._thesauri[key] = Thesaurus.load(folder)
        return self._thesauri[key]

    def _what_to_learn(self, earlier: Path | None) -> Learn:
        if not (earlier and self.last_revision and is_large(self._counts)):
            return Learn.ALL
        last, now = _by_source(self.last_revision), self._now
        changed = {source for source in SOURCES if last[source] != now.revisions[source]}
        learn = what_to_learn(Basis.load(earlier), now, changed, self._counts["holdings"])
        if learn is Learn.NOTHING and "offers" in changed:
            self.build.progress.note(Message("Build again to learn subjects from the new offers."))
        return learn

    def _ontology(self, recipe: Recipe) -> Learn:
        """Runs that stage, and returns what it had to learn."""
        build, earlier = self.build, self.stages.earlier(recipe)
        learn = self._what_to_learn(earlier)
        basis = Basis.load(earlier) if earlier and learn is not Learn.ALL else self._now

        def write(folder: Path) -> object:
            basis.save(folder, TEXTS)
            sources = (build.topics, build.pages, build.catalog, self.encoder)
            learn_terms, before = partial(build.topics.learn, full=self.full), self._terms_revision
            report = build.ontology.build(folder, *sources, learn_terms, earlier, learn)
            # Most new lists teach nothing, so later stages depend on what was learned.
            digests = {"triples": file_digest(folder / ASSERTED_FILE, folder / INFERRED_FILE)}
            if earlier and learn is Learn.NOTHING and before == self._terms_revision:
                digests = _digests(earlier) | digests
            else:
                terms = sorted((t.key, t.topic, t.frequency) for t in build.topics.terms())
                digests["uses"] = digest((terms, build.topics.all(hidden=True)))
            (folder / DIGESTS).write_text(json.dumps(digests), "ascii")
            return report

        now = self._now.revisions
        inputs = (basis.revisions["holdings"], basis.revisions["offers"], now["pages"])
        self.stages.run(recipe, (*inputs, now["ontology"]), write, amends=learn is not Learn.ALL)
        return learn

    @property
    def _terms_revision(self) -> str:
        return self.build.db.revision("terms")

    def _subjects(self, *, lags: bool) -> str:
        """Runs that stage, and returns its key."""
        build, ontology = self.build, self.stages.folder / "ontology"
        recipe = SUBJECTS._replace(settings=(self.backend.key, build.ontology.base))
        earlier = self.stages.earlier(recipe) if lags and self.backend.can_amend else None
        digests, now = _digests(ontology), self._now.revisions
        uses = digest((digests["uses"], now["topics"], now["pages"]))
        writer = SubjectsWriter(ontology, build.topics, uses, build.ontology.base, self.backend)

        def write(folder: Path) -> object:
            if earlier:
                report, thesaurus = writer.amend(folder, earlier, self._thesaurus(earlier))
            else:
                sample = [
                    id for each in self._books.values() for id in sample_books(each.ids.tolist())
                ]
                books = build.catalog.get(sample).values()
                report, thesaurus = writer.write(folder, books, build.progress)
            self._thesauri[file_digest(folder / THESAURUS_FILE)] = thesaurus
            return report

        inputs = (digests["triples"], uses, Basis.load(ontology).revisions["holdings"])
        return self.stages.run(recipe, inputs, write, amends=bool(earlier))

    def _graph(self, index: IndexStages, folder: Path) -> object:
        sources = {
            kind: BookSource(
                books.ids,
                books.digests,
                index.index.subject_digests(kind),
                partial(index.index.with_subjects, books),
            )
            for kind, books in self._books.items()
        }
        subjects, base = self.stages.folder / SUBJECTS.name, self.build.ontology.base
        return write_books(folder, subjects, sources, base, self.backend, self.build.progress)


def _revision(snapshot: Snapshot | None) -> str | None:
    file = snapshot and snapshot.whole(REVISION)
    return file.read_text("ascii") if file else None


def _by_source(revision: str) -> dict[str, str]:
    return dict(zip(SOURCES, revision.split("/"), strict=True))


def _digests(ontology: Path) -> dict[str, str]:
    digests: dict[str, str] = json.loads((ontology / DIGESTS).read_bytes())
    return digests
