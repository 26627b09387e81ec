"""Each text's phrases, kept in the database so that a build reads only new and changed texts."""

import json
import tempfile
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, starmap
from typing import LiteralString

import numpy as np

from ontoshelf.messages import Message
from ontoshelf.progress import Progress
from ontoshelf.storage import Database
from ontoshelf.text import fold, has_han
from ontoshelf.topics.corpus import Corpus, Document, DocumentText
from ontoshelf.topics.store import COINAGES, State
from ontoshelf.topics.terms.candidates import VERSION, Text, extract
from ontoshelf.topics.terms.coinages import discover
from ontoshelf.topics.terms.counts import (
    CorpusCounts,
    EncodedChunk,
    EncodedText,
    PhraseIndex,
    add_up,
)
from ontoshelf.topics.terms.tagging import Tagger
from ontoshelf.workers import Workers, chunks, chunks_by_weight

# Old texts are not searched for the phrases that new ones bring, so when this share of the texts
# has been read since, all are read again.
MOST_DRIFT = 0.25
CHUNK_LENGTH = 500_000  # characters that a worker reads at a time
_BATCH_LENGTH = 2_000_000  # characters in which new words are looked for at a time
_FEW_NAMES = 200  # looking for this many in a text is quicker than reading it again
_ROWS_AT_ONCE = 500
# Names in `State`, as existing workspaces have them.
_INDEX, _DRIFT, _EXTRACTOR, _UNFINISHED = "phrasebook", "ledger drift", "reader", "unfinished"


class PhraseCache:
    def __init__(self, db: Database, corpus: Corpus, workers: Workers, progress: Progress) -> None:
        self._db = db
        self.corpus = corpus
        self.workers = workers
        self._progress = progress
        self._state = State(db)

    def refresh(
        self, known: Collection[str], published: Collection[str], *, full: bool
    ) -> tuple[list[Document], CorpusCounts, Tagger]:
        """The documents in order of id, the counts of their phrases, and the tagger that was used.

        `known` are labels, and `published` the keys of the terms that are to stay.
        """
        coinages = set(self._state.get(COINAGES, []))
        cached, ids = self._unchanged()
        drift = self._state.get(_DRIFT, 0) + 1 - len(cached) / max(len(ids), 1)
        if full or drift > MOST_DRIFT:
            cached, drift, index = {}, 0, PhraseIndex()
            coinages.intersection_update(published)
        else:
            index = PhraseIndex(*self._state.get(_INDEX))
        tagger = Tagger(known, coinages.union(self._coinages(ids.difference(cached))))
        for id_ in self._affected(set(cached), tagger.joined):
            del cached[id_]
        unread = ids.difference(cached)
        with self._db.transaction():
            sql = "DELETE FROM phrase_counts WHERE id NOT IN (SELECT value FROM json_each(?))"
            self._db.execute(sql, (json.dumps(list(cached)),))
            self._state.put(_EXTRACTOR, [VERSION, sorted(tagger.joined)])
            self._state.put(COINAGES, sorted(tagger.coinages))
            # If the build is killed, these rows are numbered by an index that was never stored.
            self._state.put(_UNFINISHED, sorted(unread))
        step = Message("Finding phrases")
        texts = self._progress.track(step, self.corpus.get(unread), len(unread))
        documents = [*cached.values(), *self._add(texts, tagger, index)]
        with self._db.transaction():
            if unread:
                self._state.put(_INDEX, [index.spellings, index.keys])
            self._state.put(_DRIFT, drift)
            self._state.put(_UNFINISHED, [])
        self._progress.start(Message("Scoring terms"))
        counts = add_up(index, self._stored("id < 0"), self._stored("id > 0"), published)
        return sorted(documents, key=lambda document: document.id), counts, tagger

    def _unchanged(self) -> tuple[dict[int, Document], set[int]]:
        """The documents whose phrases are stored, by id, and the ids of all documents."""
        version, _ = self._state.get(_EXTRACTOR, [None, []])
        rows = self._db.execute("SELECT id, digest FROM phrase_counts").fetchall()
        digests = dict(rows if version == VERSION else [])
        digests |= dict.fromkeys(self._state.get(_UNFINISHED, []))
        documents = [text.document for text in self.corpus]
        unchanged = {each.id: each for each in documents if digests.get(each.id) == each.digest}
        return unchanged, {each.id for each in documents}

    def _coinages(self, ids: set[int]) -> Iterator[str]:
        """The new words of these texts. Pages are taken apart from books, which dilute them."""
        kinds = ({id_ for id_ in ids if id_ > 0}, {id_ for id_ in ids if id_ < 0})
        batches = (
            batch
            for texts in map(self.corpus.get, kinds)
            for batch in chunks_by_weight((str(each.text) for each in texts), _BATCH_LENGTH, len)
            if any(map(has_han, batch))
        )
        return chain.from_iterable(self.workers.map(discover, batches))

    def _affected(self, ids: set[int], joined: set[str]) -> set[int]:
        """Those of the texts that would now be cut otherwise, with these names kept whole."""
        _, before = self._state.get(_EXTRACTOR, [None, []])
        changed = joined.symmetric_difference(before)
        if len(changed) > _FEW_NAMES:
            return ids
        texts = self.corpus.get(ids if changed else ())
        return {t.document.id for t in texts if any(map(fold(str(t.text)).__contains__, changed))}

    def _add(
        self, texts: Iterable[DocumentText], tagger: Tagger, index: PhraseIndex
    ) -> list[Document]:
        """Finds the texts' phrases on the workers, stores them, and returns their documents.

        Which phrases `index` takes depends on all the texts, so they wait in a file until it knows.
        """
        documents = []

        def noted(each: DocumentText) -> Text:
            documents.append(each.document)
            return each.text

        def spooled(chunk: EncodedChunk) -> EncodedChunk:
            chunk.write(spool)
            return chunk

        tasks = chunks_by_weight(map(noted, texts), CHUNK_LENGTH, _length)
        # The system's temporary folder is often small, or in memory.
        with tempfile.TemporaryFile(dir=self._db.path.parent) as spool:
            index.extend(map(spooled, self.workers.map(partial(_encode, tagger), tasks)))
            spool.seek(0)
            encoded = (
                text for chunk in EncodedChunk.read_all(spool) for text in index.encode(chunk)
            )
            for rows in chunks(starmap(_row, zip(documents, encoded, strict=True)), _ROWS_AT_ONCE):
                with self._db.transaction():
                    self._db.executemany("INSERT INTO phrase_counts VALUES (?, ?, ?, ?, ?)", rows)
        return documents

    def _stored(self, condition: LiteralString) -> Iterator[EncodedText]:
        sql = f"SELECT codes, size, synonyms FROM phrase_counts WHERE {condition} ORDER BY id"
        for codes, size, synonyms in self._db.execute(sql):
            yield EncodedText(np.frombuffer(codes, "<i4"), size, json.loads(synonyms))


def _length(text: Text) -> int:
    return len(text.title) + len(text.body) + 100  # even an empty text takes time


def _encode(tagger: Tagger, texts: list[Text]) -> EncodedChunk:
    return EncodedChunk.of(extract(text, tagger) for text in texts)


def _row(document: Document, encoded: EncodedText) -> tuple[object, ...]:
    codes = encoded.codes.astype("<i4").tobytes()
    return document.id, document.digest, codes, encoded.size, json.dumps(encoded.synonyms)
