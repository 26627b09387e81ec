"""Sets when each URL is next due."""

import time

from ontoshelf.crawler.entry import Entry, Kind, Status
from ontoshelf.crawler.extract.dates import timestamp
from ontoshelf.crawler.revisit import DAY, HISTORY, Visit, revisit_interval
from ontoshelf.crawler.settings import CrawlSettings

EARLY = 0.95  # a daily page is due for tonight's crawl, even if last night's reached it later


class Schedule:
    def __init__(self, settings: CrawlSettings, fixed: float = 0) -> None:
        self._shortest = settings.shortest_revisit_hours * 3600
        self._longest = settings.longest_revisit_days * DAY
        self._fixed = fixed

    def after_visit(
        self, entry: Entry, changed: bool, wanted: bool, now: float | None = None
    ) -> None:
        """A page that is not `wanted`, for its text or its links, is all but left alone."""
        now = time.time() if now is None else now
        if entry.crawled_at is not None:
            visit = Visit(round(max(0, now - entry.crawled_at)), changed)
            entry.history = [*entry.history, visit][-HISTORY:]
        elif modified := timestamp(entry.last_modified):  # it has stood unchanged since then
            entry.history = [Visit(round(min(max(0, now - modified), 365 * DAY)), False)]
        interval = self._longest
        if wanted:
            interval = self._bounded(revisit_interval(entry.history, entry.kind != Kind.LEAF))
        entry.crawled_at, entry.due_at = now, now + EARLY * (self._fixed or interval)

    def retry_interval(self, entry: Entry) -> float:
        """A failure is tried again by the next crawl, then less and less often."""
        if entry.status != Status.FAILED and entry.position is None:
            return self._longest  # a link that was dead or forbidden from the start
        return min(self._shortest * (2 ** min(entry.failures - 1, 30) - 1), self._longest)

    def _bounded(self, interval: float) -> float:
        return min(max(interval, self._shortest), self._longest)
