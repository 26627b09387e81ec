"""Books as rows of the record."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from operator import attrgetter
from typing import Any

from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.readers.entry import Entry, Layout
from ontoshelf.db.database import Database

_PLAIN = (
    *("title", "source_id", "subtitle", "volume", "volume_title", "series", "author"),
    *("translator", "edition", "isbn", "bad_isbn", "publisher", "year", "month", "language"),
    *("summary", "audience", "binding", "pages", "height", "volumes", "vendor", "order_number"),
    *("currency", "copies", "fund", "location"),
)
COLUMNS = (*_PLAIN, "other_isbns", "classes", "subjects", "price", "discount", "cancelled")
_SELECT = f"""
    SELECT {", ".join(f"r.{name}" for name in COLUMNS)}, b.cancelled, b.id, b.kind
    FROM books b JOIN records r ON r.id = b.record
"""
_AMONG = "b.id IN (SELECT value FROM json_each(?))"
_KINDS = {kind.value: kind for kind in Kind}
_plain_values = attrgetter(*_PLAIN)
PAGE = 5000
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
    isbns, classes, subjects, price, discount, in_file, by_hand, key, kind = row[len(_PLAIN) :]
    return Book(
        **dict(zip(_PLAIN, row, strict=False)),
        id=key,
        kind=_KINDS[kind],
        other_isbns=_lines(isbns),
        classes=_lines(classes),
        subjects=_lines(subjects),
        price=None if price is None else Decimal(price),
        discount=None if discount is None else Decimal(discount),
        cancelled=bool(in_file or by_hand),
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()


def joined(original: list[str]) -> str:
    text = SEPARATOR.join(original)
    if text.count(SEPARATOR) < len(original):
        return text
    return SEPARATOR.join(cell.replace(SEPARATOR, " ") for cell in original)


def stream(db: Database, kind: Kind) -> Iterator[Book]:
    """A page at a time, so that no cursor stays open while the caller writes."""
    sql = f"{_SELECT} WHERE b.kind = ? AND b.id > ? ORDER BY b.id LIMIT {PAGE}"
    last = 0
    while books := [_from_row(row) for row in db.execute(sql, (kind, last))]:
        yield from books
        last = books[-1].id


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
    sql = "SELECT b.id, r.layout, r.original FROM books b JOIN records r ON r.id = b.record"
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
