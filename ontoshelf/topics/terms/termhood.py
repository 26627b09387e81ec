"""How surely a phrase names a subject: a logistic model of its evidence.

Pages and books are weighed apart, so that neither dilutes the other. `benchmarks/termhood.py`
fits the weights.
"""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoshelf.topics.terms import evidence
from ontoshelf.topics.terms.counts import CorpusCounts, Usage
from ontoshelf.topics.terms.tagging import Tagger
from ontoshelf.workers import Workers, chunks

WEIGHTS = Path(__file__).with_name("weights.json")
KNOWN = 3.0  # log odds for being a label of the ontology, which no fitted phrase was
CENTRAL = 0.7  # for a phrase that pages both name and dwell on, which it costs more to miss
PERIPHERAL = -0.8  # for the other phrases of many pages, among which a wrong term costs more
_FEW, _MANY = 5000, 15_000  # phrases in the pages, between which that takes effect
MOST_FROM_COMPANY = 1.0
_LIKELY = 0.0  # the log odds at which a phrase counts as a term among another's company
_SMOOTHING = 30  # phrases; a shorter text is taken to be much like the others
_FORMS_A_TASK = 10_000
MOST_FROM_FORM = 4.0  # log odds; the cap spares looking at the words of hopeless phrases


def chance(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


@cache
def weights() -> dict[str, dict[str, float]]:
    """Those for "pages", for "books", and for the pieces of a phrase's "wording"."""
    found: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text("utf-8"))
    return found


class Form(NamedTuple):
    """How a phrase is written."""

    key: str
    label: str
    spellings: Mapping[str, int]
    rate: float  # its uses in a million phrases


@dataclass(frozen=True)
class Termhood:
    """Scores phrases by how one kind of text uses them."""

    corpus: CorpusCounts
    kind: str  # "pages" or "books"
    tagger: Tagger
    classes: Sequence[str] = ()  # each book's class number
    workers: Workers | None = None

    @property
    def usage(self) -> Usage:
        return self.corpus.pages if self.kind == "pages" else self.corpus.books

    def scores(
        self, known: Collection[str], threshold: float, wanted: Collection[int] = ()
    ) -> dict[int, float]:
        """By column, the chance of each phrase that reaches the threshold or is `wanted` anyway."""
        least, own = log_odds(threshold), weights()[self.kind]
        odds = self.odds_alone(known, min(least - MOST_FROM_COMPANY, _LIKELY), wanted)
        by_company = own["company intercept"] + own["company"] * self.company(odds)
        totals = np.fromiter(odds.values(), float) + np.minimum(by_company, MOST_FROM_COMPANY)
        if self.kind == "pages":
            doubt = np.interp(self.usage.size, (_FEW, _MANY), (0, PERIPHERAL))
            totals += doubt * ~evidence.is_central(self.usage)[list(odds)]
        return {
            column: round(chance(total), 4)
            for column, total in zip(odds, totals.tolist(), strict=True)
            if total >= least or column in wanted
        }

    def odds_alone(
        self, known: Collection[str], least: float, wanted: Collection[int] = ()
    ) -> dict[int, float]:
        """By column, log odds from a phrase's own evidence, if they are `least` or it is wanted."""
        own = weights()[self.kind]
        is_known = np.array([key in known for key in self.corpus.keys], bool)
        columns = evidence.candidates(self.usage, is_known)
        by_usage = own["intercept"] + KNOWN * is_known[columns]
        by_usage += CENTRAL * (self.kind == "pages") * evidence.is_central(self.usage)[columns]
        for name, values in self.usage_evidence(columns).items():
            by_usage += own.get(name, 0) * values
        hopeful = {
            column: odds
            for column, odds in zip(columns.tolist(), by_usage.tolist(), strict=True)
            if column in wanted or odds + MOST_FROM_FORM >= least
        }
        task = partial(_odds_by_form, self.kind, self.tagger)
        forms = chunks(map(self.form, hopeful), _FORMS_A_TASK)
        by_form = chain.from_iterable((self.workers.map if self.workers else map)(task, forms))
        return {
            column: odds + own
            for (column, odds), own in zip(hopeful.items(), by_form, strict=True)
            if own is not None and (odds + own >= least or column in wanted)
        }

    def company(self, odds: Mapping[int, float]) -> NDArray[np.float64]:
        """For each of these phrases, the log of the share of likely terms in the texts that use it.

        A doubtful phrase is oftener a term in a textbook than in a story or a program's manual.
        """
        present = (self.usage.counts > 0).astype(np.float64)
        likely = present[:, [column for column in odds if odds[column] >= _LIKELY]].sum(axis=1)
        phrases = present.sum(axis=1)
        usual = (likely.sum() + 1) / (phrases.sum() + 10)
        shares = (likely + _SMOOTHING * usual) / (phrases + _SMOOTHING)
        using = present[:, list(odds)]
        found: NDArray[np.float64] = np.log((shares @ using) / using.sum(axis=0))
        return found

    def usage_evidence(self, columns: evidence.Columns) -> dict[str, NDArray[np.float64]]:
        return evidence.from_usage(self.usage, columns, self.corpus.keys, self.classes)

    def form(self, column: int) -> Form:
        corpus, rate = self.corpus, 1e6 * self.usage.frequency[column] / max(self.usage.size, 1)
        spelt = (corpus.label_of(column), corpus.spellings_of(column))
        return Form(corpus.keys[column], *spelt, float(rate))


def form_evidence(form: Form, tagger: Tagger) -> dict[str, float]:
    by_wording = _weighed(dict.fromkeys(evidence.wording(form.key), 1), weights()["wording"])
    return evidence.from_form(*form, tagger) | {"worded like a caption": by_wording}


def _odds_by_form(kind: str, tagger: Tagger, forms: Sequence[Form]) -> list[float | None]:
    """What each phrase's own words add to its log odds. None for one that says nothing."""
    return [
        None
        if evidence.says_nothing(form.key)
        else min(_weighed(form_evidence(form, tagger), weights()[kind]), MOST_FROM_FORM)
        for form in forms
    ]


def _weighed(values: Mapping[str, float], by_name: Mapping[str, float]) -> float:
    return sum(by_name.get(name, 0) * value for name, value in values.items() if value)
