"""Tells in which class a sentence would be shelved, from the classed books and the captions."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.text import HAN, language, unit_rows

FEWEST_EXAMPLES = 25  # a smaller class is learned as part of the one above
MOST_FEATURES = 500  # of a class's centroid
PRIOR = 0.1  # the power of a class's size by which it is favoured
PAGE = 2.0  # the weight of a sentence's page, beside its own
FEWEST_IN_LANGUAGE = 0.1  # of the examples; with fewer, a language is known by stray words alone
FAINTEST = 0.05  # a sentence less like every class casts no vote
_PAIRS_AND_WORDS = rf"(?=([{HAN}]{{2}}|(?<![a-z])[a-z]{{3,}}))"


class CentroidClassifier:
    """Rocchio's method. It is learned before the ontology exists, as the index's cannot be."""

    def __init__(self, examples: Iterable[tuple[str, str]], classification: Classification) -> None:
        """Each example is a text and its class."""
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        texts, classes = zip(*examples, strict=True)
        sizes = classification.totals(Counter(classes))
        pooled = {
            id: next((up for up in reversed(path) if sizes[up] >= FEWEST_EXAMPLES), path[0])
            for id, path in zip(classes, map(classification.path, classes), strict=True)
        }
        self._classes, rows = np.unique([pooled[id] for id in classes], return_inverse=True)
        spoken = Counter(map(language, texts[:: 1 + len(texts) // 5000]))
        self._languages = {x for x in spoken if spoken[x] >= FEWEST_IN_LANGUAGE * spoken.total()}
        self._vectorizer = TfidfVectorizer(
            token_pattern=_PAIRS_AND_WORDS, sublinear_tf=True, dtype=np.float32
        )
        vectors = self._vectorizer.fit_transform(texts)
        sums = sparse.csr_array(_members(rows) @ vectors).sqrt()
        centroids = sparse.csr_array(sums.multiply(self._vectorizer.idf_.astype(np.float32)))
        self._centroids = unit_rows(_strongest(centroids)).T.tocsr()
        self._priors = np.bincount(rows).astype(np.float32) ** PRIOR

    def votes(self, texts: Sequence[str], pages: Sequence[int] | None = None) -> list[str | None]:
        """The class that each text is most like. None if it is like none, or is foreign to all.

        A sentence says little alone, so each is read with the others from its page.
        """
        if not texts:
            return []
        vectors = sparse.csr_array(self._vectorizer.transform(texts))
        cosines = (vectors @ self._centroids).toarray()
        cosines[[language(text) not in self._languages for text in texts]] = 0
        is_clear = (cosines.max(axis=1) >= FAINTEST).tolist()
        if pages is not None:
            _, rows, counts = np.unique(pages, return_inverse=True, return_counts=True)
            means = (_members(rows) @ cosines) / counts[:, None].astype(np.float32)
            cosines += PAGE * means[rows]
        best = self._classes[(cosines * self._priors).argmax(axis=1)].tolist()
        return [id if clear else None for id, clear in zip(best, is_clear, strict=True)]


def _members(groups: NDArray[np.intp]) -> sparse.csr_array:
    """A row for each group, with a 1 for each item that is in it."""
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def _strongest(rows: sparse.csr_array) -> sparse.csr_array:
    for start, end in zip(rows.indptr, rows.indptr[1:], strict=False):
        if end - start > MOST_FEATURES:
            values = rows.data[start:end]
            values[np.argpartition(-values, MOST_FEATURES)[MOST_FEATURES:]] = 0
    rows.eliminate_zeros()
    return rows
