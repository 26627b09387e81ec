"""Tells what a body is by its first bytes, since servers mislabel, and reads it as that."""

import re
import zlib
from dataclasses import replace

from ontoshelf import limits
from ontoshelf.crawler import urls
from ontoshelf.crawler.document import (
    NOT_TEXT,
    PLAIN,
    TOO_LARGE,
    Document,
    SkippedError,
    paragraphs,
    storable,
)
from ontoshelf.crawler.extract.charset import decode_page
from ontoshelf.crawler.extract.html import read_html
from ontoshelf.crawler.extract.listings import read_listing
from ontoshelf.crawler.extract.pdf import read_pdf

LONGEST_TEXT = 200_000  # characters kept of one page
_ROOT = re.compile(rb"<(?:\w+:)?(\w+)[\s>]")
_LISTINGS = {b"rss", b"feed", b"rdf", b"urlset", b"sitemapindex"}


def read_document(url: str, body: bytes, content_type: str = "") -> Document:
    document = _read(url, _unpacked(body), content_type.lower())
    return replace(document, title=document.title[:300], text=document.text[:LONGEST_TEXT])


def _read(url: str, body: bytes, content_type: str) -> Document:
    head = body[:2048]
    if head.lstrip().startswith(b"%PDF-"):
        return read_pdf(url, body)
    if b"\0" in head[:200] and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise SkippedError(NOT_TEXT)
    root = match[1].lower() if (match := _ROOT.search(head)) else None
    if root in _LISTINGS:
        return read_listing(url, body, content_type)
    if "html" in content_type or root == b"html" or (root and not content_type):
        return read_html(url, body, content_type)
    if content_type and not content_type.startswith(PLAIN):
        raise SkippedError(NOT_TEXT)
    text = paragraphs(storable(decode_page(body, content_type)[0]))
    title = urls.file_name(url).rsplit(".", 1)[0]
    return Document(url=url, media_type=PLAIN, size=len(body), title=title, text=text)


def _unpacked(body: bytes) -> bytes:
    """Sitemaps are often .gz files, which HTTP does not unpack."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    unpacker = zlib.decompressobj(wbits=31)
    unpacked = unpacker.decompress(body, limits.SITEMAP)
    if unpacker.unconsumed_tail:
        raise SkippedError(TOO_LARGE)
    return unpacked
