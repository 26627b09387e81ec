"""The sentence encoder: texts of like meaning get like vectors, whatever their language."""

import hashlib
import json
import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoshelf.progress import Progress
from ontoshelf.storage import Inventory
from ontoshelf.text.encoder import whitening
from ontoshelf.text.encoder.cache import VectorCache
from ontoshelf.text.encoder.whitening import Floats, Whitening
from ontoshelf.text.folding import fold

Bytes = NDArray[np.int8]

DESCRIPTION = "encoder.json"
TOKENIZER = "tokenizer.json"
FILES = (DESCRIPTION, TOKENIZER, whitening.FILE, "config.json", "model.bin", "vocabulary.json")
QUERY_TOKENS = 64
SHORT_TEXT = 20  # tokens of a name, a link or an offer: time follows tokens, and lists are long
BATCH_TOKENS = 512

# A model takes about 450 MB, so a process keeps only the last, and its snapshots share it.
_loaded: dict[tuple[str, int], tuple[Any, Any]] = {}
_loading = threading.Lock()


class Encoder:
    """A converted model in a folder. It is loaded when a text is first new to it."""

    def __init__(self, folder: Path, threads: int = 0) -> None:
        described = json.loads((folder / DESCRIPTION).read_bytes())
        self.folder = folder
        self.name: str = described["name"]
        self.key: str = described["key"]  # a digest of the model
        self.dimensions: int = described["dimensions"]
        self._pools_by_mean: bool = described["pooling"] == "mean"
        self._threads = threads or min(os.cpu_count() or 1, 8)
        self.encode_query = lru_cache(maxsize=1024)(self._encode_query)

    def encode(self, texts: Sequence[str], tokens: int = QUERY_TOKENS) -> Floats:
        """A row of length 1 for each text, of which only the first `tokens` are read."""
        return unit(self.encode_compactly(texts, tokens))

    def encode_compactly(
        self, texts: Sequence[str], tokens: int = QUERY_TOKENS, progress: Progress | None = None
    ) -> Bytes:
        """The same directions in a byte a dimension."""
        return _compact(self._whitening(self.unwhitened(texts, tokens, progress), texts))

    def unwhitened(
        self, texts: Sequence[str], tokens: int = QUERY_TOKENS, progress: Progress | None = None
    ) -> Floats:
        """The model's own vectors, of length 1. They are kept in the user's cache."""
        progress = progress or Progress()
        prepared = [_prepared(text) for text in texts]
        digests = {text: self._digest(text, tokens) for text in prepared}
        with VectorCache() as cache:
            known = cache.get(digests.values())
            new = [text for text, digest in digests.items() if digest not in known]
            progress.advance(len(texts) - len(new))
            for batch, vectors in self._run(new, tokens):
                made = {digests[t]: row.tobytes() for t, row in zip(batch, vectors, strict=True)}
                cache.add(made)
                known |= made
                progress.advance(len(batch))
        rows = b"".join(known[digests[text]] for text in prepared)
        return unit(np.frombuffer(rows, np.int8).reshape(len(texts), self.dimensions))

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in FILES]

    def load(self) -> tuple[Any, Any]:
        """The tokenizer and the network."""
        with _loading:
            if (self.key, self._threads) not in _loaded:
                import ctranslate2
                from tokenizers import Tokenizer

                _loaded.clear()
                tokenizer = Tokenizer.from_file(self.folder / TOKENIZER).compile()
                network = ctranslate2.Encoder(
                    str(self.folder), inter_threads=self._threads, intra_threads=1
                )
                _loaded[self.key, self._threads] = tokenizer, network
            return _loaded[self.key, self._threads]

    def start_loading(self) -> None:
        """Loads on another core, while the caller reads what else it needs."""

        def load() -> None:
            with suppress(Exception):  # the first use fails again, where the caller sees it
                self.load()

        threading.Thread(target=load).start()

    def _encode_query(self, text: str) -> Floats:
        """One vector. It is never written down, as what a reader asks is private."""
        own = unit(self._forward(self._token_ids([_prepared(text)], QUERY_TOKENS)))
        vector: Floats = unit(self._whitening(own, [text]))[0]
        vector.flags.writeable = False
        return vector

    @cached_property
    def _whitening(self) -> Whitening:
        return Whitening.load(self.folder)

    def _digest(self, text: str, tokens: int) -> bytes:
        return hashlib.blake2b(f"{self.key} {tokens} {text}".encode(), digest_size=16).digest()

    def _run(self, texts: list[str], tokens: int) -> Iterator[tuple[list[str], Bytes]]:
        """Batches of the texts with their vectors. A batch is of one length, so none is padded."""
        if not texts:
            return
        ids = dict(zip(texts, self._token_ids(texts, tokens), strict=True))
        by_length = defaultdict(list)
        for text in texts:
            by_length[len(ids[text])].append(text)
        batches = [
            alike[start : start + BATCH_TOKENS // length]
            for length, alike in by_length.items()
            for start in range(0, len(alike), BATCH_TOKENS // length)
        ]
        pool = ThreadPoolExecutor(self._threads)
        try:
            vectors = pool.map(self._forward, ([ids[text] for text in batch] for batch in batches))
            yield from zip(batches, vectors, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)  # or Ctrl+C would wait for every batch

    def _token_ids(self, texts: list[str], tokens: int) -> list[list[int]]:
        from tokenizers import Truncation

        tokenizer, _ = self.load()
        encoded = tokenizer.encode_batch(texts, padding=None, truncation=Truncation(tokens))
        return [list(encoding.ids) or [0] for encoding in encoded]

    def _forward(self, ids: list[list[int]]) -> Bytes:
        _, network = self.load()
        states = np.asarray(network.forward_batch(ids).last_hidden_state)
        return _compact(states.mean(axis=1) if self._pools_by_mean else states[:, 0])


def is_whole(folder: Path) -> bool:
    """Whether the folder has every file of a converted model, undamaged."""
    try:
        records = json.loads((folder / DESCRIPTION).read_bytes()).get("files", {})
        is_damaged = Inventory(folder, records).damaged()
    except (OSError, ValueError):
        return False
    return not is_damaged and all((folder / name).is_file() for name in FILES)


def unit(vectors: NDArray[Any]) -> Floats:
    """Each vector scaled to length 1. One of zeros stays so."""
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.sqrt(np.einsum("...i,...i", floats, floats)), 1e-9)[..., None]
    return floats


def _compact(vectors: Floats) -> Bytes:
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    compact: Bytes = np.rint(vectors * (127 / largest)).astype(np.int8)
    return compact


def _prepared(text: str) -> str:
    """Folded, as the model knows simplified characters best, and reads capitals as names."""
    return fold(text.encode(errors="replace").decode())
