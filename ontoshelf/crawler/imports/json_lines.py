"""Reads JSON Lines: url and text, and optionally title, date and author."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ontoshelf.crawler.document import (
    PLAIN,
    Document,
    Rejection,
    SkippedError,
    paragraphs,
    storable,
)
from ontoshelf.crawler.extract.dates import find_date
from ontoshelf.text.decode import decode


def read_json_lines(file: Path) -> Iterator[Document | Rejection]:
    for place, line in _lines(file):
        try:
            document, date = _from_json(line)
        except SkippedError as error:
            yield Rejection(f"{file.name}, {place}", str(error))
            continue
        if date and not document.date:
            reason = f"kept without its date, {date[:30]}. Write that like 2024-03-05"
            yield Rejection(f"{file.name}, {place}", reason, whole=False)
        yield document


def _lines(file: Path) -> Iterator[tuple[str, str]]:
    content = file.read_bytes()
    text = decode(gzip.decompress(content) if file.suffix.lower() == ".gz" else content, file.name)
    try:
        whole = json.loads(text)  # one array or object, perhaps laid out over many lines
    except (ValueError, RecursionError):
        lines = enumerate(re.split(r"\r\n?|\n", text), start=1)
        return ((f"line {number}", line) for number, line in lines if line.strip())
    if isinstance(whole, list):
        return ((f"item {number}", json.dumps(row)) for number, row in enumerate(whole, start=1))
    return iter([("line 1", text)])


def _from_json(line: str) -> tuple[Document, str]:
    """The page, and its date as written."""
    try:
        row = {key.strip().lower(): value for key, value in json.loads(line.rstrip(", \t")).items()}
    except (ValueError, AttributeError, RecursionError):
        raise SkippedError("not a JSON object on one line") from None
    for key in ("url", "text"):
        if not isinstance(row.get(key), str) or not row[key].strip():
            raise SkippedError(f"no {key}")

    def value(key: str) -> str:
        return paragraphs(storable(str(row.get(key) or "")))

    document = Document(
        url=value("url"),
        media_type=PLAIN,
        size=len(line.encode()),
        title=value("title").replace("\n", " "),
        text=value("text"),
        date=find_date(value("date")),
        author=value("author"),
    )
    return document, value("date")
