"""Recognises a topic of an earlier build in a new model."""

from collections.abc import Mapping, Sequence

import numpy as np

SAME = 0.35  # the least overlap of a topic with its earlier self

Words = Mapping[str, float]


def overlap(a: Words, b: Words) -> float:
    """The Bhattacharyya coefficient: 1 for the same weights, 0 for no word in common."""
    shared = sum((weight * b[word]) ** 0.5 for word, weight in a.items() if word in b)
    return float(shared / (sum(a.values()) * sum(b.values())) ** 0.5) if shared else 0.0


def match(new: Sequence[Words], old: Mapping[int, Words]) -> dict[int, int]:
    """The old id for each position in `new` that has one. The closest pairs are taken first."""
    ids = list(old)
    overlaps = np.array([[overlap(words, old[id_]) for id_ in ids] for words in new])
    found: dict[int, int] = {}
    while overlaps.size and overlaps.max() >= SAME:
        position, column = divmod(int(overlaps.argmax()), len(ids))
        found[position] = ids[column]
        overlaps[position] = overlaps[:, column] = 0
    return found
