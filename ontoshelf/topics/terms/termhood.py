"""How surely the texts' use of each phrase says that it names a subject, in log odds."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Odds = NDArray[np.float64]

PRIOR = -4.2
_USUAL_SIZE = 300_000  # phrases in a corpus


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Each field has one count for each phrase."""

    frequency: Counts
    texts: Counts
    whole: Counts  # occurrences inside no longer phrase
    edges: Counts  # the fewer of those that open a longer phrase and those that close one
    title: Counts
    in_title: Counts
    heading: Counts
    defined: Counts
    listed: Counts
    glossed: Counts  # the times that a text gives another name for it


def chance(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def from_usage(seen: Evidence, known: NDArray[np.bool_], corpus_size: int) -> Odds:
    cues = _named(seen) + _cued(seen)
    odds = PRIOR + 4.0 * known + cues + _repeated(seen, corpus_size) + _spread(seen, cues > 1.3)
    if_seen: Odds = np.where(seen.frequency > 0, odds, -np.inf)
    return if_seen


def _named(seen: Evidence) -> Odds:
    # A title that the text never takes up is a headline, not a name.
    in_title = 1.2 * ((seen.title + seen.in_title > 0) & (seen.frequency > 1))
    titled = np.where((seen.title > 0) & (seen.frequency > 2), 5.0, in_title)
    odds: Odds = titled + 2.4 * (seen.heading > 0) + 2.0 * (seen.glossed > 0)
    return odds


def _cued(seen: Evidence) -> Odds:
    """Any common word is listed or defined now and then, so a cue counts by its share of uses."""
    uses = np.maximum(seen.frequency, 1)
    defined = np.minimum(seen.defined, 2) * np.minimum(10 * seen.defined / uses, 1)
    listed = np.minimum(1.2 * np.log2(1 + seen.listed), 2.4)
    odds: Odds = defined + listed * np.minimum(6 * seen.listed / uses, 1)
    return odds


def _spread(seen: Evidence, is_cued: NDArray[np.bool_]) -> Odds:
    """Texts dwell on their subjects. But one text alone also dwells on its own story's details."""
    dwelt_on = np.log(np.clip(seen.frequency / np.maximum(seen.texts, 1), 1, math.e))
    return np.where((seen.texts > 1) | is_cued, dwelt_on, -0.5 * (seen.frequency > 2))


def _repeated(seen: Evidence, corpus_size: int) -> Odds:
    """Uses that show where the phrase begins and ends. Each says more in a small corpus."""
    free = np.where(seen.whole > 0, seen.whole + seen.edges, 1)
    weight = np.clip(0.9 + 0.25 * math.log(_USUAL_SIZE / max(corpus_size, 1)), 0.7, 2.0)
    odds: Odds = np.minimum(weight * np.log(free), 3.4)
    return odds
