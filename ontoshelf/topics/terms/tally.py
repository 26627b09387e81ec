"""Adds up the readings of a corpus, phrase by phrase."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoshelf.topics.terms.reading import Reading
from ontoshelf.topics.terms.spelling import key_of

MOST_SPELLINGS = 250_000
_MOST_IN_MEMORY = 2_000_000
_BATCH = 200
_CUES = ("title", "in_title", "heading", "defined", "listed")


@dataclass(frozen=True)
class Tally:
    keys: list[str]
    counts: sparse.csr_array  # texts by keys
    whole: list[int]  # for each key, its occurrences inside no longer phrase
    edges: list[int]  # the fewer of those that open a longer phrase and those that close one
    cues: dict[str, Counter[str]]  # for each cue, its count for each key
    spellings: list[dict[str, int]]  # for each key
    synonyms: dict[str, Counter[str]]
    size: int  # how many phrases the texts hold in all


def tally(readings: Callable[[], Iterable[Reading]]) -> Tally:
    """Goes through the readings twice: to find the phrases worth counting, and to count them."""
    standing, cues, pairs = _survey(readings())
    cued = {phrase for cue in cues.values() for phrase in cue} | {phrase for phrase, _ in pairs}
    spellings = _worth_counting(standing, cued)
    by_spelling, places = _count(readings(), {phrase: at for at, phrase in enumerate(spellings)})
    totals = by_spelling.sum(axis=0).tolist()
    kept = [at for at, phrase in enumerate(spellings) if totals[at] > (phrase not in cued)]
    key_by_spelling = {spellings[at]: key_of(spellings[at]) for at in kept}

    keys = sorted(set(key_by_spelling.values()))
    column = {key: at for at, key in enumerate(keys)}
    columns = [column[key] for key in key_by_spelling.values()]
    merge = sparse.csr_array(
        (np.ones(len(kept), np.int32), np.array([kept, columns], np.int32)),
        shape=(len(spellings), len(keys)),
    )
    spelt: list[dict[str, int]] = [{} for _ in keys]
    for at, to in zip(kept, columns, strict=True):
        spelt[to][spellings[at]] = totals[at]
    whole, opening, closing, _ = places @ merge
    return Tally(
        keys=keys,
        counts=(by_spelling @ merge).sorted_indices(),
        whole=whole.tolist(),
        edges=np.minimum(opening, closing).tolist(),
        cues={name: _by_key(cue, key_by_spelling) for name, cue in cues.items()},
        spellings=spelt,
        synonyms=_other_names(pairs),
        size=standing.total(),
    )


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


def _count(
    readings: Iterable[Reading], column: dict[str, int]
) -> tuple[sparse.csr_array, NDArray[np.int64]]:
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


def _by_key(cue: Counter[str], key_by_spelling: dict[str, str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for spelling, count in cue.items():
        if spelling in key_by_spelling:
            counts[key_by_spelling[spelling]] += count
    return counts
