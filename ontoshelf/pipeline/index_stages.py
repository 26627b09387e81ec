"""The stages of a build that write the search index. What they share is loaded once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from ontoshelf.catalog import Book, Catalog, DigestedBooks, Kind
from ontoshelf.crawler import Pages
from ontoshelf.indexing import (
    Assigner,
    Classifiers,
    Index,
    Indexer,
    IndexWriter,
    Labels,
    NameWords,
    Part,
    Provenance,
    SubjectChanges,
    Trainer,
    VectorWriter,
    from_holdings,
    from_pages,
    indexed_digests,
    sample_for_phrases,
    write_labels,
    write_phrases,
)
from ontoshelf.kg import Select
from ontoshelf.ontology import THESAURUS_FILE, Learn, Thesaurus
from ontoshelf.pipeline.drift import Basis
from ontoshelf.pipeline.stages import Inputs, Recipe, Stages, file_digest
from ontoshelf.progress import Progress
from ontoshelf.storage import link
from ontoshelf.text import Encoder
from ontoshelf.workers import Workers

LABELS = Recipe("index/subjects", ("ontoshelf.indexing.labels",))
BOOKS = {
    kind: Recipe(f"index/{kind}", ("ontoshelf.indexing.writer",))
    for kind in (Kind.HOLDINGS, Kind.OFFERS)
}
PHRASES = Recipe("index/phrases", ("ontoshelf.indexing.phrases",))
ENCODER = Recipe("index/encoder", ())
OFFER_VECTORS = Recipe("index/offer_vectors", ("ontoshelf.indexing.embeddings",))
SUBJECT_VECTORS = OFFER_VECTORS._replace(name="index/subject_vectors")


@dataclass
class IndexStages:
    stages: Stages
    books: Mapping[Kind, DigestedBooks]
    now: Basis
    thesaurus: Callable[[Path], Thesaurus]  # that of a folder, read once
    catalog: Catalog
    pages: Pages
    workers: Workers
    progress: Progress
    encoder: Encoder | None
    is_large: bool
    learn: Learn
    keys: dict[Kind, str] = field(default_factory=dict)  # of the two indexes of books

    def train(
        self, subjects: str, select: Callable[[], Select], settings: Inputs
    ) -> dict[Part, str]:
        """Runs the stages that `run` needs, and returns the version of what makes each part.

        `subjects` is the key of that stage, and `select` opens its store.
        """
        self.stages.run(LABELS, (subjects,), lambda folder: self._labels(folder, select()))
        named = file_digest(self._folder / "subjects" / THESAURUS_FILE)
        by_holdings, by_pages = self._from_holdings(settings), self._from_pages(named, settings)
        by_pages = f"{by_pages} {self.encoder and self.encoder.key}"
        guessed = {Part.CLASSES: by_holdings, Part.HEADINGS: by_holdings, Part.PAGES: by_pages}
        return {Part.NAMED: named} | guessed

    def run(self, trained: Mapping[Part, str]) -> None:
        """Indexes the books. `trained` is what `train` returned."""
        named = trained[Part.NAMED]
        for kind, recipe in BOOKS.items():
            versions = dict(trained)
            if kind is Kind.HOLDINGS:
                del versions[Part.PAGES]
            write = partial(self._books, kind, versions)
            self.keys[kind] = self.stages.run(recipe, (self.books[kind].revision, versions), write)
        amends = self.lags and all(map(self.stages.earlier, (PHRASES, LABELS, *BOOKS.values())))
        revisions = [books.revision for books in self.books.values()]
        self.stages.run(PHRASES, (named, revisions), partial(self._phrases, amends), amends=amends)
        if self.encoder:
            self._vectors(self.encoder)

    @cached_property
    def index(self) -> Index:
        return Index(self._folder, subjects=self._subjects)

    @property
    def lags(self) -> bool:
        """Whether the build goes on from what the last one learned."""
        return self.learn is not Learn.ALL

    @property
    def _folder(self) -> Path:
        return self.stages.folder / "index"

    @property
    def _subjects(self) -> Thesaurus:
        return self.thesaurus(self._folder / "subjects")

    @cached_property
    def _changes(self) -> SubjectChanges | None:
        """None where every book is to be read again anyway."""
        earlier = self.stages.earlier(LABELS) if self.lags else None
        return SubjectChanges(self.thesaurus(earlier), self._subjects) if earlier else None

    @cached_property
    def _names(self) -> NameWords:
        return Labels(self._folder / "subjects").names

    @cached_property
    def _assigner(self) -> Assigner:
        return Assigner(self._subjects, Classifiers(self._folder, self._subjects), self._names)

    def _labels(self, folder: Path, select: Select) -> None:
        link(self.stages.folder / "subjects" / THESAURUS_FILE, folder / THESAURUS_FILE)
        write_labels(folder, self._subjects, select, self.stages.earlier(LABELS))

    def _from_holdings(self, settings: Inputs) -> str:
        recipe = Recipe("index/from_holdings", ("ontoshelf.indexing.from_holdings",), settings)
        # The revision "ontology" is that of the schemes and the cataloguers' decisions.
        holdings, decided = (self.now.revisions[name] for name in ("holdings", "ontology"))
        if self.is_large and (earlier := self.stages.earlier(recipe)):
            trained = Basis.load(earlier)
            is_decided = self.lags or trained.revisions["ontology"] == decided
            if is_decided and not trained.has_drifted(self.now, "holdings"):
                return self.stages.keep(recipe)

        def train(folder: Path) -> object:
            self.now.save(folder, ("holdings",))
            books, trainer = self.catalog.books(Kind.HOLDINGS), Trainer(self.workers, self.progress)
            return from_holdings.learn(folder, books, self._subjects, trainer)

        notations = [
            (subject.id, subject.notation) for subject in self._subjects if subject.notation
        ]
        return self.stages.run(recipe, (holdings, decided, notations), train)

    def _from_pages(self, named: str, settings: Inputs) -> str:
        has_offers = bool(len(self.books[Kind.OFFERS].ids))
        modules = ("ontoshelf.indexing.from_pages",)
        recipe = Recipe("index/from_pages", modules, (settings, has_offers))
        earlier = self.stages.earlier(recipe) if self.lags else None
        if earlier and not (has_offers and self._has_new_field(earlier)):
            return self.stages.keep(recipe)

        def train(folder: Path) -> object:
            self.now.save(folder, ("pages",))
            trainer = Trainer(self.workers, self.progress)
            return from_pages.learn(folder, self.pages, self._subjects, self._names, trainer)

        inputs = (named, self.now.revisions["pages"])
        return self.stages.run(recipe, inputs, train if has_offers else lambda _: None)

    def _has_new_field(self, classifier: Path) -> bool:
        """Whether this build's pages are on a subject that the classifier there should know."""
        if self.learn is not Learn.NEW_PAGES:
            return False
        read = set(Basis.load(classifier).digests("pages").tolist())
        new = [id for id, digest in self.pages.digests().items() if digest not in read]
        return from_pages.lacks_subject(classifier, self.pages, new, self._subjects, self._names)

    def _books(self, kind: Kind, versions: dict[Part, str], folder: Path) -> object:
        provenance = Provenance(versions, self.stages.earlier(BOOKS[kind]), lambda: self._changes)
        indexer = Indexer(self._assigner, offered=kind is Kind.OFFERS)
        writer = IndexWriter(indexer, self.workers, self.progress, self.encoder)
        return writer.write(folder, self.books[kind], provenance)

    def _phrases(self, amends: bool, folder: Path) -> object:
        """To amend them is to add those of the new books and the changed subjects."""
        books: list[Book] = []
        for kind, own in self.books.items():
            earlier = self.stages.earlier(BOOKS[kind]) if amends else None
            known = indexed_digests(earlier) if earlier else None
            if not known or known[0] != own.revision:
                is_new = ~np.isin(own.digests, known[2] if known else [])
                books += own.get(sample_for_phrases(own.ids[is_new]))
        if amends and self._changes:
            earlier = self.stages.earlier(PHRASES)
            return write_phrases(folder, books, self._changes.subjects, earlier)
        return write_phrases(folder, books, self._subjects)

    def _vectors(self, encoder: Encoder) -> None:
        """The snapshot gets its own link to the model, so search needs nobody's cache."""
        stages, writer = self.stages, VectorWriter(encoder, self.progress)

        def link_model(folder: Path) -> None:
            for path in encoder.files:
                link(path, folder / path.name)

        def offers(folder: Path) -> object:
            ids, books = self.books[Kind.OFFERS].ids, self.catalog.books(Kind.OFFERS)
            return writer.offers(folder, ids, books, stages.earlier(OFFER_VECTORS))

        def subjects(folder: Path) -> object:
            held, offered = self.index.holdings.assigned.rows, self.index.offers.assigned.rows
            earlier = stages.earlier(SUBJECT_VECTORS)
            return writer.subjects(folder, self._subjects, held, offered, earlier)

        model = stages.run(ENCODER, (encoder.key, encoder.name), link_model)
        stages.run(OFFER_VECTORS, (model, self.books[Kind.OFFERS].revision), offers)
        stages.run(SUBJECT_VECTORS, (model, self.keys), subjects)
