"""One request through SPARQLWrapper."""

import re
import urllib.request
from http.client import HTTPResponse
from typing import Any
from urllib.parse import unquote

from SPARQLWrapper import JSON, POST, SPARQLWrapper


def post(address: re.Match[str], sparql: str, seconds: float, **parameters: str) -> HTTPResponse:
    """`address` is a match of the settings' `ADDRESS`."""
    client = _Client(address, seconds)
    client.setMethod(POST)
    client.setOnlyConneg(True)
    client.setQuery(sparql)
    for name, value in parameters.items():
        client.addParameter(name, value)
    return client.query().response


class _Client(SPARQLWrapper):
    """SPARQLWrapper's own sending installs the password for the whole process, and follows
    redirects and proxies with it. This one answers the named server's challenge, and no other."""

    def __init__(self, address: re.Match[str], seconds: float) -> None:
        super().__init__(address["scheme"] + address["place"], returnFormat=JSON)
        self._seconds = seconds
        self._passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if address["user"]:
            user, password = unquote(address["user"]), unquote(address["password"] or "")
            self._passwords.add_password(None, self.endpoint, user, password)

    def _query(self) -> tuple[HTTPResponse, str]:
        secure = self.endpoint.lower().startswith("https")
        opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.HTTPSHandler() if secure else urllib.request.HTTPHandler(),
            urllib.request.HTTPDigestAuthHandler(self._passwords),
            _BasicAuth(self._passwords),
            urllib.request.HTTPErrorProcessor(),
            urllib.request.HTTPDefaultErrorHandler(),
        ):
            opener.add_handler(handler)
        return opener.open(self._createRequest(), timeout=self._seconds), self.returnFormat


class _BasicAuth(urllib.request.HTTPBasicAuthHandler):
    def http_error_401(self, *details: Any) -> Any:
        try:
            return super().http_error_401(*details)
        except ValueError:  # the server asks for a digest, and there is no user to make one of
            return None
