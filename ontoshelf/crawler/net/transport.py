"""Connections for requests that go only where the guard permits, and that can be cut."""

import contextlib
import socket
import weakref
from typing import Any

import requests.adapters
import urllib3

from ontoshelf.crawler.document import SkippedError
from ontoshelf.crawler.net.guard import Guard

PRIVATE = "a private address that was not named"


class Transport(requests.adapters.HTTPAdapter):
    """One request at a time. Without a Session, it reads no proxy or .netrc and keeps no cookie."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self.was_cut = False
        self._guard = guard
        self._sockets: list[weakref.ref[socket.socket]] = []
        self.poolmanager.pool_classes_by_scheme = {
            "http": self._guarded(urllib3.HTTPConnectionPool),
            "https": self._guarded(urllib3.HTTPSConnectionPool),
        }

    def cut(self) -> None:
        """Ends the request under way. A socket's timeout never would, while bytes trickle in."""
        self.was_cut = True
        for reference in self._sockets:
            if connection := reference():
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def _dial(self, host: str, port: int, seconds: float) -> socket.socket:
        addresses = self._guard.permitted(host, port)
        if not addresses:
            raise SkippedError(PRIVATE)
        for address in addresses[:-1]:
            with contextlib.suppress(OSError):
                return socket.create_connection((address, port), seconds)
            if self.was_cut:
                raise TimeoutError
        return socket.create_connection((addresses[-1], port), seconds)

    def _watch(self, connection: socket.socket) -> None:
        self._sockets = [*(each for each in self._sockets if each()), weakref.ref(connection)]
        if self.was_cut:
            raise TimeoutError

    def _guarded(self, pool: Any) -> Any:
        transport = self

        class Connection(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                return transport._dial(self.host, self.port, self.timeout)

            def connect(self) -> None:
                super().connect()
                transport._watch(self.sock)

        return type(pool.__name__, (pool,), {"ConnectionCls": Connection})
