"""Reads JSON Lines: url and text, and optionally title, date and author."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ontoshelf import limits
from ontoshelf.crawler.document import (
    PLAIN,
    TOO_LARGE,
    Document,
    Rejection,
    SkippedError,
    paragraphs,
    storable,
)
from ontoshelf.crawler.extract.dates import find_date
from ontoshelf.crawler.imports.lines import read_lines


def read_json_lines(file: Path) -> Iterator[Document | Rejection]:
    for place, line in _rows(file):
        try:
            document, date = _from_json(line)
        except SkippedError as error:
            yield Rejection(f"{file.name}, {place}", str(error))
            continue
        if date and not document.date:
            reason = f"kept without its date, {date[:30]}. Write that like 2024-03-05"
            yield Rejection(f"{file.name}, {place}", reason, whole=False)
        yield document


def _rows(file: Path) -> Iterator[tuple[str, str]]:
    """Each object's place and its JSON."""
    lines = enumerate(read_lines(file), start=1)
    numbered = ((f"line {number}", line) for number, line in lines if line.strip())
    first = list(islice(numbered, 1))
    if not first or isinstance(_parsed(first[0][1]), dict):
        return chain(first, numbered)
    limits.check_size(file, limits.WHOLE_FILE)
    rows = [*first, *numbered]  # one array or object, perhaps laid out over many lines
    text = "\n".join(line for _, line in rows)
    if isinstance(whole := _parsed(text), list):
        return ((f"item {n}", json.dumps(row)) for n, row in enumerate(whole, start=1))
    return iter(rows if whole is None else [("line 1", text)])


def _parsed(text: str) -> object:
    try:
        return json.loads(text.rstrip(", \t"))
    except (ValueError, RecursionError):
        return None


def _from_json(line: str) -> tuple[Document, str]:
    """The page, and its date as written."""
    if (size := len(line.encode())) > limits.PAGE:
        raise SkippedError(TOO_LARGE)
    if not isinstance(found := _parsed(line), dict):
        raise SkippedError("not a JSON object on one line")
    row = {key.strip().lower(): value for key, value in found.items()}
    for key in ("url", "text"):
        if not isinstance(row.get(key), str) or not row[key].strip():
            raise SkippedError(f"no {key}")

    def value(key: str) -> str:
        return paragraphs(storable(str(row.get(key) or "")))

    document = Document(
        url=value("url"),
        media_type=PLAIN,
        size=size,
        title=value("title").replace("\n", " "),
        text=value("text"),
        date=find_date(value("date")),
        author=value("author"),
    )
    return document, value("date")
