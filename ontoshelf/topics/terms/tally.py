"""Adds up the readings of a corpus, phrase by phrase."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np
from scipy import sparse

from ontoshelf.topics.terms.reading import Reading
from ontoshelf.topics.terms.spelling import key_of
from ontoshelf.topics.terms.termhood import Counts, Evidence

MOST_SPELLINGS = 250_000
_MOST_IN_MEMORY = 1_000_000
_BATCH = 200
_CUES = ("title", "in_title", "heading", "defined", "listed")


@dataclass(frozen=True)
class Tally:
    keys: list[str]
    counts: sparse.csr_array  # texts by keys
    evidence: Evidence
    synonyms: dict[str, Counter[str]]  # by key
    size: int  # how many phrases the texts hold in all
    spellings: list[str]
    spelt: sparse.csc_array  # spellings by keys: how often each is written so

    def spellings_of(self, column: int) -> dict[str, int]:
        span = slice(self.spelt.indptr[column], self.spelt.indptr[column + 1])
        counts = zip(self.spelt.indices[span].tolist(), self.spelt.data[span].tolist(), strict=True)
        return {self.spellings[at]: count for at, count in counts}


def tally(readings: Callable[[], Iterable[Reading]]) -> Tally:
    """Goes through the readings twice: to find the phrases worth counting, and to count them."""
    standing, cues, pairs = _survey(readings())
    cues["glossed"] = Counter(phrase for phrase, _ in pairs.elements())
    cued = set(chain.from_iterable(cues.values()))
    spellings = _worth_counting(standing, cued)
    column = {phrase: at for at, phrase in enumerate(spellings)}
    by_spelling, by_place = _count(readings(), column)

    totals = by_place.sum(axis=0)
    keys, merge = _merging(spellings, np.flatnonzero(totals > 1 - _vector(Counter(cued), column)))
    counts = (by_spelling @ merge).sorted_indices()
    whole, opening, closing, _ = by_place @ merge
    evidence = Evidence(
        frequency=totals @ merge,
        texts=np.bincount(counts.indices, minlength=len(keys)),
        whole=whole,
        edges=np.minimum(opening, closing),
        **{name: _vector(cue, column) @ merge for name, cue in cues.items()},
    )
    spelt = merge.multiply(totals[:, None]).tocsc()
    return Tally(keys, counts, evidence, _other_names(pairs), standing.total(), spellings, spelt)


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
    """Phrases that a cue points to, or that stand alone: in a large corpus, more than once."""
    least = 1 if len(standing) < MOST_SPELLINGS / 2 else 2
    found = sorted(cued.union(phrase for phrase, count in standing.items() if count >= least))
    if len(found) > MOST_SPELLINGS:
        found.sort(key=lambda phrase: -standing[phrase] - 2 * (phrase in cued))
    return found[:MOST_SPELLINGS]


def _count(readings: Iterable[Reading], column: dict[str, int]) -> tuple[sparse.csr_array, Counts]:
    """The count of each phrase in each text, and in each of the four places."""
    by_text = [sparse.csr_array((0, len(column)), dtype=np.int32)]
    by_place = np.zeros((4, len(column)), np.int64)
    lists = ((r.whole, r.opening, r.closing, r.inner) for r in readings)
    while batch := list(chain.from_iterable(islice(lists, _BATCH))):
        found = np.fromiter(map(column.get, chain.from_iterable(batch), repeat(-1)), np.int32)
        owners = np.repeat(np.arange(len(batch), dtype=np.int32), list(map(len, batch)))
        texts, places = np.divmod(owners[found >= 0], 4)
        found = found[found >= 0]
        cells = (np.ones(len(found), np.int32), (texts, found))
        by_text.append(sparse.csr_array(cells, shape=(len(batch) // 4, len(column))))
        np.add.at(by_place, (places, found), 1)
    return sparse.vstack(by_text, format="csr"), by_place


def _other_names(pairs: Counter[tuple[str, str]]) -> dict[str, Counter[str]]:
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for (phrase, other), count in pairs.items():
        names[key_of(phrase)][other] += count
    return dict(names)


def _merging(spellings: list[str], kept: Counts) -> tuple[list[str], sparse.csr_array]:
    """The keys of the kept spellings, and a matrix that adds up each key's spellings."""
    each = [key_of(spellings[at]) for at in kept.tolist()]
    column = {key: at for at, key in enumerate(sorted(set(each)))}
    cells = np.array([kept, [column[key] for key in each]], np.int32)
    shape = (len(spellings), len(column))
    return list(column), sparse.csr_array((np.ones(len(kept), np.int32), cells), shape=shape)


def _vector(counts: Counter[str], column: dict[str, int]) -> Counts:
    vector = np.zeros(len(column), np.int64)
    for phrase in counts.keys() & column.keys():
        vector[column[phrase]] = counts[phrase]
    return vector
