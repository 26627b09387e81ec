"""Arithmetic over a classification, for many books at once: a row a class, a column a book."""

from dataclasses import dataclass

import numpy as np

from ontoshelf.indexing.arrays import Array


@dataclass(frozen=True)
class _Level:
    classes: Array  # siblings stand together
    starts: Array  # where each family begins among `classes`
    parents: Array  # of each family
    family: Array  # of each class


class Tree:
    def __init__(self, parents: Array) -> None:
        """`parents` holds each class's parent, or -1."""
        self._levels: list[_Level] = []
        classes = np.flatnonzero(parents < 0)
        while len(classes):
            classes = classes[np.argsort(parents[classes], kind="stable")]
            above, starts, family = np.unique(parents[classes], True, True)
            self._levels.append(_Level(classes, starts, above, family))
            classes = np.flatnonzero(np.isin(parents, classes))

    def best_beneath(self, scores: Array) -> Array:
        """For each class, the best score among its descendants; -inf for a leaf."""
        best = np.full_like(scores, -np.inf)
        for level in reversed(self._levels[1:]):
            within = np.maximum(scores[level.classes], best[level.classes])
            best[level.parents] = np.maximum.reduceat(within, level.starts)
        return best

    def walk(self, odds: Array, stopping: float) -> Array:
        """The chance of reaching each class from the top, when a parent's chance is shared
        among its children by their odds, and `stopping` is the odds of going no deeper."""
        reached = np.zeros_like(odds)
        for depth, level in enumerate(self._levels):
            rivals = np.add.reduceat(odds[level.classes], level.starts) + stopping
            share = (reached[level.parents] if depth else 1) / rivals
            reached[level.classes] = odds[level.classes] * share[level.family]
        return reached
