"""Recognises a topic of an earlier build in a new model."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

SAME = 0.4  # the least cosine of a topic with its earlier self

Words = Mapping[str, float]


def cosine(a: Words, b: Words) -> float:
    shared = sum(weight * b[word] for word, weight in a.items() if word in b)
    return shared / math.hypot(*a.values()) / math.hypot(*b.values()) if shared else 0.0


def match(new: Sequence[Words], old: Mapping[int, Words]) -> dict[int, int]:
    """The old id for each position in `new` that has one. The closest pairs are taken first."""
    ids = list(old)
    cosines = np.array([[cosine(words, old[id_]) for id_ in ids] for words in new])
    found: dict[int, int] = {}
    while cosines.size and cosines.max() >= SAME:
        position, column = divmod(int(cosines.argmax()), len(ids))
        found[position] = ids[column]
        cosines[position] = cosines[:, column] = 0
    return found
