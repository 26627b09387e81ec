"""One visit to a URL, wherever it is made: the request, then the reading in a worker process."""

from dataclasses import dataclass, replace

from ontoshelf import limits
from ontoshelf.crawler import urls
from ontoshelf.crawler.document import TOO_LARGE, Body, Document, Rejection, SkippedError
from ontoshelf.crawler.entry import Entry, Kind
from ontoshelf.crawler.extract.reader import Reader, study
from ontoshelf.crawler.focus.wording import Wording
from ontoshelf.crawler.net.client import Client, Response
from ontoshelf.crawler.net.guard import Guard
from ontoshelf.crawler.net.robots import Robots, fetch_robots, header_rules
from ontoshelf.crawler.settings import CrawlSettings


@dataclass(frozen=True)
class Errand:
    entry: Entry
    for_robots: bool  # the rules of its site, and not yet the page


@dataclass(frozen=True)
class Reading:
    response: Response  # without its body
    document: Document
    wording: Wording


Answer = Reading | Response | Robots | SkippedError


class Visitor:
    """A resident that asks at once whatever it is told to. Manners are its caller's concern."""

    def __init__(self, guard: Guard, settings: CrawlSettings, processes: int) -> None:
        self.size = settings.threads
        self._limit = int(settings.page_megabytes * limits.MB)
        self._client = Client(guard, settings)
        self._reader = Reader(study, processes, settings.page_seconds)

    def __call__(self, errand: Errand) -> Answer:
        try:
            if errand.for_robots:
                return fetch_robots(self._client, urls.origin(errand.entry.url))
            return self._visit(errand.entry)
        except SkippedError as error:
            return type(error)(str(error))  # without its causes, whose sockets cannot travel
        except Exception as error:  # whatever one server sends must not stop the crawl
            return SkippedError(f"an answer that cannot be read ({type(error).__name__})")

    def close(self) -> None:
        self._client.close()
        self._reader.close()

    def _visit(self, entry: Entry) -> Reading | Response:
        validators = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified}
        response = self._client.get(
            entry.url,
            max(self._limit, limits.SITEMAP) if _may_be_sitemap(entry) else self._limit,
            {name: value for name, value in validators.items() if value},
        )
        if response.status != 200:
            return response
        if not response.complete:
            raise SkippedError(TOO_LARGE)
        body = Body(entry.url, response.body, response.headers.get("Content-Type", ""))
        if isinstance(studied := self._reader(body), Rejection):
            raise SkippedError(studied.reason)
        return _as_asked(replace(response, body=b""), *studied)


def _as_asked(response: Response, document: Document, wording: Wording) -> Reading | Response:
    """Obeys the page's <meta> redirect and its X-Robots-Tag."""
    if document.redirect and document.redirect != document.url:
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
