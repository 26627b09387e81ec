"""How soon to visit a page again, from how often it was found changed. Times are in seconds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

DAY = 24 * 3600
HISTORY = 30  # visits remembered
# A page's history starts with these two imagined visits, so that one in which all visits saw a
# change, or none did, still gives a finite rate.
PRIOR = 1 * DAY
DAILY = 2.5 * DAY  # a page that changes this often is visited every day


class Visit(NamedTuple):
    interval: float  # since the visit before
    changed: bool


def change_rate(visits: Sequence[Visit]) -> float:
    """Cho and Garcia-Molina's λ, which solves Σ_changed t / (e^(λt) − 1) = Σ_unchanged t."""
    changed = [visit.interval for visit in visits if visit.changed and visit.interval > 0]
    unchanged = sum(visit.interval for visit in visits if not visit.changed)
    if not changed or not unchanged:
        return math.inf if changed else 0.0
    # Since 1/λ − t/2 ≤ t / (e^(λt) − 1) ≤ 1/λ, the root lies between these.
    low, high = len(changed) / (unchanged + sum(changed) / 2), len(changed) / unchanged
    while high > 1.001 * low:
        rate = math.sqrt(low * high)
        if sum(t / math.expm1(min(rate * t, 700)) for t in changed) > unchanged:
            low = rate
        else:
            high = rate
    return low


def revisit_interval(visits: Sequence[Visit], hub: bool) -> float:
    """Grows more slowly than 1/λ: chasing every change of a restless page buys little freshness.

    With λ known, the square root would be best. An estimated λ is too high for the many pages
    that never change, which the power of 2/3 makes up for.
    """
    rate = change_rate([Visit(PRIOR, True), Visit(PRIOR, False), *visits])
    interval = DAY / math.pow(rate * DAILY, 2 / 3)
    return interval / 2 if hub else interval
