"""A trained classifier, and how its margins become chances."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.vectors import Fields, Vectorizer

STEEPNESS = 3.0  # a margin of 1 is a chance of 0.95
RIVALRY, NO_CHILD = 6.0, 0.005


@dataclass(frozen=True)
class Classifier:
    iris: Array  # a subject for each column
    parents: Array  # in a classification, each column's parent, or -1; otherwise empty
    vectorizer: Vectorizer
    weights: sparse.csr_array
    biases: Array

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """None where there was nothing to learn from."""
        if not (saved := arrays.load(folder)):
            return None
        vectorizer = Vectorizer.load(folder / "vectorizer")
        shape = (len(vectorizer.keys), len(saved["iris"]))
        weights = sparse.csr_array((saved["data"], saved["indices"], saved["starts"]), shape)
        return cls(saved["iris"], saved["parents"], vectorizer, weights, saved["biases"])

    def save(self, folder: Path) -> None:
        matrix = self.weights
        arrays.save(folder, iris=self.iris, parents=self.parents, biases=self.biases)
        arrays.save(folder, data=matrix.data, indices=matrix.indices, starts=matrix.indptr)
        self.vectorizer.save(folder / "vectorizer")

    def evidence(self, described: Fields) -> Array:
        """What each text's words say for each subject, before the subject's bias."""
        scores: Array = (self.vectorizer.transform(described) @ self.weights).toarray()
        return scores

    def chances(self, described: Fields) -> Array:
        margins = self.evidence(described) + self.biases
        return in_tree(margins, self.parents) if len(self.parents) else logistic(margins)


def logistic(margins: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-STEEPNESS * margins))
    return chances


def in_tree(margins: Array, parents: Array) -> Array:
    """Chances where a book has one class: the geometric mean of two views.

    One is each class's own classifier. The other walks down from the top, and at each step
    shares the parent's chance among its children, so that a better rival counts against a class.
    """
    odds = np.exp(RIVALRY * np.minimum(margins, 10)).T
    columns = np.arange(len(parents))
    family = sparse.csr_array((np.ones(len(parents), np.float32), (parents + 1, columns)))
    walk = odds / ((family @ odds)[parents + 1] + NO_CHILD)
    level = columns[parents < 0]
    while len(level := columns[np.isin(parents, level)]):
        walk[level] *= walk[parents[level]]
    chances: Array = np.sqrt(walk.T * logistic(margins))
    return chances
