"""The stages that write the search index."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ontoshelf.catalog.book import Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.crawler.pages import Pages
from ontoshelf.indexing import from_holdings, from_pages
from ontoshelf.indexing.assigning import Assigner, Teachers
from ontoshelf.indexing.shelving import write_shelf
from ontoshelf.indexing.subjects import Subjects
from ontoshelf.progress import Progress


@dataclass
class IndexStages:
    """What several stages share is loaded once, and only if one of them runs."""

    folder: Path
    catalog: Catalog
    pages: Pages
    progress: Progress

    @cached_property
    def has_books(self) -> bool:
        return bool(self.catalog.count(Kind.OFFERS))

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects.load(self.folder / "subjects")

    @cached_property
    def _assigner(self) -> Assigner:
        return Assigner(self._subjects, Teachers(self.folder, self._subjects))

    def from_holdings(self, folder: Path) -> object:
        holdings = self.catalog.books(Kind.HOLDINGS)
        return from_holdings.learn(folder, holdings, self._subjects, self.progress)

    def from_pages(self, folder: Path) -> object:
        if not self.has_books:
            return None
        return from_pages.learn(folder, self.pages, self._subjects, self.progress)

    def shelve(self, kind: Kind, revision: str, folder: Path) -> object:
        count = self.catalog.count(kind)
        books = self.progress.track(
            f"Assigning subjects to the {kind}", self.catalog.books(kind), count
        )
        return write_shelf(folder, books, self._assigner, kind is Kind.OFFERS, revision)
