"""Keeps what is slow to work out for every offer: in the record, and in memory."""

import json
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from ontoshelf.catalog import changes
from ontoshelf.catalog.changes import Changes
from ontoshelf.db.database import Database

T = TypeVar("T")
Rows = list[list[Any]]  # as JSON holds them. Each begins with an offer's id
# Given the changes, or None to start afresh: which other offers it redid, and the new rows.
Work = Callable[[Changes | None], tuple[Container[int], Rows]]


def rows(db: Database, name: str, basis: str, work: Work) -> Rows:
    """The rows saved under `name`, brought up to date. A new `basis` starts them afresh.

    This never waits for a writer: rows that cannot be saved now are worked out again next time.
    """
    sql = "SELECT position, rows FROM derived WHERE name = ? AND basis = ?"
    with _at_one_moment(db):
        latest = changes.latest(db)
        position, saved = db.execute(sql, (name, basis)).fetchone() or (None, "[]")
        found: Rows = json.loads(saved)
        if position == latest:
            return found
        changed = None if position is None else changes.since(db, position)
        redone, new = work(changed)
    if changed:
        new += [row for row in found if row[0] not in redone and row[0] not in changed.books]
    new.sort(key=lambda row: row[0])
    with db.if_possible():
        db.execute(
            "REPLACE INTO derived VALUES (?, ?, ?, ?)", (name, basis, latest, json.dumps(new))
        )
    return new


@contextmanager
def _at_one_moment(db: Database) -> Iterator[None]:
    """Reads the record as it stood when the block began, whatever others write meanwhile."""
    if db.connection.in_transaction:
        yield
        return
    db.execute("BEGIN")
    with db.connection:
        yield


class Remembered(Generic[T]):
    """One value for all threads: the same object, until its revision changes."""

    def __init__(self, revision: Callable[[], object], make: Callable[[], T]) -> None:
        self._revision, self._make = revision, make
        self._known: tuple[object, T] | None = None
        self._lock = threading.Lock()

    def __call__(self) -> T:
        with self._lock:
            revision = self._revision()
            if self._known is None or self._known[0] != revision:
                self._known = revision, self._make()
            return self._known[1]
