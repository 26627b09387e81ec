"""Numbers the phrases worth counting, so that a text's reading becomes an array."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from ontoshelf.topics.terms.reading import Reading
from ontoshelf.topics.terms.spelling import key_of

PLACES = ("whole", "opening", "closing", "inner")  # each occurrence is in one of these
CUES = ("title", "in_title", "heading", "defined", "listed", "glossed")
USES = PLACES + CUES

MOST_SPELLINGS = 250_000
_MOST_IN_MEMORY = 1_000_000


@dataclass(frozen=True, slots=True)
class Counted:
    """A reading in numbers."""

    codes: NDArray[np.int32]  # for each use: the spelling's number times len(USES), plus the use's
    size: int  # how many phrases the text holds, numbered or not
    synonyms: list[tuple[str, str]]


class Phrasebook:
    """Spellings and their keys. It only grows, so the numbers in counted texts stay true."""

    def __init__(self, spellings: Iterable[str] = (), keys: Iterable[str] = ()) -> None:
        self.spellings = list(spellings)
        self.keys = list(keys)
        self._codes = {phrase: at * len(USES) for at, phrase in enumerate(self.spellings)}

    def extend(self, readings: Iterable[Reading]) -> None:
        for phrase in _worth_counting(readings):
            if phrase not in self._codes:
                self._codes[phrase] = len(self.spellings) * len(USES)
                self.spellings.append(phrase)
                self.keys.append(key_of(phrase))

    def count(self, reading: Reading) -> Counted:
        lists = [getattr(reading, use) for use in USES]
        codes = np.fromiter(map(self._codes.get, chain(*lists), repeat(-1)), np.int32)
        uses = np.repeat(np.arange(len(USES), dtype=np.int32), list(map(len, lists)))
        return Counted((codes + uses)[codes >= 0], len(reading.whole), reading.synonyms)


def _worth_counting(readings: Iterable[Reading]) -> list[str]:
    """Phrases that a cue points to, or that stand alone: among many texts, more than once."""
    merit: Counter[str] = Counter()
    for reading in readings:
        merit.update(reading.whole)
        merit.update(2 * [phrase for cue in CUES for phrase in getattr(reading, cue)])
        if len(merit) > _MOST_IN_MEMORY:
            merit = Counter(dict(merit.most_common(_MOST_IN_MEMORY // 2)))
    least = 1 if len(merit) < MOST_SPELLINGS / 2 else 2
    found = sorted(phrase for phrase, count in merit.items() if count >= least)
    return sorted(found, key=merit.__getitem__, reverse=True)[:MOST_SPELLINGS]
