"""The URLs still to fetch, in one queue for each host, since each host has its own pace."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from ontoshelf.crawler import urls
from ontoshelf.crawler.entry import Entry, Lesson


class Frontier:
    """Breadth-first."""

    def __init__(self) -> None:
        self.queues: defaultdict[str, deque[Entry]] = defaultdict(deque)

    def add(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self.queues[urls.host(entry.url)].append(entry)

    def pop(self, host: str) -> Entry:
        return self.queues[host].popleft()

    def keep_only(self, wanted: Callable[[Entry], bool]) -> None:
        for host, queue in self.queues.items():
            self.queues[host] = deque(filter(wanted, queue))

    def learn(self, page: Entry, lesson: Lesson, linked: Sequence[Entry]) -> None:
        """Takes note of a fetched page. Only best-first order has a use for it."""

    def prepare(self, budget: int) -> None:
        """Brings the queues up to date, when `budget` more pages may be fetched."""


class DepthFirst(Frontier):
    def add(self, entries: Sequence[Entry]) -> None:
        for entry in reversed(entries):
            self.queues[urls.host(entry.url)].appendleft(entry)
