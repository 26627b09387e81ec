"""Admits the subjects that the texts and the books give, and places them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from ontoshelf.catalog import Catalog, Kind
from ontoshelf.crawler import Pages
from ontoshelf.messages import Message
from ontoshelf.ontology.compounds import admit_shared_heads
from ontoshelf.ontology.facets.defining import define_composed
from ontoshelf.ontology.facets.parsing import number_in
from ontoshelf.ontology.gathering import Gathering, named
from ontoshelf.ontology.headings import Heading, count_headings
from ontoshelf.ontology.hypernyms.learning import Learner
from ontoshelf.ontology.hypernyms.naming import admit_from_pages
from ontoshelf.ontology.hypernyms.page_mentions import PageMentions
from ontoshelf.ontology.hypernyms.structure import names_in
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.learned import Placed
from ontoshelf.ontology.model import Link, Origin, Subject
from ontoshelf.ontology.placement.classes import Chances
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.placing import Placement, placeable
from ontoshelf.ontology.placement.usage import ClassedBook, Usage, finder
from ontoshelf.ontology.review.rulings import Rulings
from ontoshelf.ontology.schemes.derived import Classed, derive
from ontoshelf.ontology.schemes.scheme import Scheme
from ontoshelf.ontology.settings import OntologySettings
from ontoshelf.progress import Progress
from ontoshelf.storage import Database
from ontoshelf.text import Encoder
from ontoshelf.topics import Term, Topics
from ontoshelf.workers import Workers

MOST_BOOKS = 60_000  # of each kind, that show where names are used; a sample tells as much
SUMMARY_LENGTH = 200
GROWTH = 1.5  # a term on this many times the pages that it was placed by is placed again
_KINDS = (Kind.HOLDINGS, Kind.OFFERS)


class Outcome(NamedTuple):
    """What learning adds to the gathering, beside subjects and links."""

    ids: set[str]  # the subjects that it placed
    doubtful: list[Link]
    splits: dict[str, tuple[str, str]]
    placed: Placed


@dataclass(frozen=True)
class Scope:
    """What is to be admitted and placed, and from what."""

    terms: Sequence[Term]
    headings: Mapping[str, Heading] = field(default_factory=dict)
    pages: Collection[int] | None = None  # all, by default
    settled: Mapping[str, Chances] = field(default_factory=dict)  # subjects that keep their places


@dataclass(frozen=True)
class Learning:
    db: Database
    topics: Topics
    pages: Pages
    catalog: Catalog
    workers: Workers
    settings: OntologySettings
    progress: Progress
    encoder: Encoder | None = None
    learn_terms: Callable[[set[str]], object] | None = None  # given the labels that are known

    def afresh(
        self, schemes: Sequence[Scheme], rulings: Rulings, published: Sequence[Subject]
    ) -> tuple[Gathering, Outcome]:
        """Places every subject, from all the texts and books."""
        digests = self.pages.digests()
        placement, learner = self.gather(schemes, rulings, published)
        terms = {term.key: term.pages for term in self.topics.terms()}
        return placement.gathering, self._place(placement, learner, terms, digests)

    def gather(
        self, schemes: Sequence[Scheme], rulings: Rulings, published: Sequence[Subject]
    ) -> tuple[Placement, Learner]:
        """Admits every subject, and collects the evidence on where each belongs."""
        gathering = Gathering.of([*schemes, self._derived(schemes, published)], rulings)
        if self.learn_terms:
            self.learn_terms(gathering.labels())
        define_composed(gathering, self._carried(published))
        books = self.catalog.fields(Kind.HOLDINGS, "id", "subjects", "classes")
        headings = count_headings(books, self.settings.heading_books)
        return self._collect(gathering, Scope(self.topics.terms(), headings), published)

    def extend(
        self,
        gathering: Gathering,
        earlier: Placed,
        decided: Collection[str],
        published: Sequence[Subject],
    ) -> Outcome:
        """Places the new terms, and once more the subjects that they or new pages bear on.

        So too those that are `decided` on since, which may have lost a parent or never had one.
        """
        digests, read = self.pages.digests(), set(earlier.pages)
        if self.learn_terms:
            self.learn_terms(gathering.labels())
        terms = self.topics.terms()
        new = {term.key for term in terms}.difference(earlier.terms)
        grown = {t.key for t in terms if t.pages > GROWTH * earlier.terms.get(t.key, t.pages)}
        orphans = gathering.forget_terms(earlier.terms.keys() - {term.key for term in terms})
        loose = orphans.union(decided)
        subjects, holds_new_term = gathering.taxonomy.subjects, finder(new)
        again = {
            id
            for id in earlier.chances.keys() & subjects.keys()
            # A heading is placed by its books, which are not read now.
            if (own := subjects[id]).origin is not Origin.HEADING
            and (own.term in grown or id in loose or any(holds_new_term(own.label)))
        }
        gathering.unplace(again)
        keys = new | {subjects[id].term for id in again}
        term_pages = self.topics.term_pages()
        pages = {id for id, digest in digests.items() if digest not in read}
        pages.update(*(term_pages.get(key, ()) for key in keys))
        settled = {id: earlier.chances[id] for id in (earlier.chances.keys() & subjects) - again}
        scope = Scope([term for term in terms if term.key in keys], pages=pages, settled=settled)
        sizes = {t.key: t.pages if t.key in keys else earlier.terms[t.key] for t in terms}
        return self._place(*self._collect(gathering, scope, published), sizes, digests)

    def _collect(
        self, gathering: Gathering, scope: Scope, published: Sequence[Subject]
    ) -> tuple[Placement, Learner]:
        mentions = PageMentions(self.db, self.pages, self.workers, self.progress, scope.pages)
        self.progress.start(Message("Placing subjects"))
        classification = Classification(gathering.resolver)
        crawls, term_pages = self.pages.crawl_subjects(), self.topics.term_pages()
        books = [book for kind in _KINDS for book in self._classed(kind, classification)]
        usage = Usage(gathering.resolver, classification, books)
        used = {name_key(term.label): term_pages.get(term.key, ()) for term in scope.terms}
        self._read_uses(usage, used, scope.headings, mentions, crawls)
        gathering.contexts = {key: uses.context for key, uses in usage.items()}
        for heading in scope.headings.values():
            gathering.admit(named(heading.label, Origin.HEADING))
        gathering.admit_terms(scope.terms, {subject.id for subject in published})
        admit_from_pages(gathering, mentions)

        ids, subjects = placeable(gathering).difference(scope.settled), gathering.taxonomy.subjects
        keys = {name_key(subjects[id].label) for id in ids}
        usage.read_names(keys.difference(usage))
        if self.encoder:
            usage.read_meanings(keys, self.encoder)
        learner = Learner(gathering, term_pages, ids)
        learner.read(mentions, crawls)
        learner.read_headings(scope.headings.values())
        learner.analyse()
        evidence = (classification, usage, learner.candidates, self.encoder)
        return Placement(gathering, ids, scope.settled, *evidence), learner

    def _place(
        self, placement: Placement, learner: Learner, terms: dict[str, int], pages: dict[int, int]
    ) -> Outcome:
        doubtful = placement.run(self.settings.confidence)
        placement.gathering.map_branches(learner.branches)
        splits = admit_shared_heads(placement.gathering, placement.ids) | learner.splits
        placed = Placed(placement.chances, terms, list(pages.values()))
        return Outcome(placement.ids, doubtful, splits, placed)

    def _read_uses(
        self,
        usage: Usage,
        used: Mapping[str, Sequence[int]],
        headings: Mapping[str, Heading],
        mentions: PageMentions,
        crawls: Mapping[int, tuple[str, ...]],
    ) -> None:
        places = {s.page: tuple(chain(*map(names_in, s.places))) for s in mentions.sources}
        names = set(chain(*places.values(), *crawls.values()))
        usage.read_names({*used, *headings, *map(name_key, names)})
        for key, heading in headings.items():
            usage.catalogue(key, heading.numbers)
        usage.read_subjects_of_pages(used, places, crawls)
        addresses = {source.page: source.url for source in mentions.sources}
        usage.read_sentences(used, self.pages.get, addresses)

    def _books(self, *fields: str) -> Iterator[tuple[Any, ...]]:
        return (book for kind in _KINDS for book in self.catalog.fields(kind, *fields))

    def _derived(self, schemes: Sequence[Scheme], published: Sequence[Subject]) -> Scheme:
        books = map(Classed._make, self._books(*Classed._fields))
        count = sum(map(self.catalog.count, _KINDS))
        return derive(schemes, books, count, (subject.id for subject in published))

    def _carried(self, published: Sequence[Subject]) -> set[str]:
        """The class numbers that books carry, or did: a published class outlasts its books."""
        carried = {number for (classes,) in self._books("classes") for number in classes}
        return carried | {number_in(subject.id) for subject in published}

    def _classed(self, kind: Kind, classification: Classification) -> Iterator[ClassedBook]:
        ids = self.catalog.ids(kind)
        sampled = self.catalog.get(islice(ids, 0, None, len(ids) // MOST_BOOKS + 1))
        for _, book in sorted(sampled.items()):
            if book.classes and (id := classification.class_of(book.classes[0])):
                yield ClassedBook(book.title, book.summary[:SUMMARY_LENGTH], id)
