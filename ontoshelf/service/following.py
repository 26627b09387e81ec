"""Follows the builds: a new snapshot is opened beside the old, which answers until it is ready."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ontoshelf.service.pinned import Pinned
from ontoshelf.workspace import Workspace

GLANCE = 1.0  # seconds between looks for a new snapshot
PATIENCE = 10.0  # seconds; a service that is kept busy takes far longer to open one


class Follower:
    def __init__(self, live: Workspace) -> None:
        self._live = live
        self._served = Pinned(live)
        self._users = Counter([self._served])  # being served counts as one use
        self._counting = threading.Lock()
        self._opening = threading.Lock()
        self._waiting = threading.Lock()

    def borrow(self) -> Pinned:
        """The workspace being served. It stays open until `give_back`."""
        with self._counting:
            self._users[self._served] += 1
            return self._served

    def give_back(self, borrowed: Pinned) -> None:
        with self._counting:
            self._users[borrowed] -= 1
            if self._users[borrowed]:
                return
            del self._users[borrowed]
        borrowed.release()

    def catch_up(self) -> None:
        """Returns once the latest snapshot is being served."""
        if not self._is_behind():
            return
        with self._opening:
            if not self._is_behind():
                return
            new = Pinned(self._live)
            with _logging_failure():
                new.warm_all()
            with self._counting:
                old, self._served = self._served, new
                self._users[new] += 1
        self.give_back(old)

    def catch_up_if_first(self) -> None:
        """One request waits, so that a lone client finds what it has built. Others go on."""
        if self._is_behind() and self._waiting.acquire(blocking=False):
            try:
                opener = threading.Thread(target=self.catch_up, daemon=True)
                opener.start()
                opener.join(PATIENCE)
            finally:
                self._waiting.release()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Opens each snapshot without waiting for a request to ask for it."""
        with _logging_failure():
            self._served.warm_search()
        stopped = threading.Event()
        threading.Thread(target=self._watch, args=[stopped], daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _watch(self, stopped: threading.Event) -> None:
        while not stopped.wait(GLANCE):
            with _logging_failure():
                self.catch_up()

    def _is_behind(self) -> bool:
        return self._served.snapshot != self._live.snapshots.latest()


@contextmanager
def _logging_failure() -> Iterator[None]:
    """The requests that need a broken part will fail too. The rest, such as a build, can go on."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("A search or a page could not be prepared")
