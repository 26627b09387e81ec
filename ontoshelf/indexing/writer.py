"""Writes the index of the offers or the holdings, redoing only what a change has touched.

Each part of the index keeps the rows of the books that are as they were, unless what made it has
changed. The result equals an index that was written afresh.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse

from ontoshelf.catalog import DigestedBooks
from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.assigning import GUESSED, Source
from ontoshelf.indexing.changes import SubjectChanges
from ontoshelf.indexing.index import SAMPLE
from ontoshelf.indexing.keys import MIX
from ontoshelf.indexing.postings import Postings
from ontoshelf.indexing.segments import Batch, Indexer, Part, Segment
from ontoshelf.messages import Message
from ontoshelf.progress import Progress
from ontoshelf.text import Encoder
from ontoshelf.workers import Workers

SURE = 0.5  # from this chance up, a subject is shown as the book's, and enters the graph
SAMPLED = 100_000  # holdings that tell what a query means, however many there are
SPAN = 8192  # ids
FEWEST = 6000  # books, since those of a block pool what the pages say of them
KEPT = "kept"  # the folder of what only the next build reads
VERSIONS = "versions.json"


@dataclass(frozen=True)
class Indexed:
    books: int
    with_subjects: int


@dataclass(frozen=True)
class Provenance:
    """What an index is made from, beside its books."""

    versions: Mapping[Part, str] = field(default_factory=dict)  # of what makes each part
    earlier: Path | None = None  # the last build's index
    # How the subjects have changed since. Without that, every book is read for their names.
    subjects: Callable[[], SubjectChanges | None] = lambda: None


@dataclass(frozen=True)
class IndexWriter:
    indexer: Indexer
    workers: Workers
    progress: Progress = field(default_factory=Progress)
    encoder: Encoder | None = None  # with one, offers that are close in meaning pool evidence

    def write(self, folder: Path, books: DigestedBooks, provenance: Provenance) -> Indexed:
        parts = self._completed(books, _still_true(books, provenance))
        (folder / KEPT).mkdir(parents=True)
        (folder / KEPT / VERSIONS).write_text(json.dumps(provenance.versions), "ascii")
        arrays.save(folder / KEPT, digests=books.digests)
        subjects = parts[Part.NAMED].tables | {
            source: self._by_subject(source, parts[Part(source)], folder / KEPT / source)
            for source in GUESSED
        }
        words = parts[Part.WORDS]
        if len(books.ids) > SAMPLED and not self.indexer.offered:
            sampled = _sampled(books.ids)
            if provenance.earlier and arrays.file_of(words.ids):  # no book has changed
                sample = Segment.load(provenance.earlier / SAMPLE).part(Part.WORDS)
            else:
                sample = words.only(sampled)
            theirs = {source: table.only(sampled) for source, table in subjects.items()}
            _save(folder / SAMPLE, sample, theirs, books.revision)
        return _save(folder, words, subjects, books.revision)

    def _completed(self, books: DigestedBooks, kept: Mapping[Part, Segment]) -> dict[Part, Segment]:
        """Each part for all the books: what is kept, joined with what the workers make."""
        segments = {part: [kept[part]] if part in kept else [] for part in Part}
        stale = {
            part: ~np.isin(books.ids, kept[part].ids if part in kept else [])
            for part in filter(self.indexer.fills, Part)
        }
        tasks = list(_tasks(books.ids, stale))
        work = sum(len(ids) for ids, _ in tasks)
        self.progress.start(
            Message("Assigning subjects to the offers")
            if self.indexer.offered
            else Message("Assigning subjects to the holdings"),
            work,
        )
        batches = (self._batch(books, ids, parts) for ids, parts in tasks)
        for made in self.workers.map(self.indexer, batches, few=1 if work > SPAN else len(tasks)):
            for part, segment in made.items():
                segments[part].append(segment)
        empty = self.indexer(Batch([], list(Part)))
        return {part: Segment.join(segments[part] or [empty[part]]) for part in Part}

    def _batch(self, books: DigestedBooks, ids: Array, parts: list[Part]) -> Batch:
        found = books.get(ids)
        self.progress.advance(len(found))
        encoder = self.encoder if Part.PAGES in parts else None
        meanings = self.indexer.assigner.meanings(found, encoder) if encoder else None
        return Batch(found, parts, meanings)

    def _by_subject(self, source: Source, guesses: Segment, folder: Path) -> Postings:
        """Keeps a classifier's guesses in `folder`, and returns them keyed by subjects' numbers."""
        guesses.tables[source].save(folder)
        numbers = self.indexer.assigner.classifiers.numbers_by_place(source)
        return Postings.load(folder).rekeyed(numbers)


def indexed_digests(folder: Path) -> tuple[str, Array, Array]:
    """The revision, ids and digests of the books in a saved index."""
    saved = arrays.load(folder)
    return str(saved["revision"][0]), saved["id"], arrays.load(folder / KEPT)["digests"]


def _still_true(books: DigestedBooks, provenance: Provenance) -> dict[Part, Segment]:
    """Of each part of the earlier index, the rows that would come out the same."""
    if not (folder := provenance.earlier):
        return {}
    earlier, versions = Segment.load(folder), json.loads((folder / KEPT / VERSIONS).read_bytes())
    digests = arrays.load(folder / KEPT)["digests"]
    same = _unchanged(earlier.ids, digests, books.ids, books.digests)
    current = {part for part in Part if versions.get(part) == provenance.versions.get(part)}
    kept = {part: earlier.part(part).only(same) for part in current & {Part.WORDS, Part.NAMED}}
    if Part.NAMED not in current and (changes := provenance.subjects()):
        named = earlier.part(Part.NAMED).only(same & ~changes.affected(earlier))
        tables = {name: table.rekeyed(changes.numbers) for name, table in named.tables.items()}
        kept[Part.NAMED] = Segment(tables, named.columns)
    for part in current.intersection(map(Part, GUESSED)):
        guesses = Segment({part: Postings.load(folder / KEPT / part)}, {"id": earlier.ids})
        if part is Part.PAGES:
            before, now = _of_blocks(earlier.ids, digests), _of_blocks(books.ids, books.digests)
            kept[part] = guesses.only(_unchanged(earlier.ids, before, books.ids, now))
        else:
            kept[part] = guesses.only(same)
    return kept


def _unchanged(ids: Array, digests: Array, new_ids: Array, new_digests: Array) -> Array:
    """A mask of the earlier books that are still there, with the same digest."""
    same, places = arrays.find(new_ids, ids)
    same[same] = new_digests[places] == digests[same]
    return same


def _tasks(ids: Array, stale: Mapping[Part, Array]) -> Iterator[tuple[Array, list[Part]]]:
    """The ids of each batch of books, with the parts that all of them lack."""
    if Part.PAGES in stale:
        pooled = (rows for rows in blocks(ids) if stale[Part.PAGES][rows].any())
        yield from ((ids[rows], [Part.PAGES]) for rows in pooled)
    others = [part for part in stale if part is not Part.PAGES]
    lacking = np.sum([stale[part] << bit for bit, part in enumerate(others)], axis=0)
    for bits in np.unique(lacking[lacking > 0]).tolist():
        alike = ids[lacking == bits]
        for some in np.array_split(alike, -(-len(alike) // SPAN)):
            yield some, [part for bit, part in enumerate(others) if bits >> bit & 1]


def blocks(ids: Array) -> list[slice]:
    """The rows of each block. The few books that are left join the last one.

    Blocks are cut by the books' ids, not by the order of events, so a new list leaves the earlier
    ones as they were.
    """
    starts = [0]
    for start in np.flatnonzero(arrays.firsts(ids // SPAN)).tolist():
        if min(start - starts[-1], len(ids) - start) >= FEWEST:
            starts.append(start)
    return list(map(slice, starts, [*starts[1:], len(ids)])) if len(ids) else []


def _of_blocks(ids: Array, digests: Array) -> Array:
    """For each book, a digest of its whole block."""
    whole = np.empty_like(digests)
    for rows in blocks(ids):
        whole[rows] = (digests[rows] ^ ids[rows].astype(np.uint64) * MIX).sum()
    return whole


def _sampled(ids: Array) -> Array:
    """A mask of some books by a hash of their ids: a catalogue is often in the order of its
    classes or years, and new books should change few of them."""
    hashes = ids.astype(np.uint64) * MIX
    sampled: Array = hashes < np.partition(hashes, SAMPLED)[SAMPLED]
    return sampled


def _save(folder: Path, words: Segment, subjects: dict[str, Postings], revision: str) -> Indexed:
    assigned = _assigned(list(subjects.values()), len(words.ids))
    assigned.save(folder / "assigned")
    Segment(words.tables | subjects, words.columns, words.names).save(folder)
    arrays.save(folder, revision=np.array([revision]))
    return Indexed(len(words.ids), len(assigned.keys))


def _assigned(tables: list[Postings], size: int) -> Postings:
    """For each of `size` rows, its sure subjects, each with the greatest of its chances."""
    shape = (size, 1 + max(int(table.keys.max(initial=0)) for table in tables))
    surest = sparse.csr_array(shape, dtype=np.float32)
    for sure in (table.at_least(SURE) for table in tables):
        cells = (sure.rows, sure.keys.astype(np.int32))
        surest = surest.maximum(sparse.csr_array((sure.values, cells), shape))
    rows = np.flatnonzero(np.diff(surest.indptr))
    starts = np.append(surest.indptr[rows], surest.nnz).astype(np.int64)
    return Postings(rows.astype(np.uint64), starts, surest.indices.astype(np.int32), surest.data)
