"""A topic's words, and a label made of them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ontoshelf.text.folding import has_han
from ontoshelf.topics.lda.model import Weights
from ontoshelf.topics.vocabulary import Vocabulary

WORDS = 100  # kept of each topic, enough to know it again
_LABEL_WORDS = 3
_TERM_PREFERENCE = 2.0


@dataclass(frozen=True)
class Description:
    label: str
    words: list[tuple[str, str, float]]  # key, label and share of the topic, heaviest first


def describe(weights: Weights, vocabulary: Vocabulary, terms: Collection[str]) -> list[Description]:
    totals = weights.sum(axis=0)
    found = []
    for row in weights:
        heaviest = [at for at in np.argsort(-row, kind="stable")[:WORDS].tolist() if row[at] > 0]
        shares = row / max(row.sum(), 1e-9)
        words = [(vocabulary.keys[at], vocabulary.labels[at], float(shares[at])) for at in heaviest]
        # A good name is heavy, belongs to this topic alone, and is a subject.
        merit = {
            vocabulary.labels[at]: float(row[at] * row[at] / totals[at])
            * (_TERM_PREFERENCE if vocabulary.keys[at] in terms else 1)
            for at in heaviest
        }
        found.append(Description(label(sorted(merit, key=lambda word: -merit[word])), words))
    return found


def label(words: list[str]) -> str:
    """The first few words, leaving out any that repeats another."""
    chosen: list[str] = []
    for word in words:
        if len(chosen) < _LABEL_WORDS and not any(word in old or old in word for old in chosen):
            chosen.append(word)
    return ("、" if has_han("".join(chosen)) else ", ").join(chosen)
