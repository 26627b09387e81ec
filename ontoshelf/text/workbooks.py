"""Measures a zipped workbook before it is opened: running out of memory there ends the process."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial

from ontoshelf import limits
from ontoshelf.errors import LimitError

SHORTEST_CELL = len('<c t="s"><v>0</v></c>')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# Quicker to look for. Without a cell beyond column BZ or row 1,199,999, a sheet is small enough.
_FAR_CELL = re.compile(rb' r="(?:[C-Z][A-Z]|[AB][A-Z][A-Z]|[A-Z]+(?:1[2-9]|[2-9]\d|1\d\d)\d{5})')
_STRING_END = re.compile(rb"</(?:\w+:)?si>")
_STRING_USE = re.compile(rb't="s"[^<]*+<(?:\w+:)?v>(\d{1,9})')
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def check(archive: zipfile.ZipFile, name: str, packed: int) -> None:
    """`zipfile` reads no more than a member declares, so the declared sizes can be trusted."""
    check_expansion = partial(limits.check_expansion, name, packed)
    check_expansion(expanded := sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        for table in archive.read("content.xml").split(b"<table:table ")[1:]:
            width, height, size = _written_out(table)
            _check_extent(name, width, height)
            check_expansion(expanded := expanded + size)
        return
    for member in archive.infolist():
        if any(map(_FAR_CELL.search, _chunks(archive, member))):
            _check_extent(name, *_extent(_chunks(archive, member)))
    lengths = _string_lengths(archive)
    if limits.expands_too_far(packed, max(lengths) * expanded // SHORTEST_CELL):  # at worst
        check_expansion(_strings_as_used(archive, lengths))


def _check_extent(name: str, width: int, height: int) -> None:
    if width * height > limits.CELLS:
        raise LimitError(
            f"{name} has a sheet of {height:,} rows by {width:,} columns. "
            "Delete the stray cells beyond the list, or save it as CSV."
        )


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """They overlap, so that no cell's tag is cut in two."""
    chunk = b""
    with archive.open(member) as file:
        while more := file.read(1 << 22):
            yield (chunk := chunk[-200:] + more)


def _extent(chunks: Iterator[bytes]) -> tuple[int, int]:
    width = height = 0
    for chunk in chunks:
        if cells := _FILLED_CELL.findall(chunk):
            columns, rows = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(columns)))
            height = max(height, *map(int, set(rows)))
    return width, height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _string_lengths(archive: zipfile.ZipFile) -> list[int]:
    """xlsx stores a text once, but each cell that uses it is loaded with a copy."""
    lengths, rest = list[int](), b""
    for member in filter(_holds_strings, archive.infolist()):
        with archive.open(member) as file:
            while more := file.read(1 << 24):
                *whole, rest = _STRING_END.split(rest + more)
                lengths += map(len, whole)
    return lengths or [0]


def _strings_as_used(archive: zipfile.ZipFile, lengths: list[int]) -> int:
    import numpy as np

    sheets = (member for member in archive.infolist() if not _holds_strings(member))
    uses = (_STRING_USE.findall(chunk) for sheet in sheets for chunk in _chunks(archive, sheet))
    table, numbers = np.array(lengths), (np.fromiter(map(int, used), int) for used in uses)
    return sum(int(table.take(each, mode="clip").sum()) for each in numbers)


def _holds_strings(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith("sharedstrings.xml")


def _written_out(table: bytes) -> tuple[int, int, int]:
    """The width, height and size of an ods sheet, which stores a run of like cells or rows once."""
    width = height = size = row_number = 0
    for row in table.split(b"<table:table-row")[1:]:
        tag, *cells = row.replace(b"<table:covered-", b"<table:").split(b"<table:table-cell")
        row_number += (rows := _repeats(tag))
        column_number = 0
        for cell in cells:
            column_number += (columns := _repeats(cell))
            if b"office:value" in cell or b"<text:p" in cell:
                width, height = max(width, column_number), row_number
                size += (rows * columns - 1) * len(cell)
    return width, height, size


def _repeats(element: bytes) -> int:
    return int(found[1]) if (found := _ODS_REPEATS.search(element)) else 1
