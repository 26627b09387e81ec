"""Takes the links of fetched pages into the ledger and onto the agenda."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ontoshelf.crawler import urls
from ontoshelf.crawler.agenda import Agenda
from ontoshelf.crawler.document import SITEMAP
from ontoshelf.crawler.entry import Entry, Kind, Lesson, Status
from ontoshelf.crawler.ledger import Ledger
from ontoshelf.crawler.plan import Plan, Scope
from ontoshelf.crawler.summary import Tally
from ontoshelf.crawler.visit import Reading

TRAP = "a URL trap"
MOST_BARREN = 25  # pages of one shape in a row with nothing new but more of their like
_NUMBERS = re.compile(r"\d+")


class Discovery:
    def __init__(self, plan: Plan, ledger: Ledger, agenda: Agenda, tally: Tally) -> None:
        self.scope = Scope(plan)
        self._deepest = plan.deepest
        self._ledger = ledger
        self._agenda = agenda
        self._tally = tally
        self._barren: Counter[str] = Counter()
        self._texts: set[int] = set()

    def admits(self, entry: Entry) -> bool:
        return entry.depth <= self._deepest and entry.url in self.scope

    def is_barren(self, entry: Entry) -> bool:
        """Whether it looks like one more page of an endless calendar."""
        return entry.status == Status.QUEUED and self._barren[urls.shape(entry.url)] >= MOST_BARREN

    def note_yield(self, entry: Entry, text: str, found: Sequence[Entry], kept: bool) -> None:
        shape, words = urls.shape(entry.url), hash(_NUMBERS.sub("", text))
        leads_on = [urls.shape(other.url) == shape for other in found]
        if kept or (text and words not in self._texts) or not all(leads_on):
            self._barren[shape] = 0
        elif leads_on:
            self._barren[shape] += 1
        self._texts.add(words)

    def enter(self, url: str, depth: int, anchor: str = "", kind: Kind = Kind.LEAF) -> Entry:
        """The URL's entry, made if it is new, and brought nearer if this way to it is shorter."""
        entry = self._ledger.by_url.get(url)
        if entry is None:
            return self._ledger.add(url, depth, anchor, kind)
        if entry.status == Status.QUEUED and len(anchor.split()) > len(entry.anchor.split()):
            entry.anchor = anchor
            self._ledger.save(entry)
        self._bring_nearer(entry, depth)
        return entry

    def add_listings(self, listings: Iterable[str], depth: int) -> None:
        new = [url for url in listings if url in self.scope and url not in self._ledger.by_url]
        self._queue([self.enter(url, depth, kind=Kind.LISTING) for url in new])

    def follow(self, page: Entry, reading: Reading, membership: float) -> list[Entry]:
        """Enters the page's links and learns from it. Returns the entries that are new."""
        document, wording = reading.document, reading.wording
        new, linked, contexts = [], [], []
        links = zip(document.links, wording.anchors, wording.contexts, strict=True)
        for link, anchor, context in links:
            known = link.url in self._ledger.by_url
            if link.url == page.url or not (known or self._is_worth_entering(link.url)):
                continue
            entry = self.enter(link.url, page.depth + 1, anchor)
            linked.append(entry)
            contexts.append((entry.id, context))
            if not known:
                new.append(entry)
            elif link.modified:
                self._note_modified(entry, link.modified)
        if document.media_type != SITEMAP:  # it lists everything, so it vouches for nothing
            lesson = Lesson(page.id, membership, wording.terms, contexts)
            self._ledger.remember(lesson)
            self._agenda.frontier.learn(page, lesson, linked)
        self._queue(new)
        if document.hub or page.depth == 0:  # an article's own feed holds only its comments
            self.add_listings(document.listings, page.depth + 1)
        return new

    def _is_worth_entering(self, url: str) -> bool:
        if url not in self.scope or urls.is_media(url):
            return False
        if trap := urls.is_trap(url):
            self._tally.skipped[url] = TRAP
        return not trap

    def _note_modified(self, entry: Entry, modified: float) -> None:
        """A sitemap or feed says that a page has changed since it was fetched."""
        if entry.crawled_at and entry.crawled_at < modified and self.admits(entry):
            entry.due_at = 0
            self._ledger.save(entry)
            self._agenda.add_first([entry])

    def _bring_nearer(self, entry: Entry, depth: int) -> None:
        """What was too deep by the first way to it may be within reach by a later one."""
        pending = [(entry, depth)]
        for entry, depth in pending:
            if depth < entry.depth:
                was_too_deep, entry.depth = entry.depth > self._deepest, depth
                self._ledger.save(entry)
                if entry.status != Status.QUEUED:
                    pending += [(linked, depth + 1) for linked in self._ledger.links_of(entry)]
                elif was_too_deep:
                    self._queue([entry])

    def _queue(self, entries: list[Entry]) -> None:
        self._agenda.add_new([entry for entry in entries if self.admits(entry)])
