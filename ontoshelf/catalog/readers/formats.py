"""Tells a file's format from its first bytes, for names mislead."""

from collections.abc import Iterator

from ontoshelf.catalog.readers import lists
from ontoshelf.catalog.readers.entry import Entry, Reading


def read(reading: Reading) -> Iterator[Entry]:
    return lists.read(reading)
