"""Counts dated pages by period and topic."""

import datetime
from collections.abc import Sequence

from ontoshelf.topics.values import Timeline

_SPANS = (1, 2, 3, 6)  # months; longer spans are whole years


def month_number(date: datetime.date) -> int:
    return 12 * date.year + date.month - 1


def timeline(
    counts: Sequence[tuple[int, int | None, int]], topics: Sequence[int], periods: int
) -> Timeline:
    """`counts` are of (month number, topic, pages). The periods keep to the calendar."""
    if not counts:
        return Timeline((), (), dict.fromkeys(topics, ()))
    months = [month for month, _, _ in counts]
    span = _span(min(months), max(months), periods)
    first, last = min(months) // span, max(months) // span
    pages = [0] * (last - first + 1)
    by_topic: dict[int | None, list[int]] = {topic: pages.copy() for topic in topics}
    for month, topic, count in counts:
        pages[month // span - first] += count
        if topic in by_topic:
            by_topic[topic][month // span - first] += count
    starts = (divmod(period * span, 12) for period in range(first, last + 1))
    return Timeline(
        tuple(datetime.date(max(year, 1), month + 1, 1) for year, month in starts),
        tuple(pages),
        {topic: tuple(by_topic[topic]) for topic in topics},
    )


def _span(first: int, last: int, periods: int) -> int:
    spans = (*_SPANS, *range(12, last + 13, 12))
    return next(span for span in spans if last // span - first // span < max(periods, 1))
