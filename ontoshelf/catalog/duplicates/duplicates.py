"""The standing of every offer, kept until the books or a librarian's rulings change."""

import json
import threading
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from ontoshelf.catalog import money, store
from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.duplicates.candidates import Candidates
from ontoshelf.catalog.duplicates.check import (
    IS_DUPLICATE,
    IS_SOUND,
    Check,
    Match,
    check,
    mark,
    relations,
)
from ontoshelf.catalog.duplicates.compare import Relation
from ontoshelf.db.database import Database
from ontoshelf.errors import NotFoundError
from ontoshelf.progress import Progress


@dataclass(frozen=True)
class _State:
    revision: str
    check: Check
    unavailable: frozenset[int]


class Duplicates:
    def __init__(self, db: Database, progress: Progress) -> None:
        self._db = db
        self._progress = progress
        self._state: _State | None = None
        self._lock = threading.Lock()

    def check(self) -> Check:
        return self._current().check

    def unavailable(self) -> frozenset[int]:
        return self._current().unavailable

    def dearer(self, discount: Decimal | None, currency: str) -> dict[int, int]:
        """For each offer that another undercuts, that other. `discount` serves where none is."""
        return self._dearer(self.check(), discount, currency)

    def overrule(self, offer: int, is_duplicate: bool | None) -> None:
        """Rules for this list and every later one. None withdraws the ruling.

        "Not a duplicate" clears the offer of the records that it matches today, and no others.
        """
        book = store.get(self._db, [offer]).get(offer)
        if book is None or book.kind is not Kind.OFFERS:
            raise NotFoundError(f"There is no offer {offer}.")
        others = {IS_DUPLICATE} if is_duplicate else set()
        if is_duplicate is False:
            near = next((pair for pair in Candidates(self._db) if pair[0].book.id == offer), None)
            others = {mark(other.book) for _, other in relations(*near)} if near else set()
            others.add(IS_SOUND)
        with self._db.transaction():
            self._db.execute("DELETE FROM rulings WHERE offer = ?", (mark(book),))
            rows = [(mark(book), other) for other in others]
            self._db.executemany("INSERT INTO rulings VALUES (?, ?)", rows)
            self._db.touch("rulings")

    def _current(self) -> _State:
        revision = self._db.revision(*Kind, "rulings")
        with self._lock:
            if self._state is None or self._state.revision != revision:
                result = self._load(revision) or self._run(revision)
                dearer = self._dearer(result, None, money.HOME)
                self._state = _State(revision, result, frozenset([*result.owned(), *dearer]))
            return self._state

    def _run(self, revision: str) -> Check:
        self._progress.start("Checking for duplicates")
        rulings = defaultdict(set)
        for offer, other in self._db.execute("SELECT offer, other FROM rulings"):
            rulings[offer].add(other)
        result = check(Candidates(self._db), rulings)
        for book in store.stream(self._db, Kind.OFFERS) if rulings else ():
            if (ruled := rulings.get(mark(book))) is not None:
                result.rulings[book.id] = IS_DUPLICATE in ruled
        matches = [(k, m.relation, m.other, m.missing) for k, m in result.matches.items()]
        groups = [
            list(g.items()) for g in (result.twins, result.works, result.sets, result.rulings)
        ]
        with self._db.transaction():
            self._db.execute("DELETE FROM duplicate_check")
            saved = json.dumps([matches, *groups])
            self._db.execute("INSERT INTO duplicate_check VALUES (?, ?)", (revision, saved))
        return result

    def _load(self, revision: str) -> Check | None:
        saved = self._db.value("SELECT result FROM duplicate_check WHERE revision = ?", (revision,))
        if saved is None:
            return None
        matches, *groups = json.loads(saved)
        found = {key: Match(Relation(how), other, tuple(gaps)) for key, how, other, gaps in matches}
        return Check(found, *map(dict, groups))

    def _dearer(self, result: Check, discount: Decimal | None, currency: str) -> dict[int, int]:
        groups: defaultdict[int, list[Book]] = defaultdict(list)
        for book in store.get(self._db, result.twins).values():
            groups[result.twins[book.id]].append(book)
        dearer: dict[int, int] = {}
        for books in groups.values():
            best = min(books, key=lambda book: _cost(book, discount, currency))
            dearer |= {book.id: best.id for book in books if book is not best}
        return dearer


def _cost(book: Book, discount: Decimal | None, currency: str) -> tuple[bool, str, Decimal, int]:
    """Orders a book's offers, best first. Prices in two currencies are not compared."""
    foreign = "" if book.currency in ("", currency) else book.currency
    net = money.net(book.price or Decimal(0), 1, book.discount or discount)
    return book.price is None, foreign, net, book.id
