"""What is read out of one file or response, before anything is decided about it."""

import datetime
import hashlib
from dataclasses import dataclass
from typing import NamedTuple

HTML = "text/html"
PLAIN = "text/plain"
PDF = "application/pdf"
FEED = "application/rss+xml"
SITEMAP = "application/xml"
NOT_TEXT = "not HTML, PDF or text"
TOO_LARGE = "too large"


class SkippedError(Exception):
    """One page cannot be had or read. The message is a short cause, which summaries count."""


@dataclass(frozen=True)
class Body:
    """A page that has yet to be read."""

    url: str
    content: bytes
    content_type: str


@dataclass(frozen=True)
class Rejection:
    where: str
    reason: str
    whole: bool = True  # False when only a value is left out, and its page is kept


class Link(NamedTuple):
    url: str
    anchor: str = ""
    context: str = ""  # the words around the anchor
    modified: float | None = None  # as a sitemap or feed gives it


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    url: str
    media_type: str
    size: int  # in bytes
    title: str = ""
    text: str = ""  # one paragraph a line
    date: datetime.date | None = None
    author: str = ""
    organisation: str = ""
    links: tuple[Link, ...] = ()
    listings: tuple[str, ...] = ()  # the feeds and sitemaps that it names
    hub: bool = False  # it is there for its links
    noindex: bool = False
    redirect: str | None = None  # by <meta http-equiv="refresh">


def paragraphs(text: str) -> str:
    """One paragraph a line, without blank lines, runs of spaces or NUL."""
    lines = (" ".join(line.split()) for line in text.replace("\0", "").splitlines())
    return "\n".join(filter(None, lines))


def storable(text: str) -> str:
    """JSON and a few encodings can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode("utf-8", "ignore").decode()


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
