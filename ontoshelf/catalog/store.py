"""Books as rows of the record."""

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from operator import attrgetter
from typing import Any

from ontoshelf.catalog.book import Book, Kind, Unfrozen, frozen
from ontoshelf.catalog.readers.entry import Entry, Layout
from ontoshelf.db.database import Database
from ontoshelf.errors import InputError

_PLAIN = (
    *("title", "source_id", "subtitle", "volume", "volume_title", "series", "author"),
    *("translator", "edition", "isbn", "bad_isbn", "publisher", "year", "month", "language"),
    *("summary", "audience", "binding", "pages", "height", "volumes", "vendor", "order_number"),
    *("currency", "copies", "fund", "location"),
)
COLUMNS = (*_PLAIN, "other_isbns", "classes", "subjects", "price", "discount", "cancelled")
_SOURCES = {field.name: f"r.{field.name}" for field in dataclasses.fields(Book)} | {
    "id": "b.id",
    "kind": "b.kind",
    "cancelled": "r.cancelled OR b.cancelled",
}
_BOOKS = "books b JOIN records r ON r.id = b.record"
_SELECT = f"SELECT {', '.join(_SOURCES.values())} FROM {_BOOKS}"
_AMONG = "b.id IN (SELECT value FROM json_each(?))"
_KINDS = {kind.value: kind for kind in Kind}
_plain_values = attrgetter(*_PLAIN)
PAGE = 500  # so few that the books die young, and spare the garbage collector
SEPARATOR = "\x1e"  # ends a field in MARC, so no field holds one


def to_row(book: Book) -> tuple[Any, ...]:
    """The values of `COLUMNS`."""
    return (
        *_plain_values(book),
        "\n".join(book.other_isbns),
        "\n".join(book.classes),
        "\n".join(book.subjects),
        None if book.price is None else str(book.price),
        None if book.discount is None else str(book.discount),
        int(book.cancelled),
    )


def _from_row(row: Sequence[Any]) -> Book:
    book = Unfrozen(*row)
    book.kind, book.cancelled = _KINDS[book.kind], bool(book.cancelled)
    book.other_isbns = _lines(book.other_isbns)
    book.classes, book.subjects = _lines(book.classes), _lines(book.subjects)
    book.price, book.discount = _exact(book.price), _exact(book.discount)
    return frozen(book)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def _exact(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


_READERS: dict[str, Callable[[Any], Any]] = {
    "kind": Kind,
    "cancelled": bool,
    **dict.fromkeys(("other_isbns", "classes", "subjects"), _lines),
    **dict.fromkeys(("price", "discount"), _exact),
}


def joined(original: list[str]) -> str:
    text = SEPARATOR.join(original)
    if text.count(SEPARATOR) < len(original):
        return text
    return SEPARATOR.join(cell.replace(SEPARATOR, " ") for cell in original)


def stream(db: Database, kind: Kind) -> Iterator[Book]:
    for page in _pages(db, kind, list(_SOURCES)):
        yield from map(_from_row, page)


def fields(db: Database, kind: Kind, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """As `stream`, with these fields in place of each book."""
    if unknown := [name for name in names if name not in _SOURCES]:
        raise InputError(f"A book has no field {unknown[0]}. They are {', '.join(_SOURCES)}.")
    for page in _pages(db, kind, [*names, "id"]):
        columns = zip(names, zip(*page, strict=True), strict=False)
        read = (map(_READERS[name], each) if name in _READERS else each for name, each in columns)
        yield from zip(*read, strict=True)


def _pages(db: Database, kind: Kind, names: list[str]) -> Iterator[list[Any]]:
    """A page at a time, so that no cursor stays open while the caller writes."""
    sql = f"""SELECT {", ".join(_SOURCES[name] for name in names)} FROM {_BOOKS}
        WHERE b.kind = ? AND b.id > ? ORDER BY b.id LIMIT {PAGE}"""
    last = 0
    while page := db.execute(sql, (kind, last)).fetchall():
        yield page
        last = page[-1][names.index("id")]


def get(db: Database, ids: Iterable[int]) -> dict[int, Book]:
    rows = db.execute(f"{_SELECT} WHERE {_AMONG}", (id_list(ids),))
    return {book.id: book for book in map(_from_row, rows)}


def entries(db: Database, ids: Iterable[int]) -> dict[int, Entry]:
    """Offers or orders, with the fields that their files gave them."""
    books = get(db, ids)
    layouts = {
        key: Layout(format_, tuple(json.loads(headings)))
        for key, format_, headings in db.execute("SELECT id, format, headings FROM layouts")
    }
    sql = f"SELECT b.id, r.layout, r.original FROM {_BOOKS}"
    return {
        key: Entry(books[key], layouts[layout], original.split(SEPARATOR) if original else [])
        for key, layout, original in db.execute(f"{sql} WHERE {_AMONG}", (id_list(books),))
    }


def with_keys(db: Database, keys: Iterable[str]) -> list[int]:
    wanted, rows = set(keys), db.execute("SELECT id, keys FROM books")
    return [book for book, own in rows if not wanted.isdisjoint(own.split())]


def id_list(ids: Iterable[int]) -> str:
    """One parameter for `json_each`, however many ids there are."""
    return json.dumps([int(key) for key in ids])
