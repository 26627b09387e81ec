"""The connection to the workspace's record."""

import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ontoshelf.db import migrations
from ontoshelf.errors import InputError

Parameters = Sequence[Any] | Mapping[str, Any]
WAIT_FOR_WRITER = 120  # seconds


class Database:
    """One SQLite file in WAL mode, with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        try:
            version = self.value("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path} does not open: {error}. Restore it from a backup.") from None
        if version != migrations.VERSION:
            with self.transaction():
                migrations.upgrade(self.connection)

    @property
    def connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=WAIT_FOR_WRITER, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.connection = connection
        found: sqlite3.Connection = self._local.connection
        return found

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def executemany(self, sql: str, rows: Iterable[Parameters]) -> sqlite3.Cursor:
        return self.connection.executemany(sql, rows)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return None if row is None else row[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Writes all of the block or none. An inner block joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def touch(self, name: str) -> None:
        """Marks a body of data, such as "pages", as changed, for whatever is derived from it."""
        # Random, not counted: a restored backup must not match a snapshot of later data.
        self.execute("REPLACE INTO revisions VALUES (?, ?)", (name, uuid.uuid4().hex))

    def revision(self, *names: str) -> str:
        """A token that changes whenever one of `names` is touched."""
        sql = "SELECT token FROM revisions WHERE name = ?"
        return "/".join(self.value(sql, (name,)) or "" for name in names)

    def copy_to(self, path: Path) -> None:
        """The record as it stands at one moment, while others go on reading and writing."""
        self.execute("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        """Closes this thread's connection. Others close as their threads end."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()
