"""Requests to a SPARQL server. No message names its address, its user or the password."""

import http.client
import json
import time
import urllib.error
from typing import Any

import pyoxigraph as ox

from ontoshelf.errors import InputError, LimitError, NotReadyError
from ontoshelf.kg.remote.client import post
from ontoshelf.kg.settings import ADDRESS
from ontoshelf.kg.sparql.messages import ServerError
from ontoshelf.kg.vocabulary import PREFIXES

Term = ox.NamedNode | ox.BlankNode | ox.Literal
Row = dict[str, Term]
PAUSES = (0.1, 0.5, 2, 8)  # seconds
_ROLLED_BACK = " 40001 "  # an SQLSTATE
_BOOLEAN = PREFIXES["xsd"] + "boolean"
_CHECK = "Check the server, and endpoint in [graph]."


class Endpoint:
    def __init__(self, address: str, seconds: float, setting: str = "query_seconds") -> None:
        """`setting` is the one that gave the seconds."""
        self._address = ADDRESS.fullmatch(address)
        self._seconds = seconds
        self._setting = setting

    def select(self, sparql: str) -> list[Row]:
        """As many of the rows as the server gives at once."""
        try:
            rows = self._read(sparql)["results"]["bindings"]
            return [{name: _term(value) for name, value in row.items()} for row in rows]
        except (ValueError, KeyError, TypeError):
            raise _not_sparql() from None

    def ask(self, sparql: str) -> bool:
        try:
            return bool(self._read(sparql)["boolean"])
        except (ValueError, KeyError, TypeError):
            raise _not_sparql() from None

    def size(self, graph: str) -> int:
        [row] = self.select(f"SELECT (COUNT(*) AS ?n) {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")
        return int(row["n"].value)

    def update(self, sparql: str) -> None:
        """Writers can deadlock. The server then undoes one's update, which is safe to repeat."""
        for pause in PAUSES:
            try:
                self._send(sparql, writing=True)
                return
            except ServerError as error:
                if _ROLLED_BACK not in str(error):
                    raise
                time.sleep(pause)
        self._send(sparql, writing=True)

    def _read(self, sparql: str) -> Any:
        return json.loads(self._send(sparql, writing=False), strict=False)

    def _send(self, sparql: str, *, writing: bool) -> bytes:
        if not self._address:
            raise NotReadyError(
                "The graph is on a SPARQL server, but [graph] names no endpoint."
                " Name it and restart the service, or run `ontoshelf build`."
            )
        # So that Virtuoso gives a query up when we do. It takes no less than a second.
        patience = {} if writing else {"timeout": str(max(1000, round(self._seconds * 1000)))}
        try:
            with post(self._address, sparql, self._seconds, **patience) as response:
                # Out of time, Virtuoso answers 200 with what it has found so far.
                if response.headers.get("X-SQL-State"):
                    raise self._too_slow()
                return response.read()
        except urllib.error.HTTPError as error:
            raise self._refused(error, writing=writing) from None
        except (OSError, ValueError, OverflowError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self._too_slow() from None
            said = getattr(cause, "strerror", None) or type(cause).__name__
            raise ServerError(f"The SPARQL server cannot be reached: {said}. {_CHECK}") from None

    def _too_slow(self) -> LimitError:
        return LimitError(
            f"The SPARQL server gave no whole answer within {self._seconds:g} s or its own limit."
            f" Check the server, or raise {self._setting} in [graph]."
        )

    def _refused(self, error: urllib.error.HTTPError, *, writing: bool) -> Exception:
        with error:
            if error.code in (401, 403):
                return ServerError(f"The SPARQL server refused the user or password. {_CHECK}")
            if error.code not in (400, 500):
                return ServerError(f"The SPARQL server answered HTTP {error.code}. {_CHECK}")
            lines = error.read(300).decode(errors="replace").strip().splitlines()
        said = lines[0].rstrip(". ") if lines else f"HTTP {error.code}"
        if "S1T00" in said or "S1TAT" in said:
            return self._too_slow()
        if writing:
            return ServerError(f"The SPARQL server refused an update: {said}. {_CHECK}")
        return InputError(f"The SPARQL server could not run the query: {said}.")


def _term(value: dict[str, str]) -> Term:
    text = value["value"]
    if value["type"] == "uri":
        return ox.NamedNode(text)
    if value["type"] == "bnode":
        return ox.BlankNode("b" + text.encode().hex())  # Virtuoso's are written as nodeID://b1
    if "xml:lang" in value:
        return ox.Literal(text, language=value["xml:lang"])
    if (datatype := value.get("datatype")) == _BOOLEAN:
        return ox.Literal(text in ("true", "1"))
    return ox.Literal(text, datatype=ox.NamedNode(datatype) if datatype else None)


def _not_sparql() -> ServerError:
    return ServerError(f"The SPARQL server's answer is not SPARQL results. {_CHECK}")
