"""How surely a phrase names a subject: the log odds of its evidence and of its wording, added."""

import math
from dataclasses import dataclass

from ontoshelf.text.folding import has_han
from ontoshelf.topics.terms import chinese_words, english_words, general
from ontoshelf.topics.terms.roles import Roles, is_generic
from ontoshelf.topics.terms.spelling import tokens

PRIOR = -4.0
MOST_FROM_WORDING = 3.0
NEVER = -math.inf


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    frequency: int
    whole: int  # occurrences inside no longer phrase
    texts: int
    title: int = 0
    heading: int = 0
    defined: int = 0
    listed: int = 0
    glossed: bool = False  # a text gives another name for it
    known: bool = False
    capitalised: bool = False  # as a person or a place is


def chance(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def keyness(frequency: int, corpus_size: int, general_per_million: float) -> float:
    """How many times commoner a word is here than in general language, as a natural logarithm."""
    return math.log(1e6 * frequency / corpus_size / general_per_million)


def from_usage(seen: Evidence) -> float:
    """What the texts do with a phrase, whatever its words."""
    named = 5.0 * bool(seen.title) + 3.0 * seen.known
    if seen.capitalised and not named:
        return NEVER
    cues = (
        3.0 * bool(seen.heading)
        + 2.0 * seen.glossed
        + min(1.0 * seen.defined, 2.0) * min(10 * seen.defined / seen.frequency, 1)
        + min(1.2 * math.log2(1 + seen.listed), 2.4) * min(5 * seen.listed / seen.frequency, 1)
    )
    repeated = min(0.8 * math.log(max(seen.whole, 1)), 2.4)
    dwelt_on = min(math.log(seen.frequency / seen.texts), 1.2)
    return PRIOR + named + cues + repeated + dwelt_on


class Wording:
    """What a phrase's own words say."""

    def __init__(self, corpus_size: int) -> None:
        self._corpus_size = corpus_size
        self._roles = Roles()

    def __call__(self, key: str, label: str, seen: Evidence) -> float:
        words = tokens(label)
        roles = "".join(map(self._roles.__getitem__, words))
        folded = tokens(key)
        content = [word for word, role in zip(folded, roles, strict=False) if role in "nvabcs"]
        if len(key) < 2 and not (seen.title or seen.known):
            return NEVER
        if (
            all(is_generic(word) or (len(word) == 1 and has_han(word)) for word in content)
            and "c" not in roles
        ):
            return -3.0 if seen.title else NEVER
        endings = chinese_words.FIELD_ENDINGS if has_han(key) else english_words.FIELD_ENDINGS
        odds = 1.5 * key.endswith(endings)
        if len(words) == 1:
            return odds + self._word(key, roles, seen)
        return odds + 1.0 + _grammar(roles) - 1.0 * is_generic(content[0])

    def _word(self, key: str, role: str, seen: Evidence) -> float:
        stands_out = keyness(seen.frequency, self._corpus_size, general.per_million(key))
        is_short = len(key) < 3
        return min(max(0.5 * (stands_out - 3), -2.0), 1.0) - 1.5 * is_short - 2.0 * (role != "n")


def _grammar(roles: str) -> float:
    """Penalties for the shapes that fragments of sentences take."""
    return -(
        1.5 * (roles[0] in "vb")
        + 0.7 * (roles[0] == "a")
        + 0.7 * (roles[-1] == "v")
        + 1.5 * ("c" in (roles[0], roles[-1]))
        + 0.7 * max(len(roles) - 3, 0)
    )
