"""Lets one crawl run at a time, or two from cron would fetch every page twice."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ontoshelf.errors import NotReadyError


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """SQLite's lock works on every system, and is let go when its process dies."""
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise NotReadyError(refusal) from None
        yield
