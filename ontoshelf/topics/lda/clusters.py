"""Starting topics, from clusters of like texts. From a random start LDA settles far worse."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoshelf.topics.lda.model import Weights

Points = NDArray[np.float32]  # one unit vector a text
DIMENSIONS = 60
_STARTS = 6
_ROUNDS = 20


def unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = rows / np.maximum(np.linalg.norm(rows, axis=1)[:, None], 1e-12)
    return scaled


def embed(texts: sparse.csr_array) -> Points:
    """The texts in their main directions of variance (latent semantic analysis, by Halko's method)."""
    rows = sparse.diags_array(1 / np.sqrt(texts.power(2).sum(axis=1))) @ texts
    size = min(DIMENSIONS, *rows.shape)
    basis = np.random.default_rng(0).standard_normal((rows.shape[0], size), dtype=np.float32)
    for _ in range(5):
        basis, _ = np.linalg.qr(rows @ (rows.T @ basis))
    projected = rows.T @ basis
    variances, axes = np.linalg.eigh(projected.T @ projected)
    return unit(basis @ axes * np.sqrt(np.maximum(variances, 0)))


def cluster(points: Points, count: int) -> NDArray[np.intp]:
    """Spherical k-means: the best of a few starts."""
    random = np.random.default_rng(0)
    runs = [_settle(points, _spread(points, count, random)) for _ in range(_STARTS)]
    return max(runs, key=lambda run: run[0])[1]


def summed(texts: sparse.csr_array, groups: NDArray[np.intp]) -> Weights:
    """The words of each group of texts."""
    weights: Weights = (membership(groups) @ texts).toarray().astype(np.float32)
    return weights


def membership(groups: NDArray[np.intp]) -> sparse.csr_array:
    """Groups by members, with no row for an empty group."""
    _, rows = np.unique(groups, return_inverse=True)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, np.arange(len(rows)))))


def _spread(points: Points, count: int, random: np.random.Generator) -> Points:
    """Centres far from one another, as in k-means++."""
    chosen = [int(random.integers(len(points)))]
    distance = np.ones(len(points))
    while len(chosen) < count:
        distance = np.minimum(distance, np.maximum(1 - points @ points[chosen[-1]], 1e-9))
        chosen.append(int(random.choice(len(points), p=distance / distance.sum())))
    return points[chosen]


def _settle(points: Points, centres: Points) -> tuple[float, NDArray[np.intp]]:
    groups = np.full(len(points), -1)
    for _ in range(_ROUNDS):
        cosines = points @ centres.T
        if np.array_equal(groups, groups := cosines.argmax(axis=1)):
            break
        centres = unit(membership(groups) @ points)
    return float(cosines.max(axis=1).sum()), groups
