"""Applies the classifier that was trained on pages to books.

Pages are not written like books, so one book's evidence is weak. Similar books pool theirs by label
propagation, and the books that a subject wins then add their own words to it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontoshelf.indexing.arrays import Array, best
from ontoshelf.indexing.classifier import Classifier
from ontoshelf.indexing.features import Vectorizer, text_fields
from ontoshelf.text import unit, unit_rows

FIRST_SHARE, SECOND_SHARE = 0.7, 0.8  # of a book's evidence that comes from its neighbours
OWN_WORDS = 0.5
LATENT, DIMENSIONS = 0.5, 100  # the share of those that is compared in a latent space; its size
FEWEST_BOOKS = 3  # that have a key, for it to shape that space
NO_SUBJECT = 0.01  # the strength of "none of these", which wins when no page is like the book
NEIGHBOURS = 15
BY_MEANING = 0.15  # a neighbour by the encoder, beside one by words, whose cosines are far smaller
BY_NAME = 0.25  # of a book's evidence: how close it is in meaning to the subject's name
WORK_A_BOOK = 30_000  # products; its commonest keys are passed over beyond that
BATCH = 500


class Meanings(NamedTuple):
    """The encoder's vectors."""

    books: Array
    subjects: Array  # of their names, in the classifier's order


def pooled(texts: Sequence[str], classifier: Classifier, meanings: Meanings | None = None) -> Array:
    """A row for each book, with its chance of each subject."""
    described = text_fields(texts)
    evidence = _centred(classifier.evidence(described))
    vectors = unit_rows(Vectorizer.fit(described).transform(described))
    graph = nearest(vectors)
    if meanings:
        graph += BY_MEANING * _nearest_in_meaning(meanings.books).power(2)
        evidence = _blended(evidence, _centred(meanings.books @ meanings.subjects.T), BY_NAME)
    chances = compete(spread(evidence, graph, FIRST_SHARE))
    likeness = _likeness(vectors, chances)
    if (latent := _latent(vectors)) is not None:
        likeness = _blended(likeness, _likeness(latent, chances), LATENT)
    return compete(spread(_blended(evidence, likeness, OWN_WORDS), graph, SECOND_SHARE))


def compete(evidence: Array) -> Array:
    """Each subject's share of a row's squared evidence."""
    strength = np.maximum(evidence, 0) ** 2
    chances: Array = strength / (strength.sum(axis=1, keepdims=True) + NO_SUBJECT)
    return chances


def _blended(scores: Array, others: Array, share: float) -> Array:
    """With `share` taken from the others, on the scale of `scores`."""
    blended: Array = scores + share * (others * (scores.std() / (others.std() or 1)) - scores)
    return blended


def _latent(vectors: sparse.csr_array) -> Array | None:
    """The books by latent semantic analysis; None if they are too few to reduce."""
    from sklearn.utils.extmath import randomized_svd  # slow to import

    shared = vectors[:, np.flatnonzero(np.bincount(vectors.indices) >= FEWEST_BOOKS)]
    if min(shared.shape) < 2 * DIMENSIONS:
        return None
    books, scales, _ = randomized_svd(
        shared.astype(np.float32), DIMENSIONS, n_iter=2, random_state=0
    )
    return unit(_centred(books * scales))


def _likeness(vectors: sparse.csr_array | Array, chances: Array) -> Array:
    """Of each book to the centre of each subject's books, less what all subjects share."""
    centres = vectors.T @ chances
    centres -= centres.mean(axis=1, keepdims=True)
    centres /= np.maximum(np.linalg.norm(centres, axis=0), 1e-9)
    return _centred(vectors @ centres)


def _centred(scores: Array) -> Array:
    """A subject whose words are common in all books is no likelier for it."""
    centred: Array = scores - scores.mean(axis=0)
    return centred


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
    return _graph(columns, cosines)


def _nearest_in_meaning(meanings: Array) -> sparse.csr_array:
    """As `nearest`, without what all the books have in common."""
    centred, columns, cosines = unit(_centred(meanings)), [], []
    for start in range(0, len(centred), BATCH):
        for row, scores in enumerate(centred[start : start + BATCH] @ centred.T, start):
            scores[row] = 0
            columns.append(best(scores, NEIGHBOURS))
            cosines.append(scores[columns[-1]])
    return _graph(columns, cosines)


def _graph(columns: list[Array], cosines: list[Array]) -> sparse.csr_array:
    starts, size = np.cumsum([0, *map(len, columns)]), len(columns)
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
