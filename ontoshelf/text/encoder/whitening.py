"""Whitens an encoder's vectors, so that unrelated texts have a cosine near 0.

A model gives all short texts of a language much the same direction, and so a short, vague title is
near every query. That direction is taken away, and the next commonest are damped (Su et al., 2021).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ontoshelf.text.folding import has_han
from ontoshelf.text.lexicon import common_nouns

FILE = "whitening.npy"
NOUNS = 1500  # of each language, that show what is common to its texts
POWER = 0.25  # at 0.5 the whitening would be complete, which makes noise count as much as meaning
SHRINKAGE = 0.3  # of the mean variance, added to each

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Whitening:
    centres: Floats  # of texts without Chinese characters, and with
    matrix: Floats

    @classmethod
    def fit(cls, encode: Callable[[Sequence[str]], Floats]) -> Self:
        samples = [encode(nouns) for nouns in _samples()]
        centres = np.array([vectors.mean(axis=0) for vectors in samples])
        centred = np.vstack([vectors - vectors.mean(axis=0) for vectors in samples])
        variances, axes = np.linalg.eigh(np.cov(centred.T))
        scales = (variances + SHRINKAGE * variances.mean()) ** -POWER
        return cls(centres, ((axes * scales) @ axes.T).astype(np.float32))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*np.split(np.load(folder / FILE), [2]))

    def save(self, folder: Path) -> None:
        np.save(folder / FILE, np.vstack([self.centres, self.matrix]))

    def __call__(self, vectors: Floats, texts: Sequence[str]) -> Floats:
        """The texts' vectors, which had a length of 1 and now have any."""
        return (vectors - self.centres[[int(has_han(text)) for text in texts]]) @ self.matrix


@cache
def _samples() -> list[list[str]]:
    return [nouns[:: len(nouns) // NOUNS] for nouns in map(common_nouns, ("en", "zh"))]
