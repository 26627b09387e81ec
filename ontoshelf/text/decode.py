"""Reads a text file in the encodings that libraries' files come in."""

from collections.abc import Iterator
from itertools import filterfalse, islice
from pathlib import Path

import charset_normalizer

from ontoshelf import limits
from ontoshelf.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
SAMPLE_BYTES, SAMPLE_LINES = 4 * limits.MB, 10_000


def read_text(path: Path) -> str:
    limits.check_size(path, limits.WHOLE_FILE)
    return decode(path.read_bytes(), path.name)


def read_lines(path: Path) -> Iterator[str]:
    """With their line ends, and without holding the file in memory."""
    limits.check_size(path, limits.STREAMED_FILE)
    encoding = _reading(_sample(path), path.name).encoding
    try:
        with path.open(encoding=encoding, newline="") as file:
            if first := file.readline().removeprefix("\ufeff"):
                yield first
            yield from file
    except UnicodeError:
        raise _not_text(path.name) from None


def decode(data: bytes, name: str) -> str:
    return str(_reading(data, name))


def _sample(path: Path) -> bytes:
    """The start of the file, and later lines that are not plain ASCII, which tells nothing."""
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
        if b"\0" in start:  # UTF-16 cannot be cut at the byte of a line end
            limits.check_size(path, limits.WHOLE_FILE)
            return start + file.read()
        start += file.readline()
        return b"".join([start, *islice(filterfalse(bytes.isascii, file), SAMPLE_LINES)])


def _reading(data: bytes, name: str) -> charset_normalizer.CharsetMatch:
    best = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if best is None:
        raise _not_text(name)
    return best


def _not_text(name: str) -> InputError:
    return InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
