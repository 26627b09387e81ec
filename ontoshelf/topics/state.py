"""Named values in the record: the topic model, and what it was made from."""

import io
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoshelf.db.database import Database


def pack(value: object) -> bytes:
    return zlib.compress(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(), 1)


def unpack(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))


class State:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str, default: Any = None) -> Any:
        data = self._read(name)
        return default if data is None else unpack(data)

    def put(self, name: str, value: object) -> None:
        self._write(name, pack(value))

    def get_array(self, name: str) -> NDArray[np.float32]:
        array: NDArray[np.float32] = np.load(io.BytesIO(self._read(name)))
        return array

    def put_array(self, name: str, array: NDArray[np.float32]) -> None:
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        self._write(name, buffer.getvalue())

    def _read(self, name: str) -> Any:
        return self._db.value("SELECT value FROM topic_state WHERE name = ?", (name,))

    def _write(self, name: str, data: bytes) -> None:
        self._db.execute("REPLACE INTO topic_state VALUES (?, ?)", (name, data))
