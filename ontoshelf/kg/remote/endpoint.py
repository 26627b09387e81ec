"""Requests to a SPARQL server. No message names its address, its user or the password."""

import http.client
import json
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import unquote

import pyoxigraph as ox
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from ontoshelf.errors import InputError, LimitError, NotReadyError
from ontoshelf.kg.settings import ADDRESS
from ontoshelf.kg.sparql.messages import ServerError
from ontoshelf.kg.vocabulary import PREFIXES

Term = ox.NamedNode | ox.BlankNode | ox.Literal
Row = dict[str, Term]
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

    def update(self, sparql: str) -> None:
        self._send(sparql, writing=True)

    def _read(self, sparql: str) -> Any:
        return json.loads(self._send(sparql, writing=False), strict=False)

    def _send(self, sparql: str, *, writing: bool) -> bytes:
        client = self._client(sparql, writing=writing)
        try:
            with client.query().response as response:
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

    def _client(self, sparql: str, *, writing: bool) -> SPARQLWrapper:
        if not (address := self._address):
            raise NotReadyError(
                "The graph is on a SPARQL server, but [graph] names no endpoint."
                " Name it again, or run `ontoshelf build`."
            )
        client = _Client(address["scheme"] + address["place"], returnFormat=JSON)
        client.setCredentials(unquote(address["user"] or ""), unquote(address["password"] or ""))
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setQuery(sparql)
        client.seconds = self._seconds
        if not writing:  # so that Virtuoso gives up when we do
            client.addParameter("timeout", str(max(1000, round(self._seconds * 1000))))
        return client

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


class _Client(SPARQLWrapper):
    """SPARQLWrapper's own sending installs the password for the whole process, and follows
    redirects and proxies with it. This one answers the named server's challenge, and no other."""

    seconds: float

    def _query(self) -> tuple[http.client.HTTPResponse, str]:
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if self.user:
            passwords.add_password(None, self.endpoint, self.user, self.passwd or "")
        self.user = None
        secure = self.endpoint.lower().startswith("https")
        opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.HTTPSHandler() if secure else urllib.request.HTTPHandler(),
            urllib.request.HTTPDigestAuthHandler(passwords),
            _BasicAuth(passwords),
            urllib.request.HTTPErrorProcessor(),
            urllib.request.HTTPDefaultErrorHandler(),
        ):
            opener.add_handler(handler)
        return opener.open(self._createRequest(), timeout=self.seconds), self.returnFormat


class _BasicAuth(urllib.request.HTTPBasicAuthHandler):
    def http_error_401(self, *details: Any) -> Any:  # type: ignore[override]
        try:
            return super().http_error_401(*details)
        except ValueError:  # the server asks for a digest, and there is no user to make one of
            return None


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
