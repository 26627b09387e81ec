"""Takes back an order sheet that people have edited."""

import dataclasses
from pathlib import Path

from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.catalog.duplicates.compare import Citation, Relation, relate
from ontoshelf.catalog.readers import formats
from ontoshelf.catalog.readers.entry import Entry, Reading
from ontoshelf.errors import InputError

_EDITABLE = ("copies", "price", "currency", "discount", "fund", "location")


def read(path: Path, catalog: Catalog) -> list[Entry]:
    """The rows that have copies, each joined to its offer. Any other row is a book of its own."""
    reading = Reading(path, Kind.ORDERS)
    rows = list(formats.read(reading))
    if faults := [problem for problem in reading.problems if problem.field not in ("isbn", "year")]:
        raise InputError(f"{path.name}, {str(faults[0]).rstrip('.')}. Nothing was ordered.")
    if any(row.book.copies is None for row in rows):
        raise InputError(f"{path.name} has no column 订数 (Copies). Add one, and fill it in.")
    by_isbn: dict[str, list[Book]] = {row.book.isbn: [] for row in rows if row.book.isbn}
    by_id = {}
    for offer in catalog.books(Kind.OFFERS):
        by_id[str(offer.id)] = offer
        by_isbn.get(offer.isbn, []).append(offer)
    found = [_offer(row.book, by_id, by_isbn) for row in rows]
    offers = catalog.entries(filter(None, found))
    return [
        _edited(offers[key], row.book) if key else row for key, row in zip(found, rows, strict=True)
    ]


def _offer(row: Book, by_id: dict[str, Book], by_isbn: dict[str, list[Book]]) -> int | None:
    """The id alone is not trusted: the sheet may be another workspace's, or sorted in part."""
    named = by_id.get(row.source_id)
    if named and named.full_title == row.full_title and row.isbn in ("", named.isbn):
        return named.id
    cited = Citation.of(row)
    same = [o for o in by_isbn.get(row.isbn, ()) if relate(cited, Citation.of(o)) is Relation.SAME]
    return max(same, key=lambda offer: offer.vendor == row.vendor).id if same else None


def _edited(offer: Entry, row: Book) -> Entry:
    changes = {name: value for name in (*_EDITABLE, "vendor") if (value := getattr(row, name))}
    return dataclasses.replace(offer, book=dataclasses.replace(offer.book, **changes))
