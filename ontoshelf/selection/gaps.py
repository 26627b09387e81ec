"""The gap report: subjects that the web talks of more and more, and the shelves hardly at all."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from ontoshelf.catalog.book import Book, Kind
from ontoshelf.catalog.catalog import Catalog
from ontoshelf.errors import NotReadyError
from ontoshelf.recommend.recommender import Recommender
from ontoshelf.topics.values import Term

MOST_TERMS = 500
RECENT_YEARS = 5
ENOUGH = 5.0  # recent books, with which a subject is half covered
OLD_BOOK = 0.1  # what an older book counts for
RELEVANT = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap:
    subject: str
    score: float
    trend: float
    held: int
    recent: int  # of those held, the ones from the offers' last five years, or undated
    newest: int | None  # the year of the newest held
    offered: int
    books: tuple[Book, ...]  # the most relevant of those offered


def thinness(recent: int, old: int) -> float:
    """1 for a subject with no books, and a half for one that has just enough."""
    return ENOUGH / (ENOUGH + recent + OLD_BOOK * old)


def find(
    terms: Iterable[Term],
    catalog: Catalog,
    recommender: Recommender,
    hidden: Set[int],
    limit: int,
    books: int,
) -> list[Gap]:
    """The widest gaps first. A subject whose books a wider gap has all named is left out."""
    rising = sorted((t for t in terms if t.trend > 0), key=lambda t: (-t.trend * t.score, t.key))
    if not rising:
        raise NotReadyError(
            "No subject is rising: that takes pages of several dates. "
            "Run `ontoshelf crawl` or `import pages`, then `build`."
        )
    found = (_gap(term, catalog, recommender, hidden, books) for term in rising[:MOST_TERMS])
    gaps, named = list[Gap](), set[int]()
    for gap in sorted(filter(None, found), key=lambda gap: (-gap.score, gap.subject)):
        if not named.issuperset(ids := [book.id for book in gap.books]):
            named.update(ids)
            gaps.append(gap)
    return gaps[:limit]


def _gap(
    term: Term, catalog: Catalog, recommender: Recommender, hidden: Set[int], books: int
) -> Gap | None:
    held_ids = recommender.books_under(term.label, Kind.HOLDINGS)
    under = set(recommender.books_under(term.label, Kind.OFFERS)) - hidden
    if not under or thinness(0, len(held_ids)) <= 0.5:
        return None
    relevance = recommender.relevance(term.label)
    ids = sorted(under, key=lambda key: (-relevance.get(key, 0), key))
    ids = [key for key in ids if relevance.get(key, 0) >= RELEVANT]
    offers, held = catalog.get(ids[:books]), catalog.get(held_ids).values()
    now = max((offer.year or 0 for offer in offers.values()), default=0)
    recent = sum(not book.year or book.year > now - RECENT_YEARS for book in held)
    thin = thinness(recent, len(held) - recent)
    if not offers or thin <= 0.5:
        return None
    return Gap(
        subject=term.label,
        score=round(term.trend * term.score * thin, 4),
        trend=round(term.trend, 3),
        held=len(held),
        recent=recent,
        newest=max((book.year for book in held if book.year), default=None),
        offered=len(ids),
        books=tuple(offers[key] for key in ids[:books]),
    )
