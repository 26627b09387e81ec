"""The index of one kind of book. A new vendor list leaves that of the holdings alone."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.assigning import Source
from ontoshelf.indexing.keys import key_of
from ontoshelf.indexing.postings import Postings
from ontoshelf.indexing.section import Section
from ontoshelf.indexing.words import Whole, whole_name


class Shelf:
    """Books are rows, in the order of their ids."""

    def __init__(self, folder: Path) -> None:
        self._folder, section = folder, Section.load(folder)
        self.columns, self.names = section.columns, section.names
        self.ids = self.columns["id"]
        self.revision = str(arrays.load(folder)["revision"][0])
        self.words, self._wholes = section.tables["words"], section.tables["wholes"]
        self.classes = section.tables["class_numbers"]  # by the key of a class number
        self.subjects = {source: section.tables[source] for source in Source}
        self.assigned = Postings.load(folder / "assigned")  # by row: its surer subjects
        self._classes_in: dict[Path, tuple[Array, Array, Array]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def preload(self) -> None:
        for table in (self.words, self._wholes, *self.subjects.values()):
            arrays.preload(*vars(table).values())

    @cached_property
    def classes_by_row(self) -> Postings:
        """For each row, the places of its class numbers in `classes.keys`."""
        return Postings.of(self.classes.gather(self.classes.keys).transposed())

    def classes_in(self, other: "Shelf") -> tuple[Array, Array, Array]:
        """The class numbers that both have: their places here, and there, and their books there."""
        if other._folder not in self._classes_in:
            shared, there = arrays.find(other.classes.keys, self.classes.keys)
            sizes = np.diff(other.classes.starts)[there]
            self._classes_in[other._folder] = np.flatnonzero(shared), there, sizes
        return self._classes_in[other._folder]

    @cached_property
    def _by_subject(self) -> Postings:
        return self.assigned.transposed()

    def rows_under(self, subjects: Iterable[int]) -> Array:
        """The rows that are assigned to any of the subjects."""
        return np.unique(self._by_subject.gather(np.fromiter(subjects, np.int64)).rows)

    def rows_with(self, field: Whole, texts: Iterable[str]) -> Array:
        """The rows whose `field` is one of `texts`."""
        wanted = [key_of(whole_name(field, text)) for text in texts]
        return np.unique(self._wholes.gather(np.array(wanted, np.uint64)).rows)

    def rows(self, ids: Iterable[int]) -> Array:
        """The rows of those of the books that are here."""
        return arrays.find(self.ids, np.fromiter(ids, np.int64))[1]
