"""Lets so many queries run at once, and the others wait in the order they came."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ontoshelf.kg.sparql.messages import BusyError


class Turns:
    def __init__(self, running: int, waiting: int) -> None:
        self._running = running
        self._most = running + waiting
        self._line: list[object] = []  # those at its head are running
        self._moved = threading.Condition()

    @contextmanager
    def taking(self) -> Iterator[None]:
        with self._moved:
            if len(self._line) >= self._most:
                raise BusyError("Too many queries are running. Try again in a moment.")
            self._line.append(ticket := object())
        try:
            with self._moved:
                self._moved.wait_for(lambda: self._line.index(ticket) < self._running)
            yield
        finally:
            with self._moved:
                self._line.remove(ticket)
                self._moved.notify_all()
