"""Follows the builds: a new snapshot is opened beside the old, which answers until it is ready."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ontoshelf.service.pinned import Pinned
from ontoshelf.workspace import Workspace

GLANCE = 1.0  # seconds between looks for a new snapshot


class Follower:
    def __init__(self, live: Workspace) -> None:
        self._live = live
        self._served = Pinned(live)
        self._users: Counter[Pinned] = Counter()
        self._counting = threading.Lock()
        self._opening = threading.Lock()
        self._waiting = threading.Lock()  # held by the one reader that waits for a switch

    def borrow(self, *, must_be_latest: bool = False) -> Pinned:
        """The workspace for one request, which must `give_back` it.

        One reader waits for a new snapshot, so that a lone client finds what it has just built.
        """
        if self._is_behind():
            if must_be_latest:
                self._switch()
            elif self._waiting.acquire(blocking=False):
                try:
                    self._switch()
                finally:
                    self._waiting.release()
        with self._counting:
            self._users[self._served] += 1
            return self._served

    def give_back(self, borrowed: Pinned) -> None:
        with self._counting:
            self._users[borrowed] -= 1
            if self._users[borrowed] or borrowed is self._served:
                return
            del self._users[borrowed]
        borrowed.release()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Switches without waiting for a request, or an idle service would keep deleted files."""
        stopped = threading.Event()
        _warm(self._served)

        def watch() -> None:
            while not stopped.wait(GLANCE):
                self._switch()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _is_behind(self) -> bool:
        latest = self._live.snapshots.latest()
        with self._counting:
            return latest != self._served.snapshots.latest()

    def _switch(self) -> None:
        with self._opening:
            if not self._is_behind():
                return
            _warm(new := Pinned(self._live))
            with self._counting:
                old, self._served = self._served, new
                self._users[old] += 1  # so that its last user frees it, even if that is this one
        self.give_back(old)


def _warm(pinned: Pinned) -> None:
    try:
        if pinned.snapshots.latest():
            pinned.recommender.warm()
    except Exception:  # the requests that need the broken part will say why; the rest can go on
        logging.getLogger(__name__).exception("The snapshot did not open")
