"""Reads an HTML page."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from ontoshelf.crawler import urls
from ontoshelf.crawler.document import HTML, Document, Link
from ontoshelf.crawler.extract.charset import decode_page
from ontoshelf.crawler.extract.layout import Anchor, Layout, lay_out
from ontoshelf.crawler.extract.maintext import main_text
from ontoshelf.crawler.extract.metadata import Metadata
from ontoshelf.crawler.settings import AGENT

MOST_LINKS = 2000
_REFRESH = re.compile(r"""\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.I)
_FEEDS = 'link[rel="alternate"][type*="rss"], link[rel="alternate"][type*="atom"]'


def read_html(url: str, body: bytes, content_type: str = "") -> Document:
    source, encoding = decode_page(body, content_type)
    tree = LexborHTMLParser(source, scripting=True)  # so that <noscript> sends it nowhere
    layout = lay_out(tree.body) if tree.body else Layout()
    text = main_text(layout)
    metadata = Metadata(tree, _around_opening(layout, text))
    base = next((urls.resolve(url, href) for href in _values(tree, "base", "href")), None) or url
    rules = set(re.split(r"[\s,]+", ",".join(metadata.tags("robots", AGENT)).lower()))
    follow = not rules & {"nofollow", "none"}
    frames = [Anchor(source, "", "") for source in _values(tree, "frame, iframe", "src")]
    links = _links(base, layout.anchors + frames, encoding) if follow else ()
    feeds = (urls.resolve(base, href) for href in _values(tree, _FEEDS, "href") if follow)
    moves = filter(None, map(_REFRESH.match, metadata.tags("refresh")))
    is_stub = len(text) < 200 and len(links) < 5
    return Document(
        url=url,
        media_type=HTML,
        size=len(body),
        title=metadata.title(),
        text=text,
        date=metadata.date(),
        author=metadata.author(),
        organisation=metadata.organisation(),
        links=links,
        listings=tuple(filter(None, feeds)),
        hub=_is_hub(text, links),
        noindex=bool(rules & {"noindex", "none"}),
        redirect=next((urls.resolve(base, move[1]) for move in moves if is_stub), None),
    )


def _links(base: str, anchors: list[Anchor], encoding: str) -> tuple[Link, ...]:
    """One for each address, with its fullest anchor: a picture and a headline often share one."""
    found: dict[str, Link] = {}
    for anchor in anchors[:MOST_LINKS]:
        url = None if anchor.href.startswith("#") else urls.resolve(base, anchor.href, encoding)
        if url and (url not in found or len(anchor.text) > len(found[url].anchor)):
            found[url] = Link(url, anchor.text, anchor.context)
    return tuple(found.values())


def _is_hub(text: str, links: tuple[Link, ...]) -> bool:
    """A hub has little to say beside its links."""
    return len(text.encode()) < min(600, sum(len(link.anchor.encode()) for link in links))


def _around_opening(layout: Layout, text: str) -> list[str]:
    """The lines where a byline would be: about the main text's opening, and at its end."""
    lines, kept = [line.text for line in layout.lines], text.splitlines()
    if not kept:
        return []
    start = lines.index(next((line for line in kept if len(line) > 30), kept[0]))
    return lines[max(0, start - 20) : start][::-1] + lines[start : start + 3] + kept[-3:]


def _values(tree: LexborHTMLParser, selector: str, name: str) -> Iterator[str]:
    return (value for node in tree.css(selector) if (value := node.attributes.get(name)))
