"""What came of a crawl."""

from collections import Counter
from dataclasses import dataclass, field

MOST_PROBLEMS = 10


@dataclass(frozen=True)
class Summary:
    topic: str
    requested: int  # every request but those for robots.txt
    fetched: int  # answered with a page, or with word that it is unchanged
    kept: int  # new or changed, and on the topic
    unchanged: int
    off_topic: int
    duplicates: int
    retired: int
    failed: int
    failures: dict[str, int]  # by cause
    skipped: dict[str, int]  # left alone on purpose, by cause
    problems: tuple[str, ...]  # the first few failures, with their addresses
    waiting: int  # links left for the next crawl
    stuck: bool  # the topic has not yet got one page


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    failures: dict[str, str] = field(default_factory=dict)  # each URL's cause
    skipped: dict[str, str] = field(default_factory=dict)
    advice: dict[str, str] = field(default_factory=dict)  # for some of the failures

    def summary(self, topic: str, waiting: int, stuck: bool) -> Summary:
        return Summary(
            topic=topic,
            requested=self.counts["requested"],
            fetched=self.counts["fetched"],
            kept=self.counts["kept"],
            unchanged=self.counts["unchanged"],
            off_topic=self.counts["off_topic"],
            duplicates=self.counts["duplicates"],
            retired=self.counts["retired"],
            failed=len(self.failures),
            failures=dict(Counter(self.failures.values()).most_common()),
            skipped=dict(Counter(self.skipped.values()).most_common()),
            problems=tuple(map(self._problem, list(self.failures)[:MOST_PROBLEMS])),
            waiting=waiting,
            stuck=stuck,
        )

    def _problem(self, url: str) -> str:
        return f"{url}: {self.failures[url]}. {self.advice.get(url, '')}".rstrip()
