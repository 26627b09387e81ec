"""Stands in for the residents on a cluster's workers."""

import pickle
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, Generic, TypeVar

import distributed

from ontoshelf.errors import LimitError, NotReadyError
from ontoshelf.workers.cluster.connection import Connection
from ontoshelf.workers.cluster.plugins import Lease, Lodging, answer, answer_once
from ontoshelf.workers.pool import LostError, Resident

T = TypeVar("T")
R = TypeVar("R")

POLL_SECONDS = 0.5
DOWNLOAD_SECONDS = 60
MOST_IN_FLIGHT = 256


class Remote(Generic[T, R]):
    def __init__(
        self, connection: Connection, make: Callable[[], Resident[T, R]], once: bool
    ) -> None:
        self._connection = connection
        self._client = client = connection.client
        self._once = once
        self._closed = False
        with connection.explaining():
            connection.check_scheduler()
            while not (threads := connection.count_threads()):
                time.sleep(POLL_SECONDS)
            connection.check_workers()
            client.register_plugin(Lease(client.id), name=client.id)
            self._lodge(Lodging(make))
        # One item travels while another is worked on. Those sent once take up no thread.
        self.size = MOST_IN_FLIGHT if once else min(2 * threads, MOST_IN_FLIGHT)

    def __call__(self, item: T) -> R:
        with self._connection.explaining():
            reply = self._reply(self._submit(pickle.dumps(item, pickle.HIGHEST_PROTOCOL)))
        if reply is None:
            raise LostError
        result: R
        result, error = pickle.loads(reply)
        if error:
            raise error
        return result

    def close(self) -> None:
        self._closed = True

    def _lodge(self, lodging: Lodging) -> None:
        try:
            self._client.register_plugin(lodging, name=self._client.id)
        except OSError:  # a worker died just then
            self._client.register_plugin(lodging, name=self._client.id)

    def _submit(self, item: bytes) -> Any:
        key = f"ontoshelf-{uuid.uuid4().hex}"
        if not self._once:
            return self._client.submit(answer, self._client.id, item, key=key)
        ticket = distributed.Event(f"ticket-{key}", self._client)
        ticket.set()
        return self._client.submit(answer_once, self._client.id, item, ticket.name, key=key)

    def _reply(self, future: Any) -> Any:
        """None if it was lost."""
        try:
            return self._wait(future)
        except (NotReadyError, CancelledError):
            raise
        except Exception as error:  # Dask's own, since a task's errors travel in its reply
            self._connection.check_workers()  # one may have joined since they were checked
            if not isinstance(error, distributed.KilledWorker):
                raise
        if self._once:
            return None
        raise LimitError(
            "Dask workers keep dying over one batch, perhaps for lack of memory."
            " See their logs, and raise their --memory-limit."
        )

    def _wait(self, future: Any) -> Any:
        """Dask itself would wait for ever when the last worker has gone."""
        while not self._closed:
            with suppress(TimeoutError):
                return future.result(DOWNLOAD_SECONDS if future.done() else POLL_SECONDS)
            self._connection.count_threads()
        raise CancelledError
