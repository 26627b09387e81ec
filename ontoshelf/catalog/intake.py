"""Writes a batch's entries as records."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from ontoshelf.batching import batches
from ontoshelf.catalog import store
from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.duplicates import titles
from ontoshelf.catalog.readers.entry import Entry, Layout
from ontoshelf.db.database import Database

_LITERALS = {None: "NULL", "": "''", 0: "0", 1: "1"}


class Intake:
    def __init__(self, db: Database, batch: int, kind: Kind) -> None:
        self._db, self._batch, self._kind = db, batch, kind
        self._layouts: dict[int, tuple[Layout, int]] = {}  # by id(), which is faster than a hash
        self._seen: dict[int, int] = {}

    def write(self, entries: Iterable[Entry]) -> int:
        """Returns how many. A page at a time, for one kind of work on many books is quicker."""
        return sum(self._insert(self._columns(page)) for page in batches(entries, store.PAGE))

    def _columns(self, page: list[Entry]) -> dict[str, Any]:
        books = [entry.book for entry in page]
        names = list(map(titles.keys, books))
        is_kept = self._kind is not Kind.HOLDINGS
        return store.columns(books) | {
            "batch": [self._batch] * len(page),
            "layout": [self._layout(entry.layout) for entry in page],
            "identity": list(map(self._identify, page, names)),
            "keys": list(map(_keys, books, names)),
            "original": [store.joined(entry.original) if is_kept else None for entry in page],
        }

    def _insert(self, columns: dict[str, Any]) -> int:
        """A list leaves most fields empty, and binding those would be half of SQLite's time."""
        marks = [
            _LITERALS.get(column[0], "?") if column.count(column[0]) == len(column) else "?"
            for column in columns.values()
        ]
        bound = (each for each, mark in zip(columns.values(), marks, strict=True) if mark == "?")
        sql = f"INSERT INTO records ({', '.join(columns)}) VALUES ({', '.join(marks)})"
        return self._db.executemany(sql, zip(*bound, strict=True)).rowcount

    def _layout(self, layout: Layout) -> int:
        if id(layout) not in self._layouts:
            sql = "INSERT INTO layouts (batch, format, headings) VALUES (?, ?, ?)"
            added = self._db.execute(sql, (self._batch, layout.format, json.dumps(layout.headings)))
            self._layouts[id(layout)] = layout, added.lastrowid or 0
        return self._layouts[id(layout)][1]

    def _identify(self, entry: Entry, names: tuple[str, str]) -> int:
        """A row that repeats another is still a book of its own, unless rows are copies."""
        identity = _identity(self._kind, entry.book, names[1], entry.is_copy)
        if entry.is_copy:
            return identity
        self._seen[identity] = repeats = self._seen.get(identity, 0) + 1
        return identity + repeats


def _keys(book: Book, names: tuple[str, str]) -> str:
    main, whole = names
    return " ".join((main, whole if whole != main else "", book.isbn, *book.other_isbns))


def _identity(kind: Kind, book: Book, title: str, is_copy: bool) -> int:
    """What makes a row the same book in a later file.

    An id is not enough, for lists number their rows from 1; nor is an ISBN, which volumes share.
    """
    owner = "" if kind is Kind.HOLDINGS else book.vendor
    if book.source_id and not is_copy:
        marks = [book.source_id, book.isbn or title]
    elif book.isbn:
        marks = [book.isbn, title]
    else:
        marks = [book.full_title, book.author, book.publisher, book.edition, str(book.year)]
    digest = hashlib.blake2b("\n".join((kind, owner, *marks)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 2  # leaves room in SQLite's 63 bits to count repeats
