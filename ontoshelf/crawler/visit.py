"""One visit to a URL, as a thread makes it: the request, then the reading in a worker."""

from dataclasses import dataclass, replace

from ontoshelf.crawler.document import LARGEST_SITEMAP, Document, SkippedError
from ontoshelf.crawler.entry import Entry, Kind
from ontoshelf.crawler.extract.pool import ReaderPool
from ontoshelf.crawler.focus.wording import Wording
from ontoshelf.crawler.net.client import Client, Response
from ontoshelf.crawler.net.robots import header_rules


@dataclass(frozen=True)
class Reading:
    response: Response
    document: Document
    wording: Wording


def visit(entry: Entry, client: Client, readers: ReaderPool, limit: int) -> Reading | Response:
    """The page, or the response that came instead. Raises `SkippedError`."""
    validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
    response = client.get(
        entry.url,
        max(limit, LARGEST_SITEMAP) if _may_be_sitemap(entry) else limit,
        {name: value for name, value in validators.items() if value},
    )
    if response.status != 200:
        return response
    if not response.complete:
        raise SkippedError("too large")
    content_type = response.headers.get("Content-Type", "")
    document, wording = readers.study(entry.url, response.body, content_type)
    if document.redirect and document.redirect != entry.url:
        return replace(response, location=document.redirect)
    rules = header_rules(response.headers.get("X-Robots-Tag", ""))
    if "noindex" in rules:
        document = replace(document, noindex=True)
    if "nofollow" in rules:
        document = replace(document, links=(), listings=())
        wording = replace(wording, anchors=[], contexts=[])
    return Reading(response, document, wording)


def _may_be_sitemap(entry: Entry) -> bool:
    """A seed's kind is not known until it has been read."""
    named_so = entry.depth == 0 and entry.url.endswith((".xml", ".xml.gz"))
    return named_so or entry.kind == Kind.LISTING
