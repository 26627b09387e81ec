"""Weighs every kind of evidence for the subjects that no person has placed."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial

from ontoshelf.messages import Message
from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.headings import Heading, main_heading
from ontoshelf.ontology.hypernyms import heads
from ontoshelf.ontology.hypernyms.confidence import Candidates
from ontoshelf.ontology.hypernyms.distribution import Usage, concentrated, included
from ontoshelf.ontology.hypernyms.mention import Mention
from ontoshelf.ontology.hypernyms.page_mentions import PageMentions, Source
from ontoshelf.ontology.hypernyms.phrases import Phrases
from ontoshelf.ontology.hypernyms.structure import readings
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.model import Evidence, Origin, tidy
from ontoshelf.ontology.resolving import OUT_OF_CONTEXT
from ontoshelf.ontology.schemes.outline import DISCIPLINES
from ontoshelf.text import is_field, is_vague

# About the share of links that are right when one sentence of the kind is all their evidence.
WEIGHTS = {
    "section": 0.95,
    "subsection": 0.85,
    "trail": 0.75,
    "branch": 0.85,
    "branches": 0.8,
    "definition": 0.75,
    "scope": 0.7,
    "listing": 0.7,
    "examples": 0.6,
    "includes": 0.6,
    "setting": 0.6,
    "heading": 0.45,
    "mention": 0.35,
}
# A field lists among its concerns what it only borrows, as 采矿工程 does 流体力学.
# And a chapter has a section on what the whole book uses.
LISTS = {"branches", "listing", "scope", "includes", "trail"}
BRANCHES = {"section", "branch", "branches"}
STRUCTURE = {"trail", "heading"}
DOUBT = 0.5
CONJUNCT = 0.72
CRAWL = 0.6
_REMEMBERED = 500_000  # names, of the millions that a large crawl mentions
_PROPER = re.compile(r"(?:^| )[A-Z][a-z]+$")


class Learner:
    def __init__(self, gathering: Gathering, term_pages: Usage, ids: set[str]) -> None:
        """Collects `candidates` for the parents of `ids`."""
        self._gathering = gathering
        self._subjects = gathering.taxonomy.subjects
        terms = ((id, subject.term) for id, subject in self._subjects.items())
        self._usage = {id: term_pages[term] for id, term in terms if term in term_pages}
        self._ids = ids
        self.candidates = Candidates()
        self._find = lru_cache(_REMEMBERED)(self._definite)
        self._named_by = lru_cache(_REMEMBERED)(self._named)
        self._is_proper = cache(self._is_proper_name)
        self.branches: list[tuple[str, str]] = []  # a subject, and a class that a page gives it
        self.splits: dict[str, tuple[str, str]] = {}  # a compound's head, and its modifier's key

    def read(self, pages: PageMentions, crawls: Mapping[int, Sequence[str]]) -> None:
        """The evidence of pages: what they say, what they are on, and which subjects they share.

        `crawls` gives the names of the crawl that keeps each page, its subject first.
        """
        sources, about, subject_of = {}, {}, cache(partial(self._subject_of, Phrases()))
        for source, mentions in pages:
            for mention in mentions:
                self._claim(mention, source)
            sources[source.page] = source
            about[source.page] = list(dict.fromkeys(filter(None, map(subject_of, source.places))))
        crawled = {page: [id] for page, names in crawls.items() if (id := subject_of(names[0]))}
        found = (
            *(("pages", about, each) for each in concentrated(self._usage, self._ids, about)),
            *(("crawl", crawled, each) for each in concentrated(self._usage, self._ids, crawled)),
        )
        for kind, on, (child, parent, count, weight) in found:
            own = [sources[page] for page in self._usage[child] if parent in on.get(page, ())]
            source, total = min(own, key=lambda source: source.url), len(self._usage[child])
            sentence = Message(
                "{inside} of its {total} pages are on {subject}",
                inside=count,
                total=total,
                subject=self._subjects[parent].caption,
            )
            # A crawl is all on its subject by design, so chance says nothing of that.
            weight = round(CRAWL * count / total if kind == "crawl" else weight, 2)
            self.candidates.add(
                child, parent, Evidence(kind, weight, sentence, source.url, source.date)
            )
        fields = {id for id in self._usage if self._is_field(id) and self._find(self._label(id))}
        # A crawl's keyword may be a mere word of its field, unless it names a field or a class.
        keywords = set(filter(None, map(subject_of, set(itertools.chain(*crawls.values())))))
        broad = {id for id in keywords if id in fields or self._is_in_scheme(id)}
        for children, parents in ((self._ids & fields, fields), (self._ids - broad, broad)):
            for child, parent, evidence in included(self._usage, children, parents, "pages"):
                self.candidates.add(child, parent, evidence)

    def read_headings(self, headings: Iterable[Heading]) -> None:
        """The evidence of the catalogue: subdivisions, and the headings that books share."""
        used = {id: one for one in headings if (id := self._exactly(one.label))}
        for id in self._ids.intersection(used):
            if main := self._exactly(main_heading(used[id].label)):
                self.candidates.add(id, main, Evidence("subdivision", 0.95))
        usage = {id: heading.books for id, heading in used.items()}
        parents = [id for id in used if self._is_subject(self._label(id))]
        for child, parent, evidence in included(usage, self._ids, parents, "books"):
            self.candidates.add(child, parent, evidence)

    def analyse(self) -> None:
        """The evidence of the names themselves."""
        for id in sorted(itertools.filterfalse(self._is_proper, self._ids)):
            for reading in self._readings(id):
                parent = str(self._find(reading.parent))
                weight = reading.weight * (DOUBT if self._is_proper(parent) else 1)
                self.candidates.add(id, parent, Evidence(reading.kind, weight))
                if reading.modifier:
                    self.splits[id] = parent, name_key(reading.modifier)
        for id, subject in self._subjects.items():
            if id in self._ids or subject.scheme == DISCIPLINES:
                for part in self._long_names(heads.covered(name_key(subject.label))):
                    self.candidates.add(part, id, Evidence("conjunct", CONJUNCT))

    def _readings(self, id: str) -> Iterator[heads.Reading]:
        """A renamed subject keeps the parents that its old name gave it."""
        subject = self._subjects[id]
        is_renamed = "labels" in self._gathering.rulings.changes.get(id, ())
        for name in (subject.label, *(text.value for text in subject.synonyms if is_renamed)):
            if main_heading(name) == name:
                yield from heads.readings(name_key(name), self._is_subject)

    def _definite(self, name: str) -> str | None:
        """The subject of that name, unless it is one that could head anything, such as 理论."""
        key = name_key(name)
        id = self._gathering.resolver.meaning(key)
        if id and is_vague(key):
            subject = self._subjects[id]
            is_chosen = subject.origin in (Origin.OUTLINE, Origin.CATALOGUER)
            return id if is_chosen or (subject.scheme and not subject.notation) else None
        return id

    def _subject_of(self, phrases: Phrases, heading: str) -> str | None:
        """What the text beneath a heading is on: a discipline, rather than its class."""
        meant = next(filter(None, map(self._meanings, readings(heading, phrases))), [])
        return meant[-1] if meant else None

    def _meanings(self, name: str) -> list[str]:
        return self._gathering.resolver.meanings(name) if self._find(name) else []

    def _exactly(self, name: str) -> str | None:
        return self._gathering.resolver.meaning(name)

    def _is_in_scheme(self, id: str) -> bool:
        senses = self._gathering.resolver.resolve(self._label(id))
        return any(self._subjects[s.id].notation and s.score > OUT_OF_CONTEXT for s in senses)

    def _is_subject(self, name: str) -> bool:
        return self._find(name) is not None

    def _label(self, id: str) -> str:
        return self._subjects[id].label

    def _is_field(self, id: str) -> bool:
        return bool(self._subjects[id].scheme) or is_field(self._label(id).casefold())

    def _claim(self, mention: Mention, source: Source) -> None:
        parents = next(filter(None, map(self._meanings, mention.upper)), [])
        children = [id for name in mention.lower for id in self._named_by(name)]
        if mention.kind not in STRUCTURE:
            self.candidates.add_list(children)
        sentence = tidy(mention.sentence)
        # A branch of 生物学 is one of the discipline as well as of the class.
        for child, parent in itertools.product(children, parents[: 1 + (mention.kind in BRANCHES)]):
            if mention.kind == "section" and self._subjects[child].notation:
                self.branches.append((parent, child))
            weight = WEIGHTS[mention.kind]
            if mention.kind in LISTS and self._is_commoner(child, parent):
                weight *= DOUBT
            if self._is_proper(parent) and not self._is_proper(child):
                weight *= DOUBT
            evidence = Evidence(mention.kind, weight, sentence, source.url, source.date)
            self.candidates.add(child, parent, evidence)

    def _named(self, name: str) -> list[str]:
        return [whole] if (whole := self._find(name)) else self._long_names(heads.conjuncts(name))

    def _long_names(self, parts: Iterable[str]) -> list[str]:
        return [id for part in parts if len(part) > 2 and (id := self._find(part))]

    def _is_proper_name(self, id: str) -> bool:
        """George Fox is no fox. Only running text shows this, for headings all take capitals."""
        subject = self._subjects[id]
        return subject.origin is Origin.LEARNED and bool(_PROPER.search(subject.label))

    def _is_commoner(self, id: str, other: str) -> bool:
        own, others = (len(self._usage.get(subject, ())) for subject in (id, other))
        return own > max(2, 1.5 * others)
