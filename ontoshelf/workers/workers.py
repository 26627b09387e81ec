"""Spreads batches of work over local processes, or over a cluster."""

import importlib.util
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from ontoshelf.errors import NotReadyError
from ontoshelf.workers.pool import Maker, Pool, Resident
from ontoshelf.workers.processes import Processes, usual_size
from ontoshelf.workers.settings import WorkerSettings

T = TypeVar("T")
R = TypeVar("R")

FEW = 4  # items that take less time than starting processes would


class Workers:
    def __init__(self, settings: WorkerSettings | None = None) -> None:
        self._settings = settings or WorkerSettings()

    def map(self, task: Callable[[T], R], items: Iterable[T], *, few: int = FEW) -> Iterator[R]:
        """`task(item)` for each item, in order. Only a few items are read ahead, by this thread.

        `task` is pickled once for each worker, so it may hold a model and cache on itself. It can
        count on no file of this machine. An item should be worth 0.1 to 2 seconds; with heavier
        ones, lower `few`, the most that are not worth starting processes for.
        """
        rest = iter(items)
        first = list(islice(rest, few + 1))
        items = chain(first, rest)
        if self._is_worth_sending(len(first), few):
            with self.pool(partial(Processes, task)) as pool:
                yield from pool.in_order(map(pool.submit, items))
        else:
            yield from map(task, items)

    @contextmanager
    def pool(self, make: Maker[T, R], *, once: bool = False) -> Iterator[Pool[T, R]]:
        """Hands items to a resident, which is made here, or else on each worker of the cluster.

        The cluster repeats an item whose worker died. With `once`, which is for items that touch
        the world outside, it raises `LostError` instead.
        """
        with ExitStack() as stack:
            if self._settings.cluster:
                resident = self._on_cluster(stack, make, once)
            else:
                resident = make(self._settings.processes)
            yield stack.enter_context(Pool(resident))

    def _is_worth_sending(self, count: int, few: int) -> bool:
        if self._settings.cluster:
            return count > 0
        return count > few and (self._settings.processes or usual_size()) > 1

    def _on_cluster(self, stack: ExitStack, make: Maker[T, R], once: bool) -> Resident[T, R]:
        if not importlib.util.find_spec("distributed"):
            raise NotReadyError(
                "ontoshelf.toml names a cluster, but Dask is not installed."
                " Run `pip install distributed`, or remove cluster under [workers]."
            )
        from ontoshelf.workers.cluster.connection import Connection
        from ontoshelf.workers.cluster.remote import Remote

        connection = stack.enter_context(Connection(self._settings.cluster))
        return Remote(connection, partial(make, self._settings.processes), once)
