"""Adds up the readings of a corpus, phrase by phrase."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoshelf.topics.terms.reading import Reading
from ontoshelf.topics.terms.spelling import key_of

MOST_SPELLINGS = 200_000
_MOST_IN_MEMORY = 2_000_000
_CUES = ("title", "heading", "defined", "listed")


@dataclass(frozen=True)
class Tally:
    keys: list[str]
    counts: sparse.csr_array  # texts by keys
    whole: NDArray[np.int64]  # for each key, the occurrences that are inside no longer phrase
    cues: dict[str, Counter[str]]  # for each cue, its count for each key
    spellings: list[dict[str, int]]  # for each key
    synonyms: dict[str, Counter[str]]


def tally(readings: Callable[[], Iterable[Reading]]) -> Tally:
    """Goes through the readings twice: to find the phrases worth counting, and to count them."""
    standing, cues, pairs = _survey(readings())
    cued = {phrase for cue in cues.values() for phrase in cue} | {phrase for phrase, _ in pairs}
    spellings = _worth_counting(standing, cued)
    by_spelling = _count(readings(), {spelling: at for at, spelling in enumerate(spellings)})
    key_by_spelling = {spelling: key_of(spelling) for spelling in spellings}
    keys = sorted(set(key_by_spelling.values()))
    column = {key: at for at, key in enumerate(keys)}
    columns = np.array([column[key] for key in key_by_spelling.values()], dtype=np.int32)

    spelt: list[dict[str, int]] = [{} for _ in keys]
    totals = by_spelling.sum(axis=0).tolist()
    for spelling, at, total in zip(spellings, columns.tolist(), totals, strict=True):
        spelt[at][spelling] = total
    counts = sparse.csr_array(
        (by_spelling.data, columns[by_spelling.indices], by_spelling.indptr),
        shape=(by_spelling.shape[0], len(keys)),
    )
    counts.sum_duplicates()
    whole = np.bincount(columns, [standing[spelling] for spelling in spellings], len(keys))
    synonyms: dict[str, Counter[str]] = defaultdict(Counter)
    for (phrase, other), count in pairs.items():
        synonyms[key_of(phrase)][other] += count
    by_key = {name: _by_key(cue, key_by_spelling) for name, cue in cues.items()}
    return Tally(keys, counts, whole.astype(np.int64), by_key, spelt, dict(synonyms))


def _survey(
    readings: Iterable[Reading],
) -> tuple[Counter[str], dict[str, Counter[str]], Counter[tuple[str, str]]]:
    standing: Counter[str] = Counter()
    cues: dict[str, Counter[str]] = {name: Counter() for name in _CUES}
    pairs: Counter[tuple[str, str]] = Counter()
    for reading in readings:
        standing.update(reading.whole)
        pairs.update((phrase, other) for phrase, other in reading.synonyms)
        for name, cue in cues.items():
            cue.update(getattr(reading, name))
        for counter in (standing, *cues.values()):
            _forget_rarest(counter)
    return standing, cues, pairs


def _forget_rarest(counter: Counter[str]) -> None:
    if len(counter) > _MOST_IN_MEMORY:
        kept = dict(counter.most_common(_MOST_IN_MEMORY // 2))
        counter.clear()
        counter.update(kept)


def _worth_counting(standing: Counter[str], cued: set[str]) -> list[str]:
    """Phrases that stand alone twice, or that a cue points to."""
    found = sorted(cued.union(phrase for phrase, count in standing.items() if count > 1))
    if len(found) > MOST_SPELLINGS:
        found.sort(key=lambda phrase: -standing[phrase] - 2 * (phrase in cued))
    return found[:MOST_SPELLINGS]


def _count(readings: Iterable[Reading], column: dict[str, int]) -> sparse.csr_array:
    indices, counts, ends = [np.empty(0, np.int32)], [np.empty(0, np.int32)], [0]
    for reading in readings:
        phrases = chain(reading.whole, reading.nested)
        found = np.fromiter(map(column.get, phrases, repeat(-1)), np.int32)
        distinct, count = np.unique(found[found >= 0], return_counts=True)
        indices.append(distinct)
        counts.append(count.astype(np.int32))
        ends.append(ends[-1] + len(distinct))
    return sparse.csr_array(
        (np.concatenate(counts), np.concatenate(indices), ends), shape=(len(ends) - 1, len(column))
    )


def _by_key(cue: Counter[str], key_by_spelling: dict[str, str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for spelling, count in cue.items():
        if spelling in key_by_spelling:
            counts[key_by_spelling[spelling]] += count
    return counts
