"""Keeps other sites' pages from reading or writing through a librarian's browser."""

import ipaddress
from urllib.parse import urlsplit

from flask import current_app, request
from werkzeug.exceptions import BadRequest, Forbidden

from ontoshelf.service.context import settings
from ontoshelf.service.security import access

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def check_host() -> None:
    """A name that is not ours may be a web page's own, pointed at this machine to read from it."""
    try:
        name = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
    except ValueError:
        name = ""
    listening = current_app.config["LISTENING"]
    is_named = name in {host.lower() for host in (listening, *settings().hosts)}
    if not (is_loopback(name) or is_named or (_address(name) and not is_loopback(listening))):
        raise BadRequest(
            "This service does not answer to that name. Add it to hosts, under [service]."
        )


def check_write() -> None:
    """Browsers say where a request comes from, and no page can change what they say.

    A request with neither header is a program's, which has no librarian's cookie to misuse.
    """
    if request.method in SAFE_METHODS or access.part():  # those parts only answer questions
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        is_ours = site in ("same-origin", "none")
    else:  # over plain HTTP, beyond loopback
        is_ours = request.origin is None or request.origin.partition("://")[2] == request.host
    if not is_ours:
        raise Forbidden("Another site may not change this workspace. Use the workbench itself.")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
