"""What one crawl fetches next from each host: what is due, then what is new, then the rest."""

from collections.abc import Sequence

from ontoshelf.crawler import urls
from ontoshelf.crawler.entry import Entry, Kind
from ontoshelf.crawler.focus.frontier import Frontier

PAGES_PER_LISTING = 5  # a site with a thousand sitemaps must not spend the budget on them


class Agenda:
    """Hands out each entry once, unless it is put back."""

    def __init__(self, frontier: Frontier, exploring: bool) -> None:
        self.frontier = frontier
        self._abandoned: set[str] = set()
        self._exploring = exploring
        self._first, self._listings, self._last = Frontier(), Frontier(), Frontier()
        self._taken: set[Entry] = set()
        self._listing_credit = PAGES_PER_LISTING
        self._room = 0  # for new pages, when those that come first have theirs

    def add_first(self, entries: Sequence[Entry]) -> None:
        self._first.add(self._open(entries))

    def add_last(self, entries: Sequence[Entry]) -> None:
        self._last.add(self._open(entries))

    def add_new(self, entries: Sequence[Entry]) -> None:
        if self._exploring:
            entries = self._open(entries)
            self._listings.add([entry for entry in entries if entry.kind == Kind.LISTING])
            self.frontier.add([entry for entry in entries if entry.kind != Kind.LISTING])

    def put_back(self, entry: Entry, first: bool) -> None:
        self._taken.remove(entry)
        if first:
            self._first.queues[urls.host(entry.url)].appendleft(entry)
        else:
            self.add_last([entry])

    def abandon(self, place: str) -> None:
        """Leaves the entries of a host, or of one origin, for a later crawl."""
        self._abandoned.add(place)
        for source in self._sources():
            source.keep_only(self._is_open)

    def hosts(self, budget: int) -> list[str]:
        """Those with an entry worth one of the `budget` requests that are left."""
        self._room = budget - sum(map(len, self._first.queues.values()))
        if self._room > 0:
            self.frontier.prepare(self._room)
        sources = self._sources() if self._room > 0 else [self._first]
        return list({host: None for s in sources for host, queue in s.queues.items() if queue})

    def pop(self, host: str) -> Entry | None:
        """The next entry of one of the latest `hosts`, or None if that turns out to be taken."""
        sources = self._sources()
        if self._listing_credit < PAGES_PER_LISTING:
            sources = [self._first, self.frontier, self._listings, self._last]
        source = next(source for source in sources if source.queues.get(host))
        entry = source.pop(host)
        if entry in self._taken:
            return None
        self._taken.add(entry)
        self._listing_credit = 0 if source is self._listings else self._listing_credit + 1
        return entry

    def _sources(self) -> list[Frontier]:
        return [self._first, self._listings, self.frontier, self._last]

    def _open(self, entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry not in self._taken and self._is_open(entry)]

    def _is_open(self, entry: Entry) -> bool:
        return self._abandoned.isdisjoint((urls.host(entry.url), urls.origin(entry.url)))
