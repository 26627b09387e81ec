"""TF-IDF vectors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.fields import Fields
from ontoshelf.indexing.keys import Bag

MOST_KEYS = 400_000
SQUARED_LENGTH = 1.5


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
        offsets = list(accumulate((bag.size for bag in bags), initial=0))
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
        has = np.array([np.bincount(bag.rows, minlength=bag.size) > 0 for _, bag in described])
        squares: Array = np.array([length**2 for length, _ in described]) @ has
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
