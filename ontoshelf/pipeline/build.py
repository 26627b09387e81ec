"""The build: from the record to a published snapshot."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from ontoshelf.catalog.book import Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.crawler.pages import Pages
from ontoshelf.db.database import Database
from ontoshelf.errors import NotReadyError
from ontoshelf.indexing.index import Index
from ontoshelf.indexing.labels import write_labels
from ontoshelf.kg.build import write_books, write_subjects
from ontoshelf.kg.graph import Graph
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.ontology.ontology import Ontology
from ontoshelf.ontology.settings import OntologySettings
from ontoshelf.pipeline.indexing import IndexStages
from ontoshelf.pipeline.snapshots import SOURCES, Snapshots
from ontoshelf.pipeline.stages import Stage, Stages
from ontoshelf.progress import Progress
from ontoshelf.settings import Settings
from ontoshelf.topics.settings import TopicSettings
from ontoshelf.topics.topics import Topics
from ontoshelf.workers.workers import Workers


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
    settings: Settings
    progress: Progress

    def run(self, *, full: bool = False) -> BuildReport:
        if not self.db.revision(*SOURCES).strip("/"):
            raise NotReadyError(
                "The workspace is empty. Start with `ontoshelf import offers FILE`."
            )
        with self.snapshots.drafting() as draft, _collecting_seldom():
            previous = None if full else self.snapshots.latest()
            stages = Stages(draft, previous)
            # Read before the data, so that a change made meanwhile is built next time.
            revision = self.db.revision(*SOURCES)
            self._run_stages(stages, dict(zip(SOURCES, revision.split("/"), strict=True)), full)
            if previous and all(stage.reused for stage in stages.done):
                return BuildReport(previous.name, False, tuple(stages.done))
            stages.write_manifest()
            return BuildReport(
                self.snapshots.publish(draft, revision).name, True, tuple(stages.done)
            )

    def _run_stages(self, stages: Stages, tokens: dict[str, str], full: bool) -> None:
        pages, holdings, offers = (tokens[name] for name in ("pages", "holdings", "offers"))
        stated, edits = tokens["ontology"], tokens["topics"]
        learning = (self.settings[TopicSettings], self.settings[OntologySettings])
        sources = (pages, holdings, stated, edits, learning)
        ontology = stages.run("ontology", sources, partial(self._ontology, full=full))
        subjects = stages.run("subjects", (ontology, self.settings[GraphSettings]), self._subjects)

        inputs = (self.catalog, self.pages, self.workers, self.progress)
        index = IndexStages(stages.draft / "index", stages.previous, *inputs)
        graph = partial(Graph, stages.draft / "subjects", self.settings[GraphSettings])
        stages.run("index/subjects", (subjects,), lambda folder: write_labels(folder, graph()))
        # Classes and headings come from the holdings and the schemes, whatever the pages say.
        stages.run("index/from_holdings", (holdings, stated, learning), index.from_holdings)
        stages.run("index/from_pages", (ontology, index.has_books), index.from_pages)
        for kind in (Kind.HOLDINGS, Kind.OFFERS):
            shelve = partial(index.shelve, kind, tokens[kind], subjects)
            stages.run(f"index/{kind}", (subjects, tokens[kind]), shelve)
        stages.run("graph", (subjects, offers), self._graph)

    def _ontology(self, folder: Path, full: bool) -> object:
        self.topics.learn(self.ontology.labels(), full=full)
        return self.ontology.build(folder, self.topics, self.pages, self.catalog)

    def _subjects(self, folder: Path) -> object:
        return write_subjects(
            folder,
            folder.parent / "ontology",
            self.topics,
            self.ontology.base,
            self.settings[GraphSettings],
            self.progress,
            holdings=self.catalog.books(Kind.HOLDINGS),
        )

    def _graph(self, folder: Path) -> None:
        draft = folder.parent
        books = chain(self.catalog.books(Kind.HOLDINGS), self.catalog.books(Kind.OFFERS))
        assigned = Index(draft / "index").with_subjects(books)
        write_books(folder, draft / "subjects", assigned, self.ontology.base, self.progress)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A build makes millions of objects, and next to no cycles."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
