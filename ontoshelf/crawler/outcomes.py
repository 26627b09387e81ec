"""What each kind of answer means for a URL, its page and its next visit."""

import time

from ontoshelf.crawler import urls
from ontoshelf.crawler.discovery import Discovery
from ontoshelf.crawler.document import FEED, SITEMAP, Document, digest
from ontoshelf.crawler.entry import Entry, Kind, Status
from ontoshelf.crawler.focus.target import Target
from ontoshelf.crawler.ledger import Ledger
from ontoshelf.crawler.net.client import MOST_REDIRECTS
from ontoshelf.crawler.plan import Plan
from ontoshelf.crawler.schedule import Schedule
from ontoshelf.crawler.store import PageStore, Saved
from ontoshelf.crawler.summary import Tally
from ontoshelf.crawler.visit import Reading

MOST_FAILURES = 8  # crawls in a row, after which a page counts as gone
SENTENCE_ENDS = tuple("。！？.!?”")


class Outcomes:
    """Each method runs inside one transaction, so that a crash loses a whole visit or none."""

    def __init__(
        self,
        plan: Plan,
        target: Target,
        schedule: Schedule,
        ledger: Ledger,
        discovery: Discovery,
        store: PageStore,
        tally: Tally,
    ) -> None:
        self._plan = plan
        self._target = target
        self._schedule = schedule
        self._ledger = ledger
        self._discovery = discovery
        self._store = store
        self._tally = tally
        self._routes: dict[Entry, tuple[str, ...]] = {}  # the redirects that led to an entry
        self._set_backs: set[Entry] = set()  # a crawl's retries count as one failure

    def read(self, entry: Entry, reading: Reading) -> None:
        document = reading.document
        entry.membership = self._target.membership(reading.wording)
        entry.kind = _kind(entry, document)
        entry.etag = reading.response.headers.get("ETag", "")
        entry.last_modified = reading.response.headers.get("Last-Modified", "")
        found = self._discovery.follow(entry, reading, entry.membership)
        before, entry.digest = entry.digest, digest(f"{document.title}\n{document.text}")
        # A leaf's sidebar gains links all day, so only a hub's new links count as change.
        changed = entry.digest != before or (entry.kind != Kind.LEAF and bool(found))
        was_kept = bool(entry.page)  # if it is no longer, that may be a passing error page
        kept = self._keep_or_drop(entry, document, changed)
        self._discovery.note_yield(entry, document.text, found, kept)
        self._fetched(entry, changed, was_kept)
        if entry.depth == 0 and entry.kind == Kind.LISTING:
            self._check_reach(entry, document)

    def unchanged(self, entry: Entry) -> None:
        self._tally.counts["unchanged"] += 1
        if entry.page:
            self._store.confirm(entry.page)
        self._fetched(entry, changed=False)

    def moved(self, entry: Entry, location: str, for_good: bool) -> Entry | None:
        """The entry to fetch in its place, if the redirect may be followed."""
        route = (*self._routes.get(entry, ()), entry.url)
        if location in route or len(route) > MOST_REDIRECTS:
            self.failed(entry, "too many redirects")
        elif location not in self._discovery.scope:
            self.failed(entry, "a redirect out of scope")
            self._tally.advice[entry.url] = f"To follow it, make {location} a seed."
        else:
            self._note_move(entry, location, for_good)
            successor = self._discovery.enter(location, entry.depth, entry.anchor, entry.kind)
            self._routes[successor] = route
            return successor
        return None

    def gone(self, entry: Entry, cause: str) -> None:
        self._tally.failures[entry.url] = cause
        self._set_back(entry, Status.GONE, cause)
        self._forget(entry)

    def blocked(self, entry: Entry, cause: str) -> None:
        """Only for a seed is that a failure."""
        if entry.depth == 0:
            self._tally.failures[entry.url] = cause
        else:
            self._tally.skipped[entry.url] = cause
        self._set_back(entry, Status.BLOCKED, cause)
        self._forget(entry)

    def failed(self, entry: Entry, cause: str) -> None:
        self._tally.failures[entry.url] = cause
        self._set_back(entry, Status.FAILED, cause)
        if entry.failures >= MOST_FAILURES:
            self._forget(entry)

    def _check_reach(self, seed: Entry, listing: Document) -> None:
        """Feeds are often served from another host than their pages."""
        listed = [link.url for link in listing.links]
        if listed and not any(url in self._discovery.scope for url in listed):
            self._tally.failures[seed.url] = "a list of pages out of scope"
            self._tally.advice[seed.url] = f"To follow it, make {urls.origin(listed[0])}/ a seed."

    def _note_move(self, entry: Entry, location: str, for_good: bool) -> None:
        """A site under repair sends every page to one notice, so a passing move retires none."""
        changed = entry.detail != location
        entry.status, entry.detail = Status.MOVED, location
        entry.failures += 1
        if for_good or entry.failures >= MOST_FAILURES:
            self._forget(entry)
        self._schedule.after_visit(entry, changed, wanted=entry.depth == 0 or bool(entry.page))
        self._ledger.save(entry)

    def _keep_or_drop(self, entry: Entry, document: Document, changed: bool) -> bool:
        """True if the page is kept, and is no copy."""
        relevant = self._plan.keep_all or (entry.membership or 0) >= self._plan.threshold
        if relevant and _has_text(document) and not document.noindex:
            entry.page, saved = self._store.save(document)
            name = {Saved.DUPLICATE: "duplicates", Saved.UNCHANGED: "unchanged"}.get(saved, "kept")
            self._tally.counts["kept" if name == "unchanged" and not entry.position else name] += 1
            return saved != Saved.DUPLICATE
        self._release(entry)
        if not changed:
            self._tally.counts["unchanged"] += 1
        elif document.noindex:
            self._tally.skipped[entry.url] = "marked noindex"
        elif not _has_text(document):
            self._tally.skipped[entry.url] = "no text of its own"
        else:
            self._tally.counts["off_topic"] += 1
        return False

    def _fetched(self, entry: Entry, changed: bool, was_kept: bool = False) -> None:
        self._tally.counts["fetched"] += 1
        if entry.position is None:
            entry.position = self._ledger.fetched = self._ledger.fetched + 1
        entry.status, entry.detail, entry.failures = Status.FETCHED, "", 0
        wanted = was_kept or bool(entry.page) or entry.kind != Kind.LEAF
        self._schedule.after_visit(entry, changed, wanted)
        self._ledger.save(entry)

    def _set_back(self, entry: Entry, status: Status, cause: str) -> None:
        entry.status, entry.detail = status, cause
        entry.failures += entry not in self._set_backs
        self._set_backs.add(entry)
        entry.due_at = time.time() + self._schedule.retry_interval(entry)
        self._ledger.save(entry)

    def _forget(self, entry: Entry) -> None:
        """Without its validators, a page that comes back is downloaded and kept again."""
        entry.etag = entry.last_modified = entry.digest = ""
        self._release(entry)
        self._ledger.save(entry)

    def _release(self, entry: Entry) -> None:
        if page := entry.page:
            entry.page = None
            self._ledger.save(entry)
            if not self._ledger.is_kept(page):
                self._store.retire(page)
                self._tally.counts["retired"] += 1


def _kind(entry: Entry, document: Document) -> Kind:
    if document.media_type in (FEED, SITEMAP):
        return Kind.LISTING
    return Kind.HUB if document.hub or (entry.depth == 0 and document.links) else Kind.LEAF


def _has_text(document: Document) -> bool:
    """A short notice in a large menu has a sentence. A list of links has only headings."""
    if not document.hub:
        return bool(document.text)
    return any(line.endswith(SENTENCE_ENDS) for line in document.text.splitlines())
