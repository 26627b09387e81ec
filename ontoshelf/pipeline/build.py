"""The build: from the record to a published snapshot."""

from dataclasses import dataclass
from pathlib import Path

from ontoshelf.catalog.book import Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.crawler.pages import Pages
from ontoshelf.db.database import Database
from ontoshelf.kg.build import write_books, write_subjects
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.ontology.ontology import Ontology
from ontoshelf.ontology.settings import OntologySettings
from ontoshelf.pipeline.snapshots import Snapshots
from ontoshelf.pipeline.stages import Stage, Stages
from ontoshelf.progress import Progress
from ontoshelf.settings import Settings
from ontoshelf.topics.settings import TopicSettings
from ontoshelf.topics.topics import Topics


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
    settings: Settings
    progress: Progress

    def run(self, *, full: bool = False) -> BuildReport:
        with self.snapshots.drafting() as draft:
            previous = None if full else self.snapshots.latest()
            stages = Stages(draft, previous)
            self._run_stages(stages)
            if previous and all(stage.reused for stage in stages.done):
                return BuildReport(previous.name, False, tuple(stages.done))
            stages.write_manifest()
            return BuildReport(self.snapshots.publish(draft).name, True, tuple(stages.done))

    def _run_stages(self, stages: Stages) -> None:
        # Revisions are read before the data, so a change made meanwhile is built next time.
        sources = self.db.revision("pages", "holdings", "ontology", "topics")
        offers = self.db.revision("offers")
        learning = (self.settings[TopicSettings], self.settings[OntologySettings])
        ontology = stages.run("ontology", (sources, learning), self._ontology)
        subjects = stages.run("subjects", (ontology, self.settings[GraphSettings]), self._subjects)
        stages.run("graph", (subjects, offers), self._graph)

    def _ontology(self, folder: Path) -> object:
        self.topics.learn(self.ontology.labels())
        return self.ontology.build(folder, self.topics, self.pages, self.catalog)

    def _subjects(self, folder: Path) -> object:
        return write_subjects(
            folder,
            folder.parent / "ontology",
            self.topics,
            self.ontology.base,
            self.settings[GraphSettings],
            self.progress,
        )

    def _graph(self, folder: Path) -> None:
        books = ((book, ()) for book in self.catalog.books(Kind.OFFERS))
        write_books(folder, folder.parent / "subjects", books, self.ontology.base, self.progress)
