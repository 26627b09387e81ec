"""Assigns books to subjects, from each kind of evidence."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from ontoshelf.catalog import Book, classmark
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.catalogued import Catalogued
from ontoshelf.indexing.classifier import Classifier
from ontoshelf.indexing.embeddings import vectors_of
from ontoshelf.indexing.features import SUMMARY_LENGTH, fields
from ontoshelf.indexing.mentions import Mentions, NameWords
from ontoshelf.indexing.pooling import Meanings, pooled
from ontoshelf.indexing.postings import Entries
from ontoshelf.ontology import Thesaurus
from ontoshelf.text import SHORT_TEXT, Encoder
from ontoshelf.workers import chunks

IN_TITLE, IN_SUMMARY = 0.75, 0.4
SUREST_GUESS = 0.95  # a cataloguer's 1.0 outranks every guess
GUESSES, FAINTEST = 60, 0.002  # kept for each offer: ranking needs the tail
BATCH = 1000  # books, whose chances of every subject are in memory at once


class Source(StrEnum):
    """Why a book has a subject."""

    CATALOGUED = "catalogued"  # its class number or a heading
    MENTIONED = "mentioned"  # its title or summary names it
    CLASSES = "classes"  # it is like the holdings in that class
    HEADINGS = "headings"  # it is like the holdings with that heading
    PAGES = "pages"  # it, and the books most like it, read like the pages on it


GUESSED = (Source.CLASSES, Source.HEADINGS, Source.PAGES)


class Classifiers:
    """The classifiers of a snapshot."""

    def __init__(self, index: Path, subjects: Thesaurus) -> None:
        folders = {
            Source.CLASSES: index / "from_holdings" / "classes",
            Source.HEADINGS: index / "from_holdings" / "headings",
            Source.PAGES: index / "from_pages",
        }
        loaded = {source: Classifier.load(folder) for source, folder in folders.items()}
        self.by_source = {source: found for source, found in loaded.items() if found}
        # A column's subject, or -1 if it has left the ontology since the training.
        self.numbers = {
            source: _numbers(found.iris.tolist(), subjects)
            for source, found in self.by_source.items()
        }
        self._examples = {source: np.zeros(len(subjects), np.int64) for source in GUESSED}
        for source, found in self.by_source.items():
            numbers = self.numbers[source]
            self._examples[source][numbers[numbers >= 0]] = found.examples[numbers >= 0]

    def examples(self, source: Source) -> Array:
        """For each subject, how many its classifier was trained on; 0 if it has none."""
        return self._examples[source]

    def entries(self, source: Source, chances: Array, floor: float) -> Entries:
        """Each row's likeliest subjects, by their numbers."""
        found = _likeliest(chances, floor, self.numbers[source])
        return found.where(found.keys >= 0)

    def places(self, source: Source) -> Array:
        """Each column's place in the order of the IRIs, in which subjects are numbered too."""
        return np.argsort(np.argsort(self.by_source[source].iris))

    def numbers_by_place(self, source: Source) -> Array:
        if source not in self.by_source:
            return np.empty(0, np.int64)
        numbers: Array = self.numbers[source][np.argsort(self.places(source))]
        return numbers


def _numbers(iris: list[str], subjects: Thesaurus) -> Array:
    """A subject's successor takes its place, unless it has one of its own."""
    numbers = [subjects.numbers.get(iri, -1) for iri in iris]
    for column, iri in enumerate(iris):
        if numbers[column] < 0 and (heir := subjects.number(iri)) is not None:
            numbers[column] = -1 if heir in numbers else heir
    return np.array(numbers)


def _likeliest(chances: Array, floor: float, keys: Array) -> Entries:
    """Each row's likeliest columns, under the key of each."""
    most = min(GUESSES, chances.shape[1])
    columns = np.argpartition(-chances, most - 1, axis=1)[:, :most]
    values = np.take_along_axis(chances, columns, axis=1).ravel() * SUREST_GUESS
    rows = np.repeat(np.arange(len(chances)), most)
    return Entries(keys[columns.ravel()], rows, values).where(values >= floor)


def mentioned(book: Book, mentions: Mentions, in_summary: bool) -> dict[int, float]:
    summary = mentions.find(book.summary[:SUMMARY_LENGTH]) if in_summary else ()
    title = mentions.find(book.full_title)
    return dict.fromkeys(summary, IN_SUMMARY) | dict.fromkeys(title, IN_TITLE)


def uncatalogued(book: Book, source: Source) -> bool:
    """Whether a book lacks the field that `source` guesses."""
    numbers = classmark.written_in(classmark.Classification.CLC, book.classes)
    return not {Source.CLASSES: numbers, Source.HEADINGS: book.subjects}.get(source)


class Assigner:
    """Its guesses are keyed by `Classifiers.places`, and the rest by the subjects' numbers."""

    def __init__(self, subjects: Thesaurus, classifiers: Classifiers, names: NameWords) -> None:
        self.classifiers = classifiers
        self._subjects = subjects
        self._names = names

    @cached_property
    def _catalogued(self) -> Catalogued:
        return Catalogued(self._subjects)

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self._subjects, self._names)

    def __reduce__(self) -> tuple[type, tuple[Thesaurus, Classifiers, NameWords]]:
        """A worker makes its own look-up tables."""
        return Assigner, (self._subjects, self.classifiers, self._names)

    def by_catalogue(self, books: Sequence[Book]) -> Entries:
        known = self._catalogued
        found = [
            (number, row, 1.0)
            for row, book in enumerate(books)
            for number in {*known.classes(book), *known.headings(book)}
        ]
        return Entries.of(found)

    def by_mention(self, books: Sequence[Book], summaries: bool) -> Entries:
        found = [
            (number, row, value)
            for row, book in enumerate(books)
            for number, value in mentioned(book, self._mentions, summaries).items()
        ]
        return Entries.of(found)

    def by_holdings(self, books: Sequence[Book], source: Source, thorough: bool) -> Entries:
        """`thorough` is for books to be ranked."""
        classifier, places = self.classifiers.by_source[source], self.classifiers.places(source)
        found, floor = [], FAINTEST if thorough else 0.2
        lacking = (row for row, book in enumerate(books) if uncatalogued(book, source))
        for rows in chunks(lacking, BATCH):
            chances = classifier.chances(fields([books[row] for row in rows]))
            found.append(_likeliest(chances, floor, places).moved(np.array(rows)))
        return Entries.join(found)

    def meanings(self, books: Sequence[Book], encoder: Encoder) -> Meanings:
        """What `by_pages` takes."""
        numbers = self.classifiers.numbers[Source.PAGES].tolist()
        names = [self._subjects[number].label if number >= 0 else "" for number in numbers]
        return Meanings(vectors_of(books, encoder), encoder.encode(names, SHORT_TEXT))

    def by_pages(self, books: Sequence[Book], meanings: Meanings | None) -> Entries:
        """From all the books at once, since alike ones pool their evidence."""
        texts = [f"{book.full_title} / {book.summary[:SUMMARY_LENGTH]}" for book in books]
        chances = pooled(texts, self.classifiers.by_source[Source.PAGES], meanings)
        return _likeliest(chances, FAINTEST, self.classifiers.places(Source.PAGES))
