"""Fits the topic model, or brings the last one up to date."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ontoshelf.topics.corpus import Text
from ontoshelf.topics.lda import model
from ontoshelf.topics.lda.clusters import membership
from ontoshelf.topics.lda.model import Weights
from ontoshelf.topics.lda.search import search
from ontoshelf.topics.settings import TopicSettings
from ontoshelf.topics.values import Step

MOST_TO_SEARCH = 2000  # texts on which the number of topics is chosen
MOST_TO_FIT = 6000
MOST_SHELVES = 1000
MOST_DRIFT = 0.25  # the share of texts that may change before the model is fitted afresh


@dataclass(frozen=True)
class Model:
    words: list[str]  # keys
    weights: Weights
    steps: list[Step]
    texts: dict[int, tuple[str, int | None]]  # by id: the digest, and the main topic's position
    drift: float = 0.0  # the share of texts that have changed since the last full fit


def fit(
    texts: Sequence[Text], rows: sparse.csr_array, words: list[str], settings: TopicSettings
) -> Model:
    """The same texts give the same model, in whatever order they came."""
    by_lot = sorted(
        np.flatnonzero(np.diff(rows.indptr)).tolist(),
        key=lambda row: (zlib.crc32(texts[row].digest.encode()), texts[row].digest),
    )
    if not by_lot:
        return Model(words, np.zeros((0, len(words)), np.float32), [], _with_topics(texts, None))
    documents = _shelved(rows[by_lot], [texts[row].shelf for row in by_lot])
    weights, steps = search(documents[:MOST_TO_SEARCH], settings.count, settings.start)
    sample = documents[:MOST_TO_FIT]
    weights = model.fit(weights, model.bags(sample), passes=2)
    positions = np.empty(len(texts), dtype=object)
    positions[by_lot] = model.main_topics(weights, rows[by_lot])
    weights *= (
        documents.shape[0] / sample.shape[0]
    )  # so that a later text weighs as one of these does
    return Model(words, weights, steps, _with_topics(texts, positions.tolist()))


def drift(last: Model, texts: Sequence[Text]) -> float:
    """The model's drift once it has taken in `texts`."""
    kept = len(texts) - len(_fresh(last, texts))
    return last.drift + (max(len(texts), len(last.texts)) - kept) / max(len(last.texts), 1)


def update(last: Model, texts: Sequence[Text], rows: sparse.csr_array, words: list[str]) -> Model:
    """Adds the new texts' counts, new words among them, to the topics. Old texts keep theirs."""
    fresh = _fresh(last, texts)
    base = _over(words, last) * np.float32((len(texts) - len(fresh)) / len(last.texts))
    weights, bags = base, model.bags(rows[fresh])
    for _ in range(3 if fresh else 0):
        weights = base + model.step(weights, bags)[0]
    positions = model.main_topics(weights, rows[fresh]) if fresh else []
    known = last.texts | _with_topics([texts[row] for row in fresh], positions)
    current = {text.id: known[text.id] for text in texts}
    return Model(words, weights, last.steps, current, drift(last, texts))


def _shelved(rows: sparse.csr_array, shelves: Sequence[str]) -> sparse.csr_array:
    """Pools neighbours on the shelf, where most texts have one: a title alone says too little."""
    classed = sorted((row for row, shelf in enumerate(shelves) if shelf), key=shelves.__getitem__)
    if 2 * len(classed) <= len(shelves):
        return rows
    size = -(-len(classed) // MOST_SHELVES)
    return membership(np.arange(len(classed)) // size) @ rows[classed]


def _fresh(last: Model, texts: Sequence[Text]) -> list[int]:
    digests: Mapping[int, str] = {id_: digest for id_, (digest, _) in last.texts.items()}
    return [row for row, text in enumerate(texts) if digests.get(text.id) != text.digest]


def _over(words: list[str], last: Model) -> Weights:
    """The last weights over a new vocabulary, in which a new word starts at nothing."""
    column = {word: at for at, word in enumerate(last.words)}
    padded = np.pad(last.weights, ((0, 0), (0, 1)))
    return padded[:, [column.get(word, -1) for word in words]]


def _with_topics(
    texts: Sequence[Text], positions: Sequence[int | None] | None
) -> dict[int, tuple[str, int | None]]:
    found = positions or [None] * len(texts)
    return {text.id: (text.digest, at) for text, at in zip(texts, found, strict=True)}
