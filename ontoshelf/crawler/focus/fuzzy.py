"""The fuzzy vector space: a text is a set of terms, each a member to a degree from 0 to 1."""

from collections.abc import Mapping

THRESHOLD = 0.25  # the default membership at which a page is on the topic


def term_membership(count: float, length: int) -> float:
    """How far a text of `length` terms is about one that it uses `count` times.

    Three uses in 500 terms make a half. Further uses add less and less.
    """
    return count / (count + 3 * (0.3 + 0.7 * length / 500))


def closeness(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    """Max-min closeness: Σ min(a, b) / Σ max(a, b)."""
    pairs = [(a.get(term, 0.0), b.get(term, 0.0)) for term in {**a, **b}]
    union = sum(map(max, pairs))
    return sum(map(min, pairs)) / union if union else 0.0


def complement(membership: float) -> float:
    """Sugeno's "not", balanced at THRESHOLD: a page that is about X fails NOT X."""
    bend = (1 - 2 * THRESHOLD) / THRESHOLD**2
    return (1 - membership) / (1 + bend * membership)


def rank_weight(rank: int) -> float:
    """Earlier keywords weigh more, from 1 for the first down toward a half."""
    return 0.5 + 0.5 / (1 + 0.25 * rank)
