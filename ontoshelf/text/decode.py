"""Reads a text file in the encodings that libraries' files come in."""

from pathlib import Path

import charset_normalizer

from ontoshelf import limits
from ontoshelf.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_text(path: Path) -> str:
    limits.check_size(path, limits.WHOLE_FILE)
    return decode(path.read_bytes(), path.name)


def decode(data: bytes, name: str) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if best is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(best)
