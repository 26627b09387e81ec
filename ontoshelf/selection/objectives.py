"""The aims of an order, each from 0 to 1, and the score that joins them.

The source paper names the aims but its formula is lost, so this is a reconstruction: a weighted
product. Unlike a sum, it lets no other merit make up for irrelevance or for sameness.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
HALF_LIFE = 8.0  # years in which recency halves
UNDATED_AGE = 3.0
OTHER_PUBLISHER = 0.8
COVERED = 0.85  # for a book whose subjects are all in the order already
THRIFT = 0.3  # a book at twice the price must be 2 ** 0.3 times as good
FLOOR = 1e-3  # no aim reaches 0, so that the others still rank books that fail it


@dataclass(frozen=True, kw_only=True)
class Weights:
    relevance: float = 1.0
    recency: float = 1.0
    variety: float = 1.0
    novelty: float = 1.0
    publisher: float = 1.0
    thrift: float = 1.0


def recency(dates: Floats) -> Floats:
    """Dates are years with a fraction, or NaN. Age counts from the list's newest books, so that
    the same list gives the same order on any day."""
    known = dates[~np.isnan(dates)]
    if not known.size:
        return np.ones_like(dates)
    newest = np.quantile(known, 0.95, method="higher")  # one mistyped year must not age the rest
    return np.asarray(0.5 ** (np.nan_to_num(newest - dates, nan=UNDATED_AGE).clip(0) / HALF_LIFE))


def novelty(likeness: Floats) -> Floats:
    """From the cosine with the nearest book held: a little likeness is just a shared field."""
    return np.asarray(1 - 0.75 * likeness**2)


def variety(likeness: Floats, fresh: Floats) -> Floats:
    """From the cosine with the nearest book chosen, and the share of a book's subjects that the
    order lacks."""
    return np.asarray((1 - likeness) * (COVERED + (1 - COVERED) * fresh))


def balance(spent: Floats) -> Floats:
    """From the part of its fair share of the budget that a book's subject would then have had."""
    return np.asarray(1 / (1 + spent))


def thrift(prices: Floats) -> Floats:
    """A book below the median price gains nothing: cheapness alone is no reason to buy."""
    return np.asarray((np.median(prices) / prices).clip(max=1) ** THRIFT)


def weighted(aim: Floats, weight: float) -> Floats:
    """An aim's term in the logarithm of the product."""
    return np.asarray(weight * np.log(aim.clip(FLOOR)))
