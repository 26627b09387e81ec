"""Runs one query and writes its answer. This happens in a worker, which may be killed."""

import csv
import io
import itertools
import re
from typing import Any

import pyoxigraph as ox

from ontoshelf.errors import InputError, LimitError
from ontoshelf.kg.sparql import formats, guard
from ontoshelf.kg.sparql.messages import Answer, NotAcceptableError, Request
from ontoshelf.kg.vocabulary import PREFIXES

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[\d.]+(e[+-]?\d+)?", re.I)


def evaluate(store: ox.Store, request: Request) -> Answer:
    try:
        result = store.query(request.text, prefixes=PREFIXES, **_dataset(request))
        if isinstance(result, ox.QueryTriples):
            return _graph(result, request)
        return _table(result, request)
    except SyntaxError as error:
        raise guard.explain(request.text, error) from None
    except (RuntimeError, OSError, ValueError) as error:
        raise InputError(f"The query failed: {error}.") from None


def _dataset(request: Request) -> dict[str, Any]:
    """The protocol's graphs come first, then the query's, then the union of all."""
    has_from = guard.check(request.text)
    if not request.default_graphs + request.named_graphs:
        return {"use_default_graph_as_union": not has_from}  # the union would override FROM
    guard.check_graphs(request.default_graphs + request.named_graphs)
    return {
        "default_graph": [ox.NamedNode(iri) for iri in dict.fromkeys(request.default_graphs)],
        "named_graphs": [ox.NamedNode(iri) for iri in dict.fromkeys(request.named_graphs)],
    }


def _graph(triples: ox.QueryTriples, request: Request) -> Answer:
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
