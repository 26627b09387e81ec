"""Reaches a Dask scheduler, and says in one line why its cluster cannot be used."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, Self

import distributed

from ontoshelf.errors import InputError, NotReadyError
from ontoshelf.program import fingerprint

CONNECT_SECONDS = 10
PATIENCE = 30  # seconds without a worker; long enough for one to be restarted


class Connection:
    def __init__(self, address: str) -> None:
        self._address = address
        self._deserted_at: float | None = None

    def __enter__(self) -> Self:
        try:
            with self.explaining():
                self.client: Any = distributed.Client(
                    self._address, timeout=CONNECT_SECONDS, set_as_default=False
                )
        except (ValueError, TypeError) as error:  # TypeError is for tls:// without certificates
            raise InputError(
                f"Dask cannot use the address {self._address}: {str(error).splitlines()[0]}"
                " Correct cluster under [workers] in ontoshelf.toml."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """For every exchange with the scheduler."""
        try:
            yield
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            raise NotReadyError(
                f"The Dask scheduler at {self._address} cannot be reached."
                " Start it, or remove cluster under [workers] in ontoshelf.toml."
            ) from None

    def count_threads(self) -> int:
        """Of all the workers. Raises when there have been none for too long."""
        threads = int(sum(self.client.nthreads().values()))
        now = time.monotonic()
        since = self._deserted_at = None if threads else self._deserted_at or now
        if since and now - since > PATIENCE:
            raise NotReadyError(
                f"The Dask scheduler at {self._address} has no workers."
                f" Start some with `dask worker {self._address}`."
            )
        return threads

    def check_programs(self) -> None:
        """Another version could segment or score differently, and nothing would show it."""
        try:
            found = self.client.run_on_scheduler(fingerprint)
        except (ImportError, AttributeError) as error:
            found = error
        _check_program(f"scheduler at {self._address}", found)
        for worker, found in self.client.run(fingerprint, on_error="return").items():
            if not isinstance(found, OSError):  # one that has just gone will run nothing
                _check_program(f"worker at {worker}", found)


def _check_program(who: str, found: object) -> None:
    if found != fingerprint():
        missing = "No module named 'ontoshelf'" in str(found)
        raise NotReadyError(
            f"The Dask {who} has {'no' if missing else 'another version of'} ontoshelf."
            " Install there the version that runs here, and restart it."
        )
