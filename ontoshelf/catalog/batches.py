"""Batches: each import is one, added whole or not at all, and removing it undoes it."""

import datetime
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ontoshelf.catalog import store
from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.duplicates import titles
from ontoshelf.catalog.readers.entry import Entry, Layout
from ontoshelf.clock import now
from ontoshelf.db.database import Database
from ontoshelf.errors import NotFoundError

CACHE = 64_000  # KiB, so that the index of identities is not written over and over
_INSERT = f"""
    INSERT INTO records (batch, layout, identity, keys, original, {", ".join(store.COLUMNS)})
    VALUES ({", ".join("?" * (5 + len(store.COLUMNS)))})
"""
_CHANGED = " OR ".join(f"old.{name} IS NOT new.{name}" for name in store.COLUMNS)
# A cancelled book that a new file orders, on a line with no id to show that it is the old one.
_REORDERED = "books.cancelled AND :is_new AND new.source_id = new.order_number"
_LATEST = "id IN (SELECT max(id) FROM records WHERE batch = :batch GROUP BY identity)"

Tally = tuple[int, tuple[str, ...]]  # a batch's number of books, and its vendors


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    kind: Kind
    name: str
    created: str
    books: int
    vendors: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Change:
    batch: int | None  # None when there was nothing to keep
    rows: int
    added: int
    updated: int


class Batches:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._tallies: dict[tuple[int, int], Tally] = {}  # by batch and number of records

    def all(self, kind: Kind | None = None) -> list[Batch]:
        sql = "SELECT id, kind, name, created FROM batches WHERE kind = coalesce(?, kind)"
        return [
            Batch(key, Kind(of), name, created, *self._tally(key))
            for key, of, name, created in self._db.execute(f"{sql} ORDER BY id", (kind,)).fetchall()
        ]

    def last_imported(self, kind: Kind) -> datetime.date | None:
        created = self._db.value("SELECT max(created) FROM batches WHERE kind = ?", (kind,))
        return datetime.date.fromisoformat(created[:10]) if created else None

    def book_ids(self, batch: int) -> list[int]:
        sql = "SELECT DISTINCT b.id FROM records r JOIN books b USING (identity) WHERE batch = ?"
        return sorted(key for (key,) in self._db.execute(sql, (batch,)))

    def with_digest(self, *beginnings: str) -> dict[int, str]:
        """The ids and names of the batches whose digests begin in one of these ways."""
        rows = self._db.execute("SELECT id, name, digest FROM batches ORDER BY id")
        return {key: name for key, name, digest in rows if digest.startswith(beginnings)}

    def add(self, kind: Kind, name: str, digest: str, entries: Iterable[Entry]) -> Change:
        """The same file again, if it changes no book, makes no second batch."""
        db = self._db
        with db.transaction():
            earlier = db.value("SELECT max(id) FROM batches WHERE digest = ?", (digest,))
            sql = "INSERT INTO batches (kind, name, digest, created) VALUES (?, ?, ?, ?)"
            db.execute(f"PRAGMA cache_size = -{CACHE}")
            db.execute("SAVEPOINT batch")
            batch = db.execute(sql, (kind, name, digest, now())).lastrowid or 0
            rows = db.executemany(_INSERT, self._rows(batch, kind, entries)).rowcount
            added, updated = self._publish(batch, kind, is_new=not earlier)
            if added or updated:
                db.touch(kind)
            elif earlier or not rows:
                db.execute("ROLLBACK TO batch")
                return Change(earlier, rows, 0, 0)
            return Change(batch, rows, added, updated)

    def keep_only(self, kind: Kind, batches: Iterable[int]) -> int:
        """Retires the kind's other batches; of offers, only what the same vendors sent."""
        kept = "SELECT value FROM json_each(:kept)"
        with self._db.transaction():
            self._db.execute(
                f"""DELETE FROM records
                WHERE batch IN (SELECT id FROM batches WHERE kind = :kind AND id NOT IN ({kept}))
                AND (:kind != 'offers'
                    OR vendor IN (SELECT vendor FROM records WHERE batch IN ({kept})))""",
                {"kind": kind, "kept": store.id_list(batches)},
            )
            if removed := self._forget(kind):
                self._db.touch(kind)
            return removed

    def remove(self, batch: int) -> int:
        """Returns how many books went. One that another batch lists stays, as that lists it."""
        db = self._db
        with db.transaction():
            kind = db.value("SELECT kind FROM batches WHERE id = ?", (batch,))
            if kind is None:
                raise NotFoundError(f"There is no batch {batch}. See `ontoshelf batches list`.")
            db.execute("DELETE FROM records WHERE batch = ?", (batch,))
            removed = self._forget(Kind(kind))
            db.touch(kind)
            return removed

    def _tally(self, batch: int) -> Tally:
        """Remembered, for it reads every record. A batch changes only by losing records."""
        size = self._db.value("SELECT count(*) FROM records WHERE batch = ?", (batch,))
        if known := self._tallies.get((batch, size)):
            return known
        sql = """SELECT count(DISTINCT identity),
            json_group_array(DISTINCT vendor) FILTER (WHERE vendor != '')
            FROM records WHERE batch = ?"""
        books, vendors = self._db.execute(sql, (batch,)).fetchone()
        tally = self._tallies[batch, size] = books, tuple(sorted(json.loads(vendors)))
        return tally

    def _rows(self, batch: int, kind: Kind, entries: Iterable[Entry]) -> Iterator[tuple[Any, ...]]:
        layouts: dict[int, tuple[Layout, int]] = {}  # by id(), which is faster than a hash
        seen: dict[int, int] = {}
        for entry in entries:
            book = entry.book
            if id(entry.layout) not in layouts:
                layouts[id(entry.layout)] = entry.layout, self._add_layout(batch, entry.layout)
            main, whole = titles.keys(book)
            identity = _identity(kind, book, whole, entry.is_copy)
            if not entry.is_copy:  # a row that repeats another is still a row of its own
                seen[identity] = repeats = seen.get(identity, 0) + 1
                identity += repeats
            keys = " ".join((main, whole if whole != main else "", book.isbn, *book.other_isbns))
            original = None if kind is Kind.HOLDINGS else store.joined(entry.original)
            yield batch, layouts[id(entry.layout)][1], identity, keys, original, *store.to_row(book)

    def _add_layout(self, batch: int, layout: Layout) -> int:
        sql = "INSERT INTO layouts (batch, format, headings) VALUES (?, ?, ?)"
        cursor = self._db.execute(sql, (batch, layout.format, json.dumps(layout.headings)))
        return cursor.lastrowid or 0

    def _publish(self, batch: int, kind: Kind, is_new: bool) -> tuple[int, int]:
        """Makes the batch's records the books' latest. Returns how many are new, and changed."""
        db, names = self._db, {"batch": batch, "kind": kind, "is_new": is_new}
        before = db.value("SELECT count(*) FROM books WHERE kind = :kind", names)
        updated = before and db.value(
            f"""SELECT count(*) FROM records new JOIN books USING (identity)
            JOIN records old ON old.id = books.record
            WHERE new.{_LATEST} AND ({_CHANGED} OR {_REORDERED})""",
            names,
        )
        if kind is Kind.ORDERS:
            db.execute(
                f"""UPDATE books SET cancelled = 0 FROM records new
                WHERE new.batch = :batch AND new.identity = books.identity AND {_REORDERED}""",
                names,
            )
        db.execute(
            """INSERT INTO books (kind, identity, record, keys)
            SELECT :kind, identity, id, keys FROM records WHERE batch = :batch ORDER BY id
            ON CONFLICT (identity) DO UPDATE SET record = excluded.record, keys = excluded.keys""",
            names,
        )
        return db.value("SELECT count(*) FROM books WHERE kind = :kind", names) - before, updated

    def _forget(self, kind: Kind) -> int:
        """After records are deleted, each book falls back on its latest one, or goes."""
        db = self._db
        orphan = "books.kind = :kind AND books.record NOT IN (SELECT id FROM records)"
        db.execute(
            f"""UPDATE books SET record = latest.id, keys = latest.keys
            FROM (SELECT identity, max(id) AS id, keys FROM records
                WHERE batch IN (SELECT id FROM batches WHERE kind = :kind) GROUP BY identity) latest
            WHERE latest.identity = books.identity AND {orphan}""",
            {"kind": kind},
        )
        db.execute("DELETE FROM batches WHERE id NOT IN (SELECT batch FROM records)")
        return db.execute(f"DELETE FROM books WHERE {orphan}", {"kind": kind}).rowcount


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
