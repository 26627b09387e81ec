"""Runs one query and writes its answer. This happens in a worker, which may be killed."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from ontoshelf.errors import InputError, LimitError
from ontoshelf.kg.sparql import formats, guard
from ontoshelf.kg.sparql.messages import Answer, NotAcceptableError, Request
from ontoshelf.kg.store import Store
from ontoshelf.kg.vocabulary import PREFIXES

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?", re.I)


def evaluate(store: Store, request: Request) -> Answer:
    try:
        result = store.query(request)
        if isinstance(result, ox.QuerySolutions | ox.QueryBoolean):
            return _table(result, request)
        return _graph(result, request)
    except SyntaxError as error:
        raise guard.explain(request.text, error) from None
    except (RuntimeError, OSError, ValueError) as error:
        raise InputError(f"The query failed: {error}.") from None


def _graph(triples: Iterator[ox.Triple], request: Request) -> Answer:
    if not request.graph_type:
        raise NotAcceptableError(
            "CONSTRUCT and DESCRIBE are answered in Turtle, RDF/XML, JSON-LD or N-Triples."
        )
    found = list(itertools.islice(triples, request.rows + 1))
    if len(found) > request.rows:
        raise _too_many(request.rows, "triples")
    syntax = ox.RdfFormat.from_media_type(request.graph_type)
    body = ox.serialize(dict.fromkeys(found), format=syntax, prefixes=PREFIXES)
    return Answer(request.graph_type, body or b"")


def _table(result: ox.QuerySolutions | ox.QueryBoolean, request: Request) -> Answer:
    if not request.table_type:
        raise NotAcceptableError("SELECT and ASK are answered in JSON, XML, CSV or TSV.")
    # TSV loses nothing and has a line a row, so rows are counted without passing through Python.
    lines = _Lines(request.rows)
    result.serialize(lines, ox.QueryResultsFormat.TSV)
    rows = ox.parse_query_results(lines.getvalue(), ox.QueryResultsFormat.TSV)
    body = rows.serialize(format=ox.QueryResultsFormat.from_media_type(request.table_type)) or b""
    return Answer(request.table_type, _inert(body) if request.table_type == formats.CSV else body)


class _Lines(io.BytesIO):
    """Takes a heading and so many rows, and stops the query that writes more."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._lines = 0

    def write(self, data: Any) -> int:
        self._lines += data.count(b"\n")
        if self._lines > self._rows + 1:
            raise _too_many(self._rows, "rows")
        return super().write(data)


def _too_many(limit: int, things: str) -> LimitError:
    return LimitError(
        f"The query has more than {limit:,} {things}, which is the limit."
        " Take them in parts with LIMIT and OFFSET, or raise query_rows in [graph]."
    )


def _inert(table: bytes) -> bytes:
    """CSV is opened in spreadsheets, which would run a title such as =CMD() as a formula."""
    csv.field_size_limit(len(table) + 1)
    out = io.StringIO(newline="")
    csv.writer(out).writerows(
        [
            f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
            for cell in row
        ]
        for row in csv.reader(io.StringIO(table.decode(), newline=""))
    )
    return out.getvalue().encode()
