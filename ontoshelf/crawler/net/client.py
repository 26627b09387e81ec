"""One request, within limits of time and size. Redirects are the caller's to judge."""

import importlib.metadata
import os
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote

import requests
import urllib3

from ontoshelf.crawler import urls
from ontoshelf.crawler.document import NOT_TEXT, SkippedError
from ontoshelf.crawler.net.guard import Guard
from ontoshelf.crawler.net.transport import Transport
from ontoshelf.crawler.settings import AGENT, CrawlSettings

CONNECT_SECONDS = 10
MOST_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)
_MEDIA = ("image/", "video/", "audio/", "font/")


class UnreachableError(SkippedError):
    """The host, rather than the page, seems to be at fault."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]  # by name in any case
    body: bytes = b""
    complete: bool = True  # False when the body went past its limit
    location: str | None = None


class Client:
    """Any thread may call it."""

    def __init__(self, guard: Guard, settings: CrawlSettings) -> None:
        self._guard = guard
        self._seconds = settings.page_seconds
        self._headers = {
            "User-Agent": user_agent(settings.contact),
            "Accept": "text/html, application/pdf, application/xml;q=0.9, */*;q=0.5",
            "Accept-Encoding": "gzip, deflate",
        }
        self._transports: list[Transport] = []
        self._idle: list[Transport] = []

    def get(self, url: str, limit: int, headers: Mapping[str, str] | None = None) -> Response:
        with self._borrowed() as transport:
            return self._timed(transport, url, limit, {**self._headers, **(headers or {})})

    def close(self) -> None:
        """Also ends the requests under way."""
        for transport in self._transports:
            transport.cut()
            transport.close()

    @contextmanager
    def _borrowed(self) -> Iterator[Transport]:
        try:
            transport = self._idle.pop()
        except IndexError:
            self._transports.append(transport := Transport(self._guard))
        try:
            yield transport
        finally:
            self._idle.append(transport)

    def _timed(
        self, transport: Transport, url: str, limit: int, headers: Mapping[str, str]
    ) -> Response:
        transport.was_cut = False
        alarm = threading.Timer(self._seconds, transport.cut)
        alarm.start()
        try:
            response = self._exchange(transport, url, limit, headers)
        except (OSError, urllib3.exceptions.HTTPError, ValueError) as error:
            raise (UnreachableError("timed out") if transport.was_cut else _told(error)) from error
        finally:
            alarm.cancel()
        if transport.was_cut:  # a body without a length ends quietly
            raise UnreachableError("timed out")
        return response

    def _exchange(
        self, transport: Transport, url: str, limit: int, headers: Mapping[str, str]
    ) -> Response:
        request = requests.PreparedRequest()
        request.prepare("GET", url, headers)
        timeout = (min(CONNECT_SECONDS, self._seconds), self._seconds)
        verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        with transport.send(request, stream=True, timeout=timeout, verify=verify) as reply:
            status = reply.status_code
            if reply.headers.get("Content-Type", "").startswith(_MEDIA) and status == 200:
                raise SkippedError(NOT_TEXT)
            if status == 304:
                reply.raw.drain_conn()  # it has no body, and frees the connection for the next
            if status != 200:
                return Response(status, reply.headers, location=_location(url, reply))
            body = bytearray()
            for chunk in reply.iter_content(2**16):
                body += chunk
                if len(body) > limit:
                    return Response(status, reply.headers, bytes(body[:limit]), complete=False)
            return Response(status, reply.headers, bytes(body))


def user_agent(contact: str) -> str:
    about = "; ".join(filter(None, ("a library's subject crawler", contact)))
    return f"{AGENT}/{importlib.metadata.version('ontoshelf')} ({about})"


def _location(url: str, reply: requests.Response) -> str | None:
    if reply.status_code not in REDIRECTS or not (location := reply.headers.get("Location")):
        return None
    # Servers send Chinese unescaped, in any encoding. Its bytes go back as they came.
    return urls.resolve(url, quote(location, "%/:?#[]@!$&'()*+,;=", "latin-1", "replace"))


def _told(error: Exception) -> SkippedError:
    if isinstance(error, requests.exceptions.SSLError):
        return UnreachableError("a bad certificate or TLS set-up")
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return SkippedError("damaged compression")
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, socket.gaierror):
            return UnreachableError("an unknown host")
        if isinstance(cause, ConnectionRefusedError):
            return UnreachableError("connection refused")
        if isinstance(cause, TimeoutError):
            return UnreachableError("timed out")
        cause = cause.__cause__ or cause.__context__
    return UnreachableError("a broken connection")
