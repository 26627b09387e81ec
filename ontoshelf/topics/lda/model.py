"""LDA by variational inference. The one module that imports gensim."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Weights = NDArray[np.float32]  # topics by words: the expected count of each word in each topic
Bag = list[tuple[int, float]]

ALPHA = 0.1
ETA = 0.05
BATCH = 1000
_ITERATIONS = 20
_SETTLED = 0.05  # the mean change in a text's topic counts at which inference stops


def bags(texts: sparse.csr_array) -> list[Bag]:
    pairs = list(zip(texts.indices.tolist(), texts.data.tolist(), strict=True))
    return [pairs[start:end] for start, end in zip(texts.indptr, texts.indptr[1:], strict=False)]


def step(weights: Weights, texts: list[Bag]) -> tuple[Weights, NDArray[np.float32]]:
    """One pass: the counts that the texts give each topic, and each text's mixture of topics."""
    gamma, counts = _gensim(weights).inference(texts, collect_sstats=True)
    return counts, gamma / gamma.sum(axis=1, keepdims=True)


def fit(weights: Weights, texts: list[Bag], passes: int) -> Weights:
    for _ in range(passes):
        weights, _ = step(weights, texts)
    return weights


def main_topics(weights: Weights, texts: sparse.csr_array) -> list[int | None]:
    """Each text's heaviest topic, or None if it has none of the words."""
    return list(_main_topics(weights, texts)) if len(weights) else [None] * texts.shape[0]


def _main_topics(weights: Weights, texts: sparse.csr_array) -> Iterator[int | None]:
    model = _gensim(weights)
    for start in range(0, texts.shape[0], BATCH):
        batch = bags(texts[start : start + BATCH])
        heaviest = model.inference(batch)[0].argmax(axis=1).tolist()
        yield from (topic if bag else None for topic, bag in zip(heaviest, batch, strict=True))


def _gensim(weights: Weights) -> Any:
    """A model that holds `weights`. Made anew each time, since gensim's vocabulary cannot grow."""
    from gensim.models.ldamodel import LdaModel
    from gensim.utils import FakeDict

    model = LdaModel(
        num_topics=len(weights),
        id2word=FakeDict(weights.shape[1]),
        alpha=ALPHA,
        eta=ETA,
        iterations=_ITERATIONS,
        gamma_threshold=_SETTLED,
        random_state=0,
    )
    model.state.sstats[:] = weights
    model.sync_state()
    return model
