"""Books as TF-IDF vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from ontoshelf.catalog import classmark
from ontoshelf.catalog.book import Book
from ontoshelf.indexing import arrays, keys
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.keys import Bag
from ontoshelf.text.folding import fold, has_han

MOST_KEYS = 400_000
SUMMARY_LENGTH = 2000
# The length of each field's part of a vector. Title and summary share their keys.
TITLE, SUMMARY, PEOPLE, IMPRINT, CLASSES, PHRASING = 1.0, 1.6, 0.5, 0.35, 0.6, 0.35
SQUARED_LENGTH = 1.5
_ROLE = re.compile(r"\s*等?(主编|编著|编写|编译|著|编|译|等)$")
_TITLE_BREAK = re.compile(r" ?[:.(—)]+ ?")

Fields = list[tuple[float, Bag]]


def fields(books: Sequence[Book]) -> Fields:
    titles = [" / ".join((book.full_title, book.series, *book.subjects)) for book in books]
    summaries = [book.summary[:SUMMARY_LENGTH] for book in books]
    return [
        (TITLE, keys.grams(titles)),
        (SUMMARY, keys.grams(summaries)),
        (PEOPLE, keys.names([_people(book.author) for book in books])),
        (IMPRINT, keys.names([_imprint(book) for book in books])),
        (CLASSES, keys.names([class_names(book.classes) for book in books])),
        (PHRASING, keys.names([_phrasing(book.full_title) for book in books])),
    ]


def text_fields(texts: Sequence[str]) -> Fields:
    return [(1.0, keys.grams(texts))]


def class_names(numbers: Sequence[str]) -> set[str]:
    """Each number and those above it, but for the main class, which says too little."""
    whole = {f"class {number.partition('/')[0]}" for number in numbers}
    return whole | {f"class {above}" for n in numbers for above in classmark.ancestors(n)[1:]}


def _people(author: str) -> list[str]:
    folded = fold(author)
    parts = re.split(r'[\s,;、/"]+' if has_han(folded) else ";", folded)
    return [f"by {name}" for part in parts if (name := _ROLE.sub("", part).strip())]


def _imprint(book: Book) -> list[str]:
    """A publisher keeps to its fields, and both fields and headings change with the years."""
    publisher = [f"from {fold(book.publisher)}"] if book.publisher else []
    if not book.year:
        return publisher
    decade = f"in {book.year // 10}x"
    return [f"in {book.year}", decade, *publisher, *(f"{name} {decade}" for name in publisher)]


def _phrasing(title: str) -> list[str]:
    """A Chinese title ends in its head word (史, 技法), and its parts may name a series."""
    parts = [part for part in _TITLE_BREAK.split(fold(title)) if part]
    if not parts or not has_han(title):
        return []
    main = parts[0]
    ends = [f"ends {main[-length:]}" for length in (1, 2, 3)]
    return [f"starts {main[:2]}", *ends, *(f"part {part}" for part in parts)]


def idf(frequency: Array, size: int) -> Array:
    """ln(N / num(w)), smoothed so that a key found nowhere, or everywhere, has a weight."""
    weights: Array = np.log((size + 1) / (frequency + 0.5)).astype(np.float32)
    return weights


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return _divided(matrix, np.sqrt(matrix.power(2).sum(axis=1)))


@dataclass(frozen=True)
class Vectorizer:
    keys: Array  # sorted; a key's place is its column
    weights: Array

    @classmethod
    def fit(cls, *samples: Fields) -> Self:
        """Takes the keys of all samples, the rarest left out if there are too many."""
        bags = [sum((bag for _, bag in sample[1:]), sample[0][1]) for sample in samples]
        known, columns = np.unique(np.concatenate([bag.keys for bag in bags]), return_inverse=True)
        offsets = np.cumsum([0] + [bag.size for bag in bags])
        rows = np.concatenate([bag.rows + at for bag, at in zip(bags, offsets, strict=False)])
        counts = _counts(rows, columns, (offsets[-1], len(known)))
        frequency = np.bincount(counts.indices, minlength=len(known))
        floor = np.sort(frequency)[-MOST_KEYS] if len(known) > MOST_KEYS else 0
        kept = frequency > floor
        return cls(known[kept], idf(frequency[kept], offsets[-1]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**arrays.load(folder))

    def save(self, folder: Path) -> None:
        arrays.save(folder, keys=self.keys, weights=self.weights)

    def transform(self, described: Fields) -> sparse.csr_array:
        """A row for each text, on one scale whichever fields it has."""
        parts = [length * self._field(bag) for length, bag in described]
        squares = sum(n**2 * (np.bincount(bag.rows, None, bag.size) > 0) for n, bag in described)
        return _divided(sum(parts[1:], parts[0]), np.sqrt(squares / SQUARED_LENGTH))

    def _field(self, bag: Bag) -> sparse.csr_array:
        """Unknown keys count in a row's length, so that one known word does not speak for all."""
        found, columns = arrays.find(self.keys, bag.keys)
        matrix = _counts(bag.rows[found], columns, (bag.size, len(self.keys)))
        matrix.data = (1 + np.log(matrix.data)) * self.weights[matrix.indices]
        unknown = np.bincount(bag.rows[~found], minlength=bag.size) * self._rarest**2
        return _divided(matrix, np.sqrt(matrix.power(2).sum(axis=1) + unknown))

    @cached_property
    def _rarest(self) -> float:
        return float(self.weights.max(initial=0))


def _divided(matrix: sparse.csr_array, lengths: Array) -> sparse.csr_array:
    return (sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ matrix).astype(np.float32)


def _counts(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape)
