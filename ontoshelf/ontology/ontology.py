"""A workspace's ontology."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ontoshelf.db.database import Database
from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.review.decisions import Decisions
from ontoshelf.ontology.schemes.importing import SchemeReport, import_scheme
from ontoshelf.ontology.schemes.store import Schemes
from ontoshelf.ontology.settings import OntologySettings
from ontoshelf.progress import Progress

if TYPE_CHECKING:
    from ontoshelf.catalog.catalog import Catalog
    from ontoshelf.crawler.pages import Pages
    from ontoshelf.ontology.build import OntologyReport
    from ontoshelf.topics.topics import Topics


class Ontology:
    def __init__(
        self,
        db: Database,
        built: Callable[[], Path],
        settings: OntologySettings,
        progress: Progress,
    ) -> None:
        self.base = settings.base
        self.schemes = Schemes(db)
        self._db = db
        self._settings = settings
        self._progress = progress

    def import_scheme(self, path: str | Path, name: str | None = None) -> SchemeReport:
        """Reads SKOS, OWL or a table. A new version of a scheme replaces the old one."""
        self._progress.start(f"Reading {Path(path).name}")
        return import_scheme(self.schemes, Path(path), name)

    def labels(self) -> set[str]:
        """The names that people have given: the outline's, schemes' and cataloguers'."""
        subjects = self._gathering().taxonomy.subjects.values()
        return {label.value for subject in subjects for label in subject.labels}

    def build(self, folder: Path, topics: Topics, pages: Pages, catalog: Catalog) -> OntologyReport:
        from ontoshelf.ontology.build import OntologyBuild

        stage = OntologyBuild(self._db, topics, pages, catalog, self._settings, self._progress)
        return stage.run(self._gathering(), folder)

    def _gathering(self) -> Gathering:
        return Gathering(self.schemes.all(), Decisions(self._db).rulings())
