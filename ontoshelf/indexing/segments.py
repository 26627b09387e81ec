"""A segment is the index of some books. Workers make segments, which are then merged."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ontoshelf.catalog import Book, classmark
from ontoshelf.indexing import arrays, keys
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.assigning import GUESSED, Assigner, Source, uncatalogued
from ontoshelf.indexing.features import class_names
from ontoshelf.indexing.pooling import Meanings
from ontoshelf.indexing.postings import Entries, Postings
from ontoshelf.indexing.words import index_wholes, index_words
from ontoshelf.text import fold, language

NAMES = "names.json"


class Part(StrEnum):
    """Tables that go out of date together. Each depends on the books, and on what is noted."""

    WORDS = "words"  # nothing else. It has the columns too
    NAMED = "named"  # the subjects' names and notations
    CLASSES = Source.CLASSES.value  # these three: that source's classifier
    HEADINGS = Source.HEADINGS.value
    PAGES = Source.PAGES.value


TABLES: dict[Part, tuple[str, ...]] = {
    Part.WORDS: ("words", "wholes", "class_numbers"),
    Part.NAMED: (Source.CATALOGUED, Source.MENTIONED),
    **{Part(source): (source,) for source in GUESSED},
}


@dataclass(frozen=True)
class Segment:
    """Books are rows, in the order of their ids."""

    tables: dict[str, Postings]
    columns: dict[str, Array]
    # Of publishers and the like, whose columns hold places in these.
    names: dict[str, list[str]] = field(default_factory=dict)

    @property
    def ids(self) -> Array:
        return self.columns["id"]

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = {name: Postings.load(folder / name) for own in TABLES.values() for name in own}
        columns = {name: saved for name, saved in arrays.load(folder).items() if name != "revision"}
        return cls(tables, columns, json.loads((folder / NAMES).read_bytes()))

    def save(self, folder: Path) -> None:
        arrays.save(folder, **self.columns)
        for name, table in self.tables.items():
            table.save(folder / name)
        (folder / NAMES).write_text(json.dumps(self.names), "utf-8")

    @staticmethod
    def join(segments: Sequence["Segment"]) -> "Segment":
        """Of different books. It empties their tables as it goes, which halves the memory."""
        if len(segments) == 1:
            return segments[0]
        order = np.argsort(np.concatenate([segment.ids for segment in segments]))
        ends = np.cumsum([len(segment.ids) for segment in segments])
        rows = np.split(np.argsort(order).astype(np.int32), ends[:-1])
        names = {
            facet: sorted({name for segment in segments for name in segment.names[facet]})
            for facet in segments[0].names
        }
        columns = {
            name: np.concatenate([segment._column(name, names) for segment in segments])[order]
            for name in segments[0].columns
        }
        tables = {
            name: Postings.merged([segment.tables.pop(name) for segment in segments], rows)
            for name in list(segments[0].tables)
        }
        return Segment(tables, columns, names)

    def part(self, part: Part) -> "Segment":
        tables = {name: self.tables[name] for name in TABLES[part]}
        if part is Part.WORDS:
            return Segment(tables, self.columns, self.names)
        return Segment(tables, {"id": self.ids})

    def only(self, kept: Array) -> "Segment":
        """With the rows that a mask keeps."""
        if kept.all():
            return self
        tables = {name: table.only(kept) for name, table in self.tables.items()}
        columns = {name: column[kept] for name, column in self.columns.items()}
        names = {}
        for facet, known in self.names.items():
            used, places = np.unique(columns[facet], return_inverse=True)
            columns[facet] = places.astype(np.int32)
            names[facet] = [known[place] for place in used.tolist()]
        return Segment(tables, columns, names)

    def _column(self, name: str, names: dict[str, list[str]]) -> Array:
        """With a facet's places taken from `names`."""
        if name not in names:
            return self.columns[name]
        places = [bisect_left(names[name], own) for own in self.names[name]]
        renumbered: Array = np.array(places, np.int32)[self.columns[name]]
        return renumbered


class Batch(NamedTuple):
    books: Sequence[Book]
    parts: Sequence[Part]  # those that are wanted
    meanings: Meanings | None = None


@dataclass(frozen=True)
class Indexer:
    assigner: Assigner
    offered: bool  # whether the books are to be ranked, which calls for every faint guess

    def __call__(self, batch: Batch) -> dict[Part, Segment]:
        """A guess is keyed by its subject's place in its classifier, which outlasts a number."""
        return {part: self._segment(part, batch.books, batch.meanings) for part in batch.parts}

    def fills(self, part: Part) -> bool:
        """Whether a part can have entries. Only offers are compared with pages."""
        if part in (Part.WORDS, Part.NAMED):
            return True
        is_trained = Source(part) in self.assigner.classifiers.by_source
        return is_trained and (self.offered or part is not Part.PAGES)

    def _segment(self, part: Part, books: Sequence[Book], meanings: Meanings | None) -> Segment:
        entries = self._entries(part, books, meanings) if books else [Entries.of([])] * 3
        tables = dict(zip(TABLES[part], map(Postings.of, entries), strict=False))
        ids = {"id": np.array([book.id for book in books], np.int64)}
        if part is not Part.WORDS:
            return Segment(tables, ids)
        facets = {name: _numbered(values) for name, values in _facets(books).items()}
        columns = ids | _columns(books) | {name: places for name, (places, _) in facets.items()}
        return Segment(tables, columns, {name: names for name, (_, names) in facets.items()})

    def _entries(
        self, part: Part, books: Sequence[Book], meanings: Meanings | None
    ) -> list[Entries]:
        """One for each of the part's tables."""
        assigner = self.assigner
        match part:
            case Part.WORDS:
                return [index_words(books, self.offered), index_wholes(books), _classes(books)]
            case Part.NAMED:
                return [assigner.by_catalogue(books), assigner.by_mention(books, self.offered)]
            case Part.PAGES:
                return [assigner.by_pages(books, meanings)]
        return [assigner.by_holdings(books, Source(part), self.offered)]


def _classes(books: Sequence[Book]) -> Entries:
    bag = keys.names([sorted(class_names(book.classes)) for book in books])
    return Entries(bag.keys, bag.rows, np.ones(len(bag.rows)))


def _columns(books: Sequence[Book]) -> dict[str, Array]:
    return {
        "year": np.array([book.year or 0 for book in books], np.int64),
        "price": np.array([np.nan if book.price is None else float(book.price) for book in books]),
        **{
            f"guessed_{source}": np.array([uncatalogued(book, source) for book in books], bool)
            for source in (Source.CLASSES, Source.HEADINGS)
        },
    }


def _facets(books: Sequence[Book]) -> dict[str, Iterable[str]]:
    """The names that results can be filtered by."""
    return {
        "publisher": (book.publisher for book in books),
        "vendor": (book.vendor for book in books),
        "currency": (book.currency for book in books),
        "language": (book.language or language(book.title) for book in books),
        "class": (classmark.base("".join(book.classes[:1])) for book in books),
    }


def _numbered(values: Iterable[str]) -> tuple[Array, list[str]]:
    """Each value's place among the folded values, and those in order."""
    places: dict[str, int] = {}
    column = np.fromiter((places.setdefault(value, len(places)) for value in values), np.int32)
    names, folded = np.unique(np.array(list(map(fold, places)), object), return_inverse=True)
    return folded.astype(np.int32)[column], names.tolist()
