"""The sentence encoder's vectors of offers and of subjects' names, and the search among them."""

import hashlib
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ontoshelf.catalog import Book
from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.messages import Message
from ontoshelf.ontology import Thesaurus
from ontoshelf.progress import Progress
from ontoshelf.text import SHORT_TEXT, Encoder, unit
from ontoshelf.workers import chunks

OPENING = 120  # characters of a summary, which is more than the encoder reads
SUBJECTS = 8000  # with a vector, beside their ancestors
COLD_SUBJECTS = 50_000  # in a library with offers and next to no catalogued holdings
FEW_HOLDINGS = 2000
AHEAD = 250  # offers that are encoded between two looks at whether to stop
EXACT = 20_000  # up to so many vectors, each is compared in full
CANDIDATES = 2000  # among more, so many are: those whose signs agree most
_PREAMBLE = re.compile(
    r"^(?:《[^》]*》|[本该全此]书|本教材|This book )"
    r"(?:(?:共分?|分)为?\w{1,3}(?:章|篇|部分)\W|是一[本部]|是|主要|系统|全面|详细|地|介绍了?|内容包括\W?)*"
)


@dataclass(frozen=True)
class Encoded:
    vectors: int


class Vectors:
    """By row of a book, or number of a subject. Some rows may have none."""

    def __init__(self, folder: Path) -> None:
        saved = arrays.load(folder)
        self.rows, self._codes = saved["rows"], saved["codes"]
        self._signs, self._centre = saved["signs"], saved["centre"]

    def of(self, rows: Iterable[int]) -> Array:
        """A vector of length 1 for each row, or zeros where it has none."""
        wanted = np.asarray(rows if isinstance(rows, np.ndarray) else list(rows), np.int64)
        found, places = arrays.find(self.rows, wanted)
        vectors = np.zeros((len(wanted), self._codes.shape[1]), np.float32)
        vectors[found] = unit(self._codes.take(places, axis=0))
        return vectors

    def products(self, rows: Array, targets: Array) -> Array:
        """`of(rows) @ targets.T`."""
        found, places = arrays.find(self.rows, rows)
        products = np.zeros((len(rows), len(targets)), np.float32)
        products[found] = self._products(places, targets)
        return products

    def nearest(self, vector: Array, count: int) -> tuple[Array, Array]:
        """The nearest rows and their cosines, which are above 0. Beyond `EXACT`, approximately."""
        vector, wanted = unit(vector), max(CANDIDATES, 2 * count)
        if len(self.rows) <= max(EXACT, wanted):
            rows, cosines = self.rows, self._all @ vector
        else:
            places = self._agreeing(vector, wanted)
            rows, cosines = self.rows[places], self._products(places, vector[None])[:, 0]
        best = arrays.best(cosines, count)
        return rows[best], cosines[best]

    @cached_property
    def sample(self) -> Array:
        """Some hundreds of the vectors, from which to tell what cosine is usual."""
        return unit(self._codes[:: 1 + len(self.rows) // 500])

    def preload(self) -> None:
        arrays.preload(self._codes.ravel(), self._signs.ravel())

    @cached_property
    def _all(self) -> Array:
        return unit(self._codes)

    def _products(self, places: Array, targets: Array) -> Array:
        """The few products are scaled, which is quicker than to scale the long vectors."""
        vectors = self._codes.take(places, axis=0).astype(np.float32)
        lengths = np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)
        products: Array = vectors @ targets.T / lengths[:, None]
        return products

    def _agreeing(self, vector: Array, count: int) -> Array:
        """The places of the vectors whose signs are at the least Hamming distance."""
        distances = np.zeros(len(self.rows), np.uint16)
        for column, word in zip(self._signs, _signs(vector[None], self._centre), strict=True):
            distances += np.bitwise_count(column ^ word)
        step = 1 + len(distances) // EXACT  # a sample tells how far to go
        furthest = np.searchsorted(np.cumsum(np.bincount(distances[::step])), count / step)
        return np.flatnonzero(distances <= furthest)


@dataclass(frozen=True)
class VectorWriter:
    encoder: Encoder
    progress: Progress

    def offers(
        self, folder: Path, ids: Array, books: Iterable[Book], earlier: Path | None = None
    ) -> Encoded:
        """`ids` are those of the index's rows. `earlier` is the last build's folder."""
        rows = {id: row for row, id in enumerate(ids.tolist())}
        texts = {rows[book.id]: _title_and_opening(book) for book in books if book.id in rows}
        return self._write(folder, texts, earlier, Message("Encoding the offers"))

    def subjects(
        self, folder: Path, subjects: Thesaurus, held: Array, offered: Array, earlier: Path | None
    ) -> Encoded:
        """`held` and `offered` have a subject's number once for each of its books.

        A whole scheme takes minutes, which pays only where few holdings teach its classes.
        Otherwise those with most books come first, then headings and terms, then broad classes.
        """
        breadth = np.array([1 / (2 + len(subject.notation)) for subject in subjects])
        worth = np.bincount(np.concatenate([held, offered]), minlength=len(subjects)) + breadth
        is_cold = len(offered) and len(held) < FEW_HOLDINGS
        chosen = subjects.above(arrays.best(worth, COLD_SUBJECTS if is_cold else SUBJECTS).tolist())
        texts = {number: subjects[number].name for number in chosen}
        return self._write(folder, texts, earlier, Message("Encoding the subjects"))

    def _write(
        self, folder: Path, texts: Mapping[int, str], earlier: Path | None, step: Message
    ) -> Encoded:
        rows = np.array(sorted(texts), np.int64)
        digests = np.array([self._digest(texts[row]) for row in rows.tolist()], np.uint64)
        codes = np.zeros((len(rows), self.encoder.dimensions), np.int8)
        known = np.zeros(len(rows), bool)
        # The user's cache would do, but it may be unwritable, or another user's.
        if before := arrays.load(earlier) if earlier else {}:
            order = np.argsort(before["digests"])
            known, places = arrays.find(before["digests"][order], digests)
            if known.any():
                codes[known] = before["codes"][order[places]]
        new = [texts[row] for row in rows[~known].tolist()]
        self.progress.start(step, len(new))
        codes[~known] = self.encoder.encode_compactly(new, SHORT_TEXT, self.progress)
        vectors = unit(codes)
        centre = vectors.sum(axis=0) / max(len(rows), 1)
        signs = _signs(vectors, centre)
        arrays.save(folder, rows=rows, digests=digests, codes=codes, centre=centre, signs=signs)
        return Encoded(len(rows))

    def _digest(self, text: str) -> int:
        content = f"{self.encoder.key} {SHORT_TEXT} {text}".encode(errors="replace")
        return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


def vectors_of(books: Iterable[Book], encoder: Encoder) -> Array:
    """The same that `VectorWriter` keeps, which then finds them in the encoder's cache."""
    return encoder.encode(list(map(_title_and_opening, books)), SHORT_TEXT)


@contextmanager
def encoding_ahead(books: Iterable[Book], encoder: Encoder) -> Iterator[None]:
    """Fills the encoder's cache on a thread, while the caller does work that leaves cores idle."""
    texts, stop = list(map(_title_and_opening, books)), threading.Event()

    def encode() -> None:
        for some in chunks(texts, AHEAD):
            if not stop.is_set():
                encoder.unwhitened(some, SHORT_TEXT)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(encode)  # if it fails, so does the stage that needs the vectors
        try:
            yield
        finally:
            stop.set()


def _title_and_opening(book: Book) -> str:
    opening = _PREAMBLE.sub("", book.summary[:OPENING])
    return f"{book.title}. {opening}" if opening else book.title


def _signs(vectors: Array, centre: Array) -> Array:
    """For each dimension, whether a vector is above the centre: 64 to a word, a row for each."""
    bits = np.zeros((len(vectors), len(centre) + -len(centre) % 64), bool)
    bits[:, : len(centre)] = vectors > centre
    return np.ascontiguousarray(np.packbits(bits, axis=1).view(np.uint64).T)
