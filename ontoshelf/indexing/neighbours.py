"""The graph of books that are alike, over which evidence is shared."""

import numpy as np
from scipy import sparse

from ontoshelf.indexing.arrays import Array, best

NEIGHBOURS = 15
WORK_A_BOOK = 30_000  # products; its commonest keys are passed over beyond that
BATCH = 500


def nearest(vectors: sparse.csr_array) -> sparse.csr_array:
    """Cosines between each book and its nearest, both ways. Time is linear in the books."""
    by_key = vectors.T.tocsr()
    probes = _rarest(vectors, np.diff(by_key.indptr))
    columns, cosines = [], []
    for start in range(0, vectors.shape[0], BATCH):
        found = probes[start : start + BATCH] @ by_key
        for row, (begin, end) in enumerate(zip(found.indptr, found.indptr[1:], strict=False)):
            others, scores = found.indices[begin:end], found.data[begin:end]
            chosen = best(scores * (others != start + row), NEIGHBOURS)
            columns.append(others[chosen])
            cosines.append(scores[chosen])
    starts = np.cumsum([0, *map(len, columns)])
    size = len(columns)
    graph = sparse.csr_array(
        (np.concatenate(cosines), np.concatenate(columns), starts), (size, size)
    )
    return graph + graph.T


def spread(scores: Array, graph: sparse.csr_array, share: float, steps: int = 10) -> Array:
    """Label propagation: a book keeps 1 - `share` of its own scores, and takes the rest from
    its neighbours'. One with few or faint neighbours keeps more."""
    strength = graph.sum(axis=1)
    taken = share * np.minimum(strength, 1)
    walk = (sparse.diags_array(taken / np.maximum(strength, 1e-9)) @ graph).astype(np.float32)
    kept = ((1 - taken)[:, None] * scores).astype(np.float32)
    for _ in range(steps):
        scores = kept + walk @ scores
    return scores


def _rarest(vectors: sparse.csr_array, frequency: Array) -> sparse.csr_array:
    """Each row with only as many of its rarest keys as the work allows."""
    rows = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    order = np.lexsort((frequency[vectors.indices], rows))
    work = np.r_[0, np.cumsum(frequency[vectors.indices[order]])]
    probes = vectors.copy()
    probes.data[order[work[1:] - work[vectors.indptr[rows]] > WORK_A_BOOK]] = 0
    probes.eliminate_zeros()
    return probes
