"""Finds the few records that each offer has to be compared with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ontoshelf.catalog import store
from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.duplicates import titles
from ontoshelf.catalog.duplicates.compare import Citation
from ontoshelf.db.database import Database

CROWD = 50  # above this many books of one title, such as 高等数学, the author narrows them
MOST = 500  # compared under any one key, so that no list takes quadratic time


def keys(book: Book) -> list[str]:
    """Its titles and ISBNs: two books are compared if they share one."""
    return [key for key in (*titles.keys(book), book.isbn, *book.other_isbns) if key]


class Shelf:
    """Some books, in which to look up others that are not stored."""

    def __init__(self, books: Iterable[Book]) -> None:
        self._under: defaultdict[str, list[Citation]] = defaultdict(list)
        for book in books:
            self.add(book)

    def add(self, book: Book) -> None:
        cited = Citation.of(book)
        for key in keys(book):
            self._under[key].append(cited)

    def near(self, book: Book) -> list[Citation]:
        return list({id(c): c for key in keys(book) for c in self._under.get(key, ())}.values())


class Candidates:
    """The offers that share an ISBN or a title with another book, and those books."""

    def __init__(self, db: Database) -> None:
        self._keys = _shared_keys(db)
        books = store.get(db, self._keys)
        self._cited = {key: Citation.of(book) for key, book in books.items() if not book.cancelled}
        self._under: defaultdict[str, list[Citation]] = defaultdict(list)
        for key in sorted(self._cited, key=lambda key: (books[key].kind is Kind.OFFERS, key)):
            for shared in self._keys[key]:
                self._under[shared].append(self._cited[key])
        self._by_author: dict[str, defaultdict[str, list[Citation]]] = {}

    def __iter__(self) -> Iterator[tuple[Citation, list[Citation]]]:
        """Each such offer in id order, with the books to compare it with."""
        for key, offer in sorted(self._cited.items()):
            if offer.book.kind is Kind.OFFERS:
                near = {c.book.id: c for each in self._keys[key] for c in self._near(offer, each)}
                yield offer, [near[other] for other in sorted(near) if other != key]

    def _near(self, offer: Citation, key: str) -> list[Citation]:
        crowd = self._under[key]
        if len(crowd) <= CROWD or not offer.authors or key in offer.isbns:
            return crowd[:MOST]
        if key not in self._by_author:
            self._by_author[key] = defaultdict(list)
            for member in crowd:
                for ending in _endings(member):
                    self._by_author[key][ending].append(member)
        return [c for ending in {"", *_endings(offer)} for c in self._by_author[key][ending][:MOST]]


def _endings(cited: Citation) -> set[str]:
    """The ends of family names, which survive when a given name is joined on or left off."""
    return {name.family[-2:] for name in cited.authors} or {""}


def _shared_keys(db: Database) -> dict[int, list[str]]:
    """For each book, those of its keys that two books have, one of them an offer."""
    offers = db.execute("SELECT id, keys FROM books WHERE kind = 'offers'").fetchall()
    uses = Counter(key for _, own in offers for key in own.split())
    wanted, found = uses.keys(), {}
    for book, own in db.execute("SELECT id, keys FROM books WHERE kind != 'offers'"):
        if not wanted.isdisjoint(split := own.split()):
            found[book] = [key for key in split if key in uses]
            uses.update(found[book])
    for book, own in offers:
        if shared := [key for key in own.split() if uses[key] > 1]:
            found[book] = shared
    return found
