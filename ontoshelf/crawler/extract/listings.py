"""Reads the lists of a site's pages: sitemaps, and RSS and Atom feeds."""

import re
from typing import Any

from lxml import etree

from ontoshelf.crawler import urls
from ontoshelf.crawler.document import FEED, SITEMAP, Document, Link, SkippedError
from ontoshelf.crawler.extract.charset import decode_page
from ontoshelf.crawler.extract.dates import timestamp

MOST_ENTRIES = 50_000  # the sitemap protocol's own limit
_MARKUP = re.compile(r"<[^<>]*>")


def read_listing(url: str, body: bytes, content_type: str = "") -> Document:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(decode_page(body, content_type)[0].strip().encode(), parser)
    if root is None:
        raise SkippedError("a damaged feed or sitemap")
    kind = root.tag.rpartition("}")[2]
    entries = list(root.iter("{*}sitemap", "{*}item", "{*}entry")) + root.findall("{*}url")
    links = tuple(filter(None, (_link(url, entry) for entry in entries[:MOST_ENTRIES])))
    nested = kind == "sitemapindex"
    return Document(
        url=url,
        media_type=SITEMAP if nested or kind == "urlset" else FEED,
        size=len(body),
        links=() if nested else links,
        listings=tuple(link.url for link in links) if nested else (),
        hub=True,
    )


def _link(base: str, entry: Any) -> Link | None:
    atom = (
        link.get("href")
        for link in entry.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    )
    href = _text(entry, "loc", "link") or next(atom, None) or _text(entry, "guid")
    if not href or not (url := urls.resolve(base, href)):
        return None
    summary = _MARKUP.sub(" ", _text(entry, "description", "summary")[:2000])
    modified = timestamp(_text(entry, "lastmod", "updated", "pubDate", "date", "published"))
    return Link(url, _text(entry, "title")[:200], " ".join(summary.split())[:300], modified)


def _text(entry: Any, *names: str) -> str:
    texts = ((entry.findtext("{*}" + name) or "").strip() for name in names)
    return next(filter(None, texts), "")
