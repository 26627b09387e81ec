"""How surely the texts' use of a phrase says that it names a subject, in log odds."""

import math
from dataclasses import dataclass

PRIOR = -4.2
_USUAL_SIZE = 300_000  # phrases in a corpus


@dataclass(slots=True, kw_only=True)
class Evidence:
    frequency: int
    texts: int
    whole: int = 0  # occurrences inside no longer phrase
    edges: int = 0  # the fewer of those that open a longer phrase and those that close one
    title: int = 0
    in_title: int = 0
    heading: int = 0
    defined: int = 0
    listed: int = 0
    glossed: bool = False  # a text gives another name for it
    known: bool = False


def chance(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def from_usage(seen: Evidence, corpus_size: int) -> float:
    dwelt_on = min(math.log(seen.frequency / seen.texts), 1.0)
    return PRIOR + _named(seen) + _cued(seen) + _repeated(seen, corpus_size) + dwelt_on


def _named(seen: Evidence) -> float:
    # A title that the text never takes up is a headline, not a name.
    titled = 5.0 if seen.title and seen.frequency > 2 else 1.2 * bool(seen.title or seen.in_title)
    return titled + 3.0 * seen.known + 2.4 * bool(seen.heading) + 2.0 * seen.glossed


def _cued(seen: Evidence) -> float:
    """Any common word is listed or defined now and then, so a cue counts by its share of uses."""
    defined = min(seen.defined, 2) * min(10 * seen.defined / seen.frequency, 1)
    listed = min(1.2 * math.log2(1 + seen.listed), 2.4) * min(6 * seen.listed / seen.frequency, 1)
    return defined + listed


def _repeated(seen: Evidence, corpus_size: int) -> float:
    """Uses that show where the phrase begins and ends. Each says more in a small corpus."""
    free = seen.whole + seen.edges if seen.whole else 1
    weight = min(max(0.9 + 0.25 * math.log(_USUAL_SIZE / max(corpus_size, 1)), 0.7), 2.0)
    return min(weight * math.log(free), 3.4)
