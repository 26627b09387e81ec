"""Chooses a corpus's terms from its tally."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ontoshelf.topics.terms import termhood
from ontoshelf.topics.terms.spelling import key_of
from ontoshelf.topics.terms.synonyms import is_abbreviation
from ontoshelf.topics.terms.tally import Tally
from ontoshelf.topics.terms.termhood import Evidence

MOST_SYNONYMS = 5


@dataclass(frozen=True, slots=True)
class Mined:
    column: int  # in the tally
    key: str
    label: str
    score: float
    frequency: int
    synonyms: tuple[str, ...]


def mine(tally: Tally, known: Collection[str], threshold: float, limit: int) -> list[Mined]:
    """The phrases that score at least `threshold`, best first."""
    scored = _scored(tally, {key_of(label) for label in known}, threshold)
    terms = sorted(scored, key=lambda term: (-term.score, -term.frequency, term.key))
    return _without_other_names(terms)[:limit]


def _scored(tally: Tally, known: set[str], threshold: float) -> Iterator[Mined]:
    frequencies = tally.counts.sum(axis=0).tolist()
    texts = np.bincount(tally.counts.indices, minlength=len(tally.keys)).tolist()
    wording = termhood.Wording(corpus_size=sum(frequencies))
    for column, (key, whole) in enumerate(zip(tally.keys, tally.whole.tolist(), strict=True)):
        if not frequencies[column]:
            continue
        seen = Evidence(
            frequency=frequencies[column],
            whole=whole,
            texts=texts[column],
            glossed=key in tally.synonyms,
            known=key in known,
            capitalised=_is_capitalised(tally.spellings[column]),
            **{name: cue[key] for name, cue in tally.cues.items() if key in cue},
        )
        usage = termhood.from_usage(seen)
        if termhood.chance(usage + termhood.MOST_FROM_WORDING) < threshold:
            continue
        label = label_of(key, tally.spellings[column])
        score = termhood.chance(usage + wording(key, label, seen))
        if score >= threshold:
            synonyms = _synonyms(key, tally.synonyms.get(key, Counter()))
            yield Mined(column, key, label, round(score, 4), seen.frequency, synonyms)


def _is_capitalised(spellings: dict[str, int]) -> bool:
    capitals = sum(
        count
        for spelling, count in spellings.items()
        if spelling[0].isupper()
        and spelling[-1] < "\u3400"
        and spelling.rpartition(" ")[2][0].isupper()
    )
    return capitals > 0.8 * sum(spellings.values())


def label_of(key: str, spellings: dict[str, int]) -> str:
    """The commonest spelling, and a plural only if the singular is rare: human rights."""

    def weight(spelling: str) -> tuple[float, str]:
        is_singular = spelling.casefold() == key
        return spellings[spelling] * (8 if is_singular else 1) * (
            2 if spelling.islower() else 1
        ), spelling

    return max(spellings, key=weight)


def _synonyms(key: str, names: Counter[str]) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (-names[name], name)):
        by_key.setdefault(key_of(name), name)
    by_key.pop(key, None)
    return tuple(by_key.values())[:MOST_SYNONYMS]


def _without_other_names(terms: list[Mined]) -> list[Mined]:
    """One term for each subject. An abbreviation yields to its full name, else the weaker name."""
    rank = {term.key: (is_abbreviation(term.label), at) for at, term in enumerate(terms)}
    taken: set[str] = set()
    kept: dict[str, Mined] = {}
    for term in sorted(terms, key=lambda term: rank[term.key]):
        if term.key not in taken:
            names = [name for name in term.synonyms if key_of(name) not in kept]
            taken.update(map(key_of, names))
            kept[term.key] = replace(term, synonyms=tuple(names))
    return [kept[term.key] for term in terms if term.key in kept]
