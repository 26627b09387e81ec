"""A query's words, weighed, and how fully each book has them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ontoshelf.indexing import keys
from ontoshelf.indexing.arrays import Array, best
from ontoshelf.indexing.index import Index
from ontoshelf.indexing.shelf import Shelf

PHRASE = 14  # keys. A longer query is a description, of which no book has every word
MOST_KEYS = 80
RAREST = 8.0  # a cap on IDF, or one unknown pair of characters would outweigh the rest
FAINTEST = 0.1


@dataclass(frozen=True)
class Words:
    text: str
    keys: Array
    weights: Array  # a book that has enough of the keys to be a full match sums to 1
    is_phrase: bool

    @classmethod
    def of(cls, text: str, index: Index) -> Self:
        found, times = np.unique(keys.grams([text]).keys, return_counts=True)
        weights = np.minimum(index.idf(found), RAREST) * keys.shares(text, found)
        if is_phrase := len(found) <= PHRASE:
            return cls(text, found, weights / (weights.sum() or 1), is_phrase)
        weights = weights * (1 + np.log(times))
        enough = np.sort(weights)[-PHRASE:].sum()
        kept = best(weights * (index.frequency(found) > 0), MOST_KEYS)
        return cls(text, found[kept], weights[kept] / enough, is_phrase)

    def match(self, shelf: Shelf) -> Array:
        """From 0 to 1 for each book. Half of a phrase is seldom half its subject, whereas a
        description is met by any good share of its words."""
        covered = shelf.words.sums(self.keys, self.weights, len(shelf))
        matched: Array = covered**2 if self.is_phrase else np.tanh(covered) ** 1.5
        matched[matched < FAINTEST] = 0
        return matched
