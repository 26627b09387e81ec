"""Expands a query over the ontology, into the groups of subjects that the signals look for."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ontoshelf.errors import InputError
from ontoshelf.indexing import Array, BookIndex, Index, Source
from ontoshelf.messages import Message
from ontoshelf.ontology import Composition, aliases, conjuncts, name_key
from ontoshelf.recommend import linking
from ontoshelf.recommend.linking import Relation, Step, named_by
from ontoshelf.recommend.query import Query
from ontoshelf.recommend.words import Match, Words
from ontoshelf.text import has_han, is_field, is_generic, is_vague, language

PARTS = ("narrower", "broader", "clusters", "inferred", "holdings", "pages", "encoder")
BY_HOLDINGS = (Source.CLASSES, Source.HEADINGS)
FAINTEST = 0.03  # a link's weight
LIKELY = 0.25  # that of a guess at what the query means
PLAIN = 0.6  # a book names the query when it has the phrase so strongly: in its title, or twice
EVERY_WORD = 0.75  # and it has the words apart so strongly when its title has nearly all
MUCH_ALIKE, SURELY_CLASSED = 0.5, 0.8  # weights of a link by wording, and by a classifier
DIVISION = 3  # characters of a class number
NEXT_TO_NONE = 2  # books
MOST_WORDINGS, MOST_CAPTIONS = 5, 600
NEAREST_OFFERS = 400  # candidates for each vector


@dataclass(frozen=True, slots=True, kw_only=True)
class Expansion:
    """How far a query may be expanded."""

    depth: int | None = None  # links from the query's own subjects; None for no limit
    off: frozenset[str] = frozenset()  # of PARTS; or "all", to match words alone
    without: frozenset[str] = frozenset()  # subjects to leave out, by label or IRI

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.off) - {*PARTS, "all"}):
            raise InputError(
                Message(
                    "{unknown} cannot be switched off. Try all, {parts}.",
                    unknown=unknown[0],
                    parts=PARTS,
                )
            )
        if self.depth is not None and self.depth < 0:
            raise InputError(Message("The depth of an expansion is 0 or more."))

    def uses(self, part: str) -> bool:
        return part not in self.off and "all" not in self.off

    def follows(self, part: str, links: int = 1) -> bool:
        """Whether a path of so many links may end in one of this kind."""
        return self.uses(part) and (self.depth is None or links <= self.depth)

    @property
    def sources(self) -> frozenset[Source]:
        parts = {Source.CLASSES: "holdings", Source.HEADINGS: "holdings", Source.PAGES: "pages"}
        return frozenset(source for source in Source if self.uses(parts.get(source, source)))


class ExpandedQuery:
    """One subject's query with all that it leads to. Each part is worked out when first needed."""

    def __init__(
        self, query: Query, index: Index, limits: Expansion, known: Sequence[Step] = ()
    ) -> None:
        """`known` are links that the caller has already."""
        self.query, self.index, self.limits = query, index, limits
        self.words = query.whole
        self._known, self._subjects = known, index.subjects
        self._left_out = _left_out(limits, index)
        self._own_match = cache(self.words.match)
        self._matches: dict[BookIndex, list[Match]] = {}
        self._usages: dict[BookIndex, Counter[int]] = {}
        self.is_wording = limits.uses("subjects") and not query.is_lookup(index)

    @cached_property
    def steps(self) -> dict[int, Step]:
        """Every subject reached, by the closest of its relations."""
        closer = (self.within, self.worded, self.similar, self.described, self.associated)
        further = (self.broader, self.related, self.resembling, self.classified, self.near_terms)
        found: dict[int, Step] = {}
        for group in (*closer, *further):
            found |= {step.subject: step for step in group if step.subject not in found}
        return found

    @cached_property
    def named(self) -> list[Step]:
        if not self.limits.uses("subjects"):
            return []
        steps = [step for step in self._known if step.is_within]
        if not steps:
            usage = self._usage(self.index.offers) + self._usage(self.index.held_sample)
            wordings = (self.words, *self.query.variants)
            steps = [s for w in wordings for s in linking.by_name(w.text, self.index, usage)]
        return [step for step in steps if step.subject not in self._left_out]

    @cached_property
    def within(self) -> list[Step]:
        """The subjects named, and those beneath them that have books."""
        return self.with_narrower(self.named)

    @cached_property
    def narrower_left_out(self) -> set[int]:
        """The subjects left out from beneath those named, with all beneath them in turn."""
        if not self.limits.without:
            return set()
        beneath = self._subjects.beneath
        return set(beneath(self._left_out.intersection(beneath(s.subject for s in self.named))))

    @cached_property
    def captions(self) -> list[int]:
        """The subjects that describe the one named: those beneath it, with books or not."""
        reached = self.with_narrower(self.named, MOST_CAPTIONS)
        return [step.subject for step in reached if step.before]

    @cached_property
    def worded(self) -> list[Step]:
        """Subjects whose names hold the query, those of its topic, and the caller's."""
        found = [step for step in self._known if not step.is_within]
        if self.is_wording and self.words.is_phrase:
            # Many captions end in 经济理论, and the query means none of them.
            is_telling = not is_vague(name_key(self.words.text))
            found += linking.by_wording(self.words, self.index) if is_telling else ()
            found += () if self.named else linking.by_topic(self.words.text, self.index)
        return self._near(found) if self.limits.uses("subjects") else []

    @cached_property
    def resembling(self) -> list[Step]:
        """Subjects whose labels have most of the query."""
        if not (self.is_wording and self.words.is_phrase):
            return []
        return self._near(linking.by_resemblance(self.words, self.index))

    @cached_property
    def classified(self) -> list[Step]:
        """For a phrase with no classifier of its own, where the others put a book so titled."""
        may_be = self.is_wording and self.words.is_phrase and self.limits.uses("holdings")
        if self.has_classifier or not may_be:
            return []
        return self._near(linking.by_classifiers(self.words, self.index))

    @cached_property
    def similar(self) -> list[Step]:
        """Subjects with catalogued books whose names are close in meaning.

        Across languages the nearest name is often a translation. Within one it is another subject,
        as 冰上运动 is to 冰川学, and counts for less.
        """
        numbers, cosines = self._nearest_names
        usable = np.array([self._is_near(number) for number in numbers.tolist()], bool)
        sizes = self.index.sizes[numbers] * usable
        steps = linking.by_meaning(numbers, cosines, sizes)
        return self._near(
            step if self.named or self._is_foreign(step) else step._replace(weight=step.weight / 4)
            for step in steps
        )

    @cached_property
    def near_terms(self) -> list[Step]:
        """Subjects that offers mention, whose names are close in meaning, catalogued or not."""
        numbers, cosines = self._nearest_names
        is_used = self.index.offers.subjects[Source.MENTIONED].counts(numbers) > 0
        pairs = zip(numbers[is_used].tolist(), linking.closeness(cosines[is_used]), strict=True)
        steps = (Step(number, float(near) ** 2, Relation.SIMILAR) for number, near in pairs)
        own = name_key(self.words.text)  # 小说 is no near term of 科幻小说, but a broader one
        others = (step for step in steps if name_key(self._subjects[step.subject].label) not in own)
        return self._near(others)[: linking.MOST_LINKS]

    @cached_property
    def translation(self) -> Step | None:
        """The subject whose name says the query in the language of most offers, if that is another.

        It may be only roughly the same, so it is not used where the query's own words can serve.
        """
        offers = self.index.offers
        if (spoken := offers.main_language) == language(self.words.text):
            return None
        numbers, cosines = self._nearest_names
        usable = [
            self._is_near(number) and language(self._subjects[number].label) == spoken
            for number in numbers.tolist()
        ]
        uses = 1 + self.index.sizes[numbers] + offers.subjects[Source.MENTIONED].counts(numbers)
        return linking.by_translation(numbers, cosines, uses * usable)

    @cached_property
    def associated(self) -> list[Step]:
        """The classes and headings of the holdings that have the query's words."""
        if not (self.is_wording and self.limits.uses("holdings")):
            return []
        if not self.words.is_phrase:
            return self._near(linking.by_classifiers(self.words, self.index))
        held = self.index.held_sample
        return self._near(linking.by_usage(self._usage(held), len(self.naming(held)), self.index))

    @cached_property
    def described(self) -> list[Step]:
        """For a query that names no subject of the pages, those that it may mean."""
        examples = self.index.classifiers.examples(Source.PAGES)
        if self.with_pages or not (self.is_wording and self.limits.uses("pages")):
            return []
        is_new_field = is_field(name_key(self.words.text)) and not self.named
        if self.has_classifier or (len(self.index.holdings) and not is_new_field):
            return []  # the holdings say better what a word goes with than the page that uses it
        numbers, cosines = self._nearest_names
        same = [
            Step(number, weight**4, Relation.SIMILAR)
            for number, weight in zip(
                numbers.tolist(), linking.closeness(cosines).tolist(), strict=True
            )
            if examples[number]
        ]
        steps = (*same[:1], *linking.by_pages(self.words, self.index))
        return self._near(step for step in steps if step.weight >= LIKELY)

    @cached_property
    def broader(self) -> list[Step]:
        """The nearest subjects above the query's that have books. A main class says too little."""
        if not self.limits.follows("broader"):
            return []
        level = self.named or self._unconfirmed
        if level:
            level = self._parents(level)
        elif self.is_wording and self.words.is_phrase:
            above = linking.broader_than(self.words, self._nearest_composition, self.index)
            level = [Step(n, 0.5, Relation.BROADER) for n in above if self._is_near(n)]
        while level and not any(self._has_books(step.subject) for step in level):
            level = self._parents(level)
        return [step for step in level if self._has_books(step.subject)]

    @cached_property
    def related(self) -> list[Step]:
        """Near terms: the cluster of the query's subject, and what is skos:related to it."""
        found, subjects = [], self._subjects
        for step in (self.named or self.worded[:1]) if self.limits.follows("clusters") else ():
            members = subjects.clusters.get(subjects.cluster_of.get(subjects[step.subject].id, ""))
            for other in members or ():
                weight = step.weight / math.sqrt(len(members or ()))
                found.append(Step(other, weight, Relation.CLUSTER, step))
            for relation, other in subjects.matches.get(step.subject, ()):
                if relation.startswith("related"):
                    found.append(Step(other, step.weight / 2, Relation.RELATED, step))
        return self._near(found)

    @cached_property
    def wordings(self) -> list[Words]:
        """The query, its other spellings, what it studies, and what its class's caption lists."""
        found, key = [self.words, *self.query.variants], name_key(self.words.text)
        if is_field(key) and key != (studied := key.removesuffix("学")) and len(studied) > 1:
            found += [] if is_generic(studied) else [Words.of(studied, self.index)]
        for step in self.named:
            if (subject := self._subjects[step.subject]).notation and not subject.full_name:
                parts = (*aliases(subject.label), *conjuncts(subject.label))
                found += [Words.of(part, self.index) for part in parts if not is_vague(part)]
        return found[:MOST_WORDINGS]

    @cached_property
    def composition(self) -> Composition | None:
        """The composed number that the query names, as 日本小说 does."""
        may_be = self.is_wording and self.words.is_phrase and self.limits.uses("inferred")
        if may_be and any(len(books.classes.keys) for books in self.index.book_indexes):
            return self._subjects.facets.read(self.words.text)
        return None

    @cached_property
    def has_classifier(self) -> bool:
        """Whether the holdings trained a classifier for a subject that the query names."""
        examples = self.index.classifiers.examples
        counts = (examples(source)[step.subject] for step in self.named for source in BY_HOLDINGS)
        return self.limits.uses("holdings") and any(counts)

    @cached_property
    def with_pages(self) -> list[Step]:
        """Those of the subjects named for which the pages trained a classifier."""
        examples = self.index.classifiers.examples(Source.PAGES)
        return [step for step in self.named if examples[step.subject] and self.limits.uses("pages")]

    @cached_property
    def is_unknown(self) -> bool:
        """Whether no subject and hardly a book has the phrase, though they are in its language."""
        if self.named or self._known or self.described or not self.words.is_phrase:
            return False
        if not self.similar or self._is_foreign(self.similar[0]):
            return False
        if any(step.weight >= MUCH_ALIKE for step in (*self.worded, *self.resembling)):
            return False
        matches = (*self.matches(self.index.offers), self._own_match(self.index.held_sample))
        having = ((match.words >= EVERY_WORD) | (match.phrase > 0) for match in matches)
        return sum(map(np.count_nonzero, having)) <= NEXT_TO_NONE

    def matches(self, books: BookIndex) -> list[Match]:
        """One for each wording."""
        if books not in self._matches:
            others = (each.match(books) for each in self.wordings[1:])
            self._matches[books] = [self._own_match(books), *others]
        return self._matches[books]

    def naming(self, books: BookIndex) -> Array:
        """The rows of the books that plainly name the query."""
        match = self._own_match(books)
        rows: Array = match.rows[match.phrase >= PLAIN]
        return rows

    @cached_property
    def vector(self) -> Array | None:
        """The query's, if there is an encoder and the query has a meaning."""
        encoder = self.index.encoder
        if not (encoder and self.limits.uses("encoder") and self.is_wording):
            return None
        return encoder.encode_query(self.words.text) if self.words.words else None

    @cached_property
    def nearest_offers(self) -> tuple[Array, Array]:
        """The rows of those closest in meaning, and their cosines."""
        if self.vector is None:
            return np.empty(0, np.int64), np.empty(0)
        return self.index.offer_vectors.nearest(self.vector, NEAREST_OFFERS)

    def with_narrower(self, tops: Iterable[Step], most: int | None = None) -> list[Step]:
        """The steps, and all beneath them that have books; or the first `most`, with or without."""
        reached = {step.subject: step for step in tops}
        beneath = self._subjects.covered if most else self.index.stocked_beneath
        waiting = deque((s, len(s.path())) for s in reached.values() if s.subject in beneath)
        may_cross = None if self.limits.uses("inferred") else self._may_cross
        while waiting and (most is None or len(reached) < most):
            step, links = waiting.popleft()
            if not self.limits.follows("narrower", links):
                continue
            relation = Relation.NARROWER if step.is_within else Relation.RELATED
            for child in beneath[step.subject]:
                if child in reached or child in self._left_out:
                    continue
                if not may_cross or may_cross(child, step.subject):
                    found = reached[child] = Step(child, step.weight, relation, step)
                    if child in beneath:
                        waiting.append((found, links + 1))
        return [step for step in reached.values() if step.subject not in self._left_out]

    def leads_away_from(self, broader: Step) -> bool:
        """Whether the library clearly has the query elsewhere: 无线电通信 is not about ships."""
        if self._nearest_composition:
            return False  # its number is certain, and 德国小说 resembles 美国小说 only in wording
        sure = [step for step in self.resembling if step.weight >= MUCH_ALIKE]
        sure += [step for step in self.classified if step.weight >= SURELY_CLASSED]
        # Or several kinds of link agree, as for 心血管疾病, whose caption stands under obstetrics.
        kinds = (self.resembling, self.classified, self.similar)
        tops = {
            kind[0]: self._subjects[kind[0].subject].notation[:DIVISION] for kind in kinds if kind
        }
        for step, division in tops.items():
            agreeing = [other.weight for other in tops if division and tops[other] == division]
            if len(agreeing) > 1 and 1 - math.prod(1 - x for x in agreeing) >= SURELY_CLASSED:
                sure.append(step)
        return bool(sure) and broader.subject not in self._subjects.above(s.subject for s in sure)

    def moved_to(self, step: Step, off: Iterable[str] = ()) -> "ExpandedQuery":
        """The query for another subject: one of the `broader`, or the `translation`."""
        query = Query.describing(self._subjects[step.subject].name, self.index)
        limits = replace(self.limits, off=self.limits.off | {"clusters", *off})
        return ExpandedQuery(query, self.index, limits, [Step(step.subject, 1.0, Relation.NAMED)])

    def without_pages(self) -> "ExpandedQuery":
        """The query as it would be read if nothing had been learned from texts."""
        limits = replace(self.limits, off=self.limits.off | {"pages", "clusters"})
        query = ExpandedQuery(self.query, self.index, limits, self._known)
        query._left_out = self._left_out | self._subjects.learned
        query._own_match, query.composition = self._own_match, self.composition
        query.vector, query._nearest_names = self.vector, self._nearest_names
        query.nearest_offers, query._usages = self.nearest_offers, self._usages
        return query

    @cached_property
    def _nearest_composition(self) -> Composition | None:
        """The query's own, or else one that it only qualifies, as 美国长篇小说 does 美国小说."""
        text = self.words.text
        if self.composition or self.named or not has_han(text) or not self.limits.uses("inferred"):
            return self.composition
        cuts = (text[:at] + text[at + 2 :] for at in range(2, len(text) - 2))
        return next(filter(None, map(self._subjects.facets.read, cuts)), None)

    @cached_property
    def _unconfirmed(self) -> list[Step]:
        """The one class with the query for its caption, where the books with its words disagree."""
        named = [n for n in named_by(self.words.text, self.index) if n not in self._left_out]
        return [Step(named[0], 0.5, Relation.WORDED)] if len(named) == 1 else []

    @cached_property
    def _nearest_names(self) -> tuple[Array, Array]:
        if self.vector is None:
            return np.empty(0, np.int64), np.empty(0)
        return self.index.subject_vectors.nearest(self.vector, linking.NEAREST)

    @cached_property
    def _not_near(self) -> set[int]:
        named = [step.subject for step in self.named]
        return self._subjects.above(named) | {step.subject for step in self.within}

    def _is_foreign(self, step: Step) -> bool:
        return language(self._subjects[step.subject].label) != language(self.words.text)

    def _is_near(self, number: int) -> bool:
        is_allowed = number not in self._left_out and number not in self._not_near
        return is_allowed and not self._is_main_class(number)

    def _near(self, steps: Iterable[Step]) -> list[Step]:
        """The strongest step to each subject that has books and is neither above nor within."""
        found: dict[int, Step] = {}
        for step in sorted(steps, key=lambda step: -step.weight):
            if step.weight >= FAINTEST and step.subject in self.index.stocked:
                found.setdefault(step.subject, step)
        return [step for number, step in found.items() if self._is_near(number)]

    def _parents(self, steps: Iterable[Step]) -> list[Step]:
        found = {
            parent: Step(parent, step.weight / 2, Relation.BROADER, step)
            for step in steps
            if self.limits.follows("broader", len(step.path()))
            for parent in self._subjects.parents[step.subject]
            if self._may_cross(step.subject, parent) and parent not in self._left_out
        }
        return [step for parent, step in found.items() if not self._is_main_class(parent)]

    def _may_cross(self, child: int, parent: int) -> bool:
        is_allowed = self.limits.uses("inferred") or not self._subjects.is_inferred(child, parent)
        return is_allowed and child not in self._left_out

    def _is_main_class(self, number: int) -> bool:
        """Such as J, DDC 8 or the category of disciplines 07."""
        notation = self._subjects[number].notation.split(" ")[-1]
        return len(notation) == 1 or (len(notation) == 2 and not self._subjects.parents[number])

    def _has_books(self, number: int) -> bool:
        return bool(
            self.index.sizes[number] or self.index.classifiers.examples(Source.PAGES)[number]
        )

    def _usage(self, books: BookIndex) -> Counter[int]:
        if books not in self._usages:
            self._usages[books] = linking.catalogued_at(books, self.naming(books))
        return self._usages[books]


def _left_out(limits: Expansion, index: Index) -> set[int]:
    found = {name: named_by(name, index) for name in limits.without}
    if unknown := sorted(name for name, numbers in found.items() if not numbers):
        raise InputError(
            Message(
                "No subject is called {unknown}. Take a name from the expansion.",
                unknown=unknown[0],
            )
        )
    return {number for numbers in found.values() for number in numbers}
