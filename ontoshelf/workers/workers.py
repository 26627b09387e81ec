"""The one way in which work leaves this process."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import TypeVar

from ontoshelf.workers.processes import Processes, usual_size
from ontoshelf.workers.settings import WorkerSettings

T = TypeVar("T")
R = TypeVar("R")

FEW = 4  # items that take less time than starting processes would


class Workers:
    def __init__(self, settings: WorkerSettings | None = None) -> None:
        self._settings = settings or WorkerSettings()

    def map(self, task: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """`task(item)` for each item, in order. Only a few items are read ahead, by this thread.

        `task` is pickled once for each worker, so it may hold a model and cache on itself. It can
        count on no file of this machine. An item should be worth 0.1 to 2 seconds.
        """
        rest = iter(items)
        first = list(islice(rest, FEW + 1))
        items = chain(first, rest)
        if len(first) <= FEW or (size := self._settings.processes or usual_size()) == 1:
            yield from map(task, items)
            return
        with ThreadPoolExecutor(size) as threads, closing(Processes(task, size)) as pool:
            yield from in_order((threads.submit(pool, item) for item in items), 2 * size)


def in_order(futures: Iterable[Future[R]], ahead: int) -> Iterator[R]:
    waiting: deque[Future[R]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()
