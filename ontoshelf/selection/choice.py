"""The greedy choice: again and again, the affordable book that adds most to the order."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

import numpy as np
from scipy import sparse

from ontoshelf.selection import objectives
from ontoshelf.selection.objectives import Floats

ALIKE = 0.3  # the cosine from which two books cover some of the same ground
INTERCHANGEABLE = 0.65  # the cosine from which one book makes the other needless
CROWDED = 1.05  # the sum of such cosines at which the order has enough: a few primers


@dataclass(frozen=True, slots=True, kw_only=True)
class Lot:
    """What is bought whole: one offer, or the volumes of a work."""

    offers: tuple[int, ...]
    cost: Decimal
    merit: float  # the logarithm of the aims that do not depend on what else is chosen
    requests: int = 0
    work: int  # lots of one work are alternatives, such as two translations
    family: str = ""  # volumes of one set resemble each other, and are not the worse for it
    wanted: str = ""  # the subject that it is bought for
    subjects: frozenset[str] = frozenset()


class Fate(StrEnum):
    CHOSEN = "chosen"
    SAME_WORK = "same_work"
    ALIKE = "alike"
    UNAFFORDABLE = "unaffordable"


@dataclass(frozen=True, slots=True)
class Outcome:
    fate: Fate
    rank: int = 0  # of a chosen lot, from 1
    rival: int = -1  # the chosen lot that displaced this one


def choose(
    lots: Sequence[Lot],
    vectors: sparse.csr_array,
    budget: Decimal,
    shares: dict[str, float],
    variety: float,
) -> list[Outcome]:
    """An outcome for each lot. `shares` are the wanted subjects' fair shares of the budget."""
    order = _Order(lots, vectors, budget, shares, variety)
    while (best := order.best()) is not None:
        order.add(best)
    return [order.outcomes.get(index, Outcome(Fate.UNAFFORDABLE)) for index in range(len(lots))]


class _Order:
    """The order so far, and how each lot stands to it."""

    def __init__(
        self,
        lots: Sequence[Lot],
        vectors: sparse.csr_array,
        budget: Decimal,
        shares: dict[str, float],
        variety: float,
    ) -> None:
        self.outcomes: dict[int, Outcome] = {}
        self._lots, self._variety, self._chosen = lots, variety, 0
        self._vectors, self._postings = vectors, vectors.T.tocsr()
        self._left = int(budget * 100)
        self._cents = np.array([int(lot.cost * 100) for lot in lots], dtype=np.int64)
        self._merit = np.array([lot.merit for lot in lots])
        self._requests = np.array([lot.requests for lot in lots])
        self._works = np.array([lot.work for lot in lots])
        self._families = _codes([lot.family or index for index, lot in enumerate(lots)])
        self._wanted = _codes([lot.wanted for lot in lots])
        fair = np.array([shares.get(lot.wanted, np.inf) for lot in lots])
        self._allowance = fair * max(self._left, 1)
        self._open = np.ones(len(lots), dtype=bool)
        self._likeness, self._alike = np.zeros((2, len(lots)))
        self._spent = np.median(self._cents) / self._allowance  # with the next book counted in
        self._nearest = np.full(len(lots), -1)
        self._subjects = np.array([max(len(lot.subjects), 1) for lot in lots])
        self._fresh = self._subjects.astype(float)
        self._uncovered: dict[str, list[int]] = {}
        for index, lot in enumerate(lots):
            for subject in lot.subjects:
                self._uncovered.setdefault(subject, []).append(index)

    def best(self) -> int | None:
        """Readers' requests come first, the most asked for before the rest."""
        able = self._open & (self._cents <= self._left)
        if not able.any():
            return None
        among = np.flatnonzero(able & (self._requests == self._requests[able].max()))
        fresh = self._fresh[among] / self._subjects[among]
        variety = objectives.weighted(
            objectives.variety(self._likeness[among], fresh), self._variety
        )
        balance = objectives.weighted(objectives.balance(self._spent[among]), 1)
        return int(among[np.argmax(self._merit[among] + variety + balance)])

    def add(self, index: int) -> None:
        self._chosen += 1
        self._left -= int(self._cents[index])
        self._open[index] = False
        self.outcomes[index] = Outcome(Fate.CHOSEN, self._chosen)
        share = self._cents[index] / self._allowance[index]
        self._spent[self._wanted == self._wanted[index]] += share
        for subject in self._lots[index].subjects:
            self._fresh[self._uncovered.pop(subject, [])] -= 1
        self._compare_with(index)
        for other in self._close(self._works == self._works[index]):
            self.outcomes[other] = Outcome(Fate.SAME_WORK, rival=index)
        if self._variety:
            covered = (self._alike >= CROWDED) | (self._likeness >= INTERCHANGEABLE)
            for other in self._close(covered & (self._requests == 0)):
                self.outcomes[other] = Outcome(Fate.ALIKE, rival=int(self._nearest[other]))

    def _compare_with(self, index: int) -> None:
        span = slice(*self._vectors.indptr[index : index + 2])
        cosines: Floats = self._vectors.data[span] @ self._postings[self._vectors.indices[span]]
        cosines[self._families == self._families[index]] = 0
        self._nearest[cosines > self._likeness] = index
        np.maximum(self._likeness, cosines, out=self._likeness)
        self._alike += cosines * (cosines >= ALIKE)

    def _close(self, which: np.ndarray) -> list[int]:
        closed = np.flatnonzero(which & self._open)
        self._open[closed] = False
        return [int(index) for index in closed]


def _codes(values: Sequence[object]) -> np.ndarray:
    codes: dict[object, int] = {}
    return np.array([codes.setdefault(value, len(codes)) for value in values])
