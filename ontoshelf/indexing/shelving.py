"""Writes a shelf."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ontoshelf.batching import batches
from ontoshelf.catalog.book import Book
from ontoshelf.catalog.classmark import stem
from ontoshelf.indexing import arrays, keys
from ontoshelf.indexing.assigning import Assigner, Source, uncatalogued
from ontoshelf.indexing.fields import SUMMARY_LENGTH, class_names
from ontoshelf.indexing.postings import Entries, Postings
from ontoshelf.indexing.shelf import NAMES
from ontoshelf.indexing.words import index_wholes, index_words
from ontoshelf.text.folding import fold, language

BATCH = 4000
SURE = 0.5  # from this chance up, a subject is shown as the book's, and enters the graph


@dataclass(frozen=True)
class Shelved:
    books: int
    with_subjects: int


def write_shelf(
    folder: Path, books: Iterable[Book], assigner: Assigner, offered: bool, revision: str = ""
) -> Shelved:
    """`revision` is that of the books in the record, by which a reader tells if they changed."""
    found: dict[str, list[Entries]] = {
        name: [] for name in ("words", "wholes", "class_numbers", *Source)
    }
    facets, texts = _Facets(), []
    for batch in batches(books, BATCH):
        rows = np.arange(len(batch)) + facets.size
        parts = {
            "words": index_words(batch),
            "wholes": index_wholes(batch),
            "class_numbers": _class_numbers(batch),
        }
        for name, entries in (*parts.items(), *assigner.assign(batch, offered).items()):
            found[name].append(entries.moved(rows))
        facets.add(batch)
        texts += [
            f"{book.full_title} / {book.summary[:SUMMARY_LENGTH]}" for book in batch if offered
        ]
    found[Source.PAGES].append(assigner.by_pages(texts))
    sure = [part.where(part.values >= SURE) for source in Source for part in found[source]]
    assigned = Postings.of(Entries.join(sure).strongest().transposed())
    assigned.save(folder / "assigned")
    for name in list(found):
        Postings.of(*found.pop(name)).save(folder / name)
    facets.save(folder)
    arrays.save(folder, revision=np.array([revision]))
    return Shelved(facets.size, len(assigned.keys))


def _class_numbers(books: Sequence[Book]) -> Entries:
    bag = keys.names([sorted(class_names(book.classes)) for book in books])
    return Entries(bag.keys, bag.rows, np.ones(len(bag.rows)))


class _Facets:
    """What results can be filtered and ordered by, a column each."""

    def __init__(self) -> None:
        self.size = 0
        self._columns: dict[str, list[object]] = defaultdict(list)
        self._names: dict[str, dict[str, int]] = defaultdict(dict)

    def add(self, books: Sequence[Book]) -> None:
        self.size += len(books)
        columns = self._columns
        columns["id"] += [book.id for book in books]
        columns["year"] += [book.year or 0 for book in books]
        columns["price"] += [np.nan if book.price is None else float(book.price) for book in books]
        columns["publisher"] += self._places("publisher", (book.publisher for book in books))
        columns["vendor"] += self._places("vendor", (book.vendor for book in books))
        columns["language"] += self._places("language", map(language_of, books))
        columns["class"] += self._places("class", (stem(" ".join(book.classes)) for book in books))
        for source in (Source.CLASSES, Source.HEADINGS):
            columns[f"guessed_{source}"] += [uncatalogued(book, source) for book in books]

    def save(self, folder: Path) -> None:
        self.add([])
        arrays.save(folder, **{name: np.array(column) for name, column in self._columns.items()})
        names = {facet: list(map(fold, places)) for facet, places in self._names.items()}
        (folder / NAMES).write_text(json.dumps(names), "utf-8")

    def _places(self, facet: str, values: Iterable[str]) -> list[int]:
        places = self._names[facet]
        return [places.setdefault(value, len(places)) for value in values]


def language_of(book: Book) -> str:
    return book.language or language(book.title)
