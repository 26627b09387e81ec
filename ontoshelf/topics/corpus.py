"""The texts to learn from: every page, and a sample of the holdings. Each is read only once."""

import datetime
import hashlib
import heapq
import itertools
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.crawler.pages import Pages
from ontoshelf.db.database import Database
from ontoshelf.progress import Progress
from ontoshelf.text.folding import fold
from ontoshelf.topics.state import State, pack, unpack
from ontoshelf.topics.terms.reading import VERSION, Reader, Reading

PAGE_LENGTH = 20_000  # characters read of each
SUMMARY_LENGTH = 400
MOST_HOLDINGS = 30_000
BATCH = 200
_LITERATURE = re.compile(r"I[1-7]")  # in 中图法
_FEW_LABELS = 200  # looking for this many in a text is quicker than reading it again


@dataclass(frozen=True, slots=True)
class Text:
    id: int  # a page's id, or minus a book's
    digest: str
    url: str | None = None
    date: datetime.date | None = None
    shelf: str = ""  # a book's class number


class Corpus:
    def __init__(self, db: Database, pages: Pages, catalog: Catalog, progress: Progress) -> None:
        self._db = db
        self._pages = pages
        self._catalog = catalog
        self._progress = progress
        self._state = State(db)

    def refresh(self, known: Collection[str], *, full: bool) -> list[Text]:
        """Reads what is new or changed, forgets what has gone, and lists the texts by id."""
        reader = Reader(known)
        stored = dict(self._db.execute("SELECT id, digest FROM readings").fetchall())
        is_stale = (lambda _: True) if full else self._staleness(reader.labels)
        texts = []
        sources = self._sources()
        while batch := list(itertools.islice(sources, BATCH)):
            texts += [text for text, _, _ in batch]
            rows = [
                (text.id, text.digest, pack(vars(_read(reader, text, title, body))))
                for text, title, body in batch
                if stored.pop(text.id, None) != text.digest or is_stale(f"{title}\n{body}")
            ]
            with self._db.transaction():
                self._db.executemany("REPLACE INTO readings VALUES (?, ?, ?)", rows)
        with self._db.transaction():
            self._db.executemany("DELETE FROM readings WHERE id = ?", zip(stored))
            self._state.put("reader", [VERSION, sorted(reader.labels)])
        return sorted(texts, key=lambda text: text.id)

    def readings(self) -> Iterator[Reading]:
        """In the order of `refresh`."""
        for [data] in self._db.execute("SELECT reading FROM readings ORDER BY id"):
            yield Reading(**unpack(data))

    def _staleness(self, labels: set[str]) -> Callable[[str], bool]:
        """Tells whether a text would be read differently from last time."""
        version, before = self._state.get("reader", [None, []])
        changed = labels.symmetric_difference(before)
        if version != VERSION or len(changed) > _FEW_LABELS:
            return lambda _: True
        return lambda text: bool(changed) and any(map(fold(text).__contains__, changed))

    def _sources(self) -> Iterator[tuple[Text, str, str]]:
        """Each text with its title and body."""
        for page in self._progress.track("Finding phrases", self._pages.all(), self._pages.count()):
            text = Text(page.id, _digest(page.title + page.digest), page.url, page.date)
            yield text, page.title, page.text[:PAGE_LENGTH]
        books = _sample(self._catalog.books(Kind.HOLDINGS))
        for book in self._progress.track("Finding phrases in the holdings", books, len(books)):
            body = "\n".join((book.subtitle, book.volume_title, _opening(book.summary)))
            shelf = min(book.classes, default="")
            yield Text(-book.id, _digest(book.title + body), shelf=shelf), book.title, body


def _read(reader: Reader, text: Text, title: str, body: str) -> Reading:
    reading = reader.read(body, title)
    # A page is often titled with its subject's name; a book's title only mentions subjects.
    return reading if text.url else replace(reading, title=[])


def _sample(books: Iterable[Book]) -> list[Book]:
    """Drawn by title, so that it stays much the same as books are added.

    It leaves out what repeats a phrase without making it a subject: works of literature, and an
    author's further copies, editions and volumes.
    """
    factual = (book for book in books if not any(map(_LITERATURE.match, book.classes)))
    drawn = heapq.nsmallest(MOST_HOLDINGS, factual, key=lambda b: zlib.crc32(b.title.encode()))
    return list({(b.author, b.title[:6] if b.author else b.title): b for b in drawn}.values())


def _opening(summary: str) -> str:
    """Cut at a pause, so as to leave no half of a phrase."""
    if len(summary) <= SUMMARY_LENGTH:
        return summary
    return summary[: max(summary.rfind(mark, 0, SUMMARY_LENGTH) for mark in ".,;。，；") + 1]


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
