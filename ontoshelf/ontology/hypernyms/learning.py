"""Weighs every kind of evidence for the subjects that no scheme has placed."""

from collections.abc import Iterable, Mapping

from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.headings import Heading, main_heading
from ontoshelf.ontology.hypernyms import distribution, heads
from ontoshelf.ontology.hypernyms.confidence import Candidates
from ontoshelf.ontology.hypernyms.mention import Mention
from ontoshelf.ontology.hypernyms.reading import Reading, Source
from ontoshelf.ontology.hypernyms.sections import page_subject
from ontoshelf.ontology.hypernyms.shelving import Shelves
from ontoshelf.ontology.lexicon import name_key
from ontoshelf.ontology.model import Evidence, Link, Origin, tidy
from ontoshelf.text.folding import has_han
from ontoshelf.topics.terms import chinese_words, english_words
from ontoshelf.topics.terms.roles import is_generic

# The share of links that are right when one sentence of the kind is all their evidence.
WEIGHTS = {
    "section": 0.95,
    "branch": 0.85,
    "subsection": 0.8,
    "definition": 0.75,
    "scope": 0.72,
    "examples": 0.6,
    "includes": 0.6,
    "setting": 0.6,
    "mention": 0.35,
}
CONFINED = 0.6
_FIELDS = (*chinese_words.FIELD_ENDINGS, *english_words.FIELD_ENDINGS)


class Learner:
    def __init__(self, gathering: Gathering) -> None:
        self._gathering = gathering
        self._subjects = gathering.taxonomy.subjects
        self._candidates = Candidates()
        self._keys: dict[str, str] = {}
        self._fields: dict[int, tuple[str, Evidence]] = {}
        self.splits: dict[str, tuple[str, str]] = {}  # a compound's head, and its modifier's key

    def read(self, reading: Reading) -> None:
        for source, mentions in reading:
            for mention in mentions:
                self._claim(mention, source)
            field = self.parent(self._key(page_subject(source.title)))
            if field and self._is_field(field):
                evidence = Evidence("page", CONFINED, source.title, source.url, source.date)
                self._fields[source.page] = field, evidence

    def shelve(self, headings: Mapping[str, Heading]) -> None:
        """`headings` are by their subjects' ids."""
        shelves = Shelves(self._gathering.taxonomy)
        for id, heading in headings.items():
            if main := self.parent(name_key(main_heading(heading.label))):
                self._candidates.add(id, main, Evidence("subdivision", 0.95))
            # An English book's number may be the Library of Congress's, which looks like 中图法.
            found = shelves.class_of(heading.numbers)
            if found and (
                has_han(heading.label) or self._subjects[found[0]].origin is Origin.SCHEME
            ):
                self._candidates.add(id, *found)

    def analyse(self, ids: Iterable[str]) -> None:
        for id in ids:
            key = name_key(self._subjects[id].label)
            for reading in heads.readings(key, lambda name: bool(self.parent(self._key(name)))):
                parent = str(self.parent(self._key(reading.parent)))
                self._candidates.add(id, parent, Evidence(reading.kind, reading.weight))
                if reading.modifier:
                    self.splits[id] = parent, name_key(reading.modifier)

    def compare(self, usage: distribution.Usage, ids: set[str]) -> None:
        parents = [id for id in usage if self._is_field(id)]
        for child, parent, evidence in distribution.included(usage, ids, parents):
            self._candidates.add(child, parent, evidence)
        for child, parent, evidence in distribution.confined(usage, self._fields):
            self._candidates.add(child, parent, evidence)

    def links(self) -> list[Link]:
        return self._candidates.links()

    def parent(self, key: str) -> str | None:
        """The subject of that name, unless the name could head anything, as 理论 could."""
        id = self._gathering.find(key)
        if id and is_generic(key):
            subject = self._subjects[id]
            is_chosen = subject.origin in (Origin.OUTLINE, Origin.CATALOGUER)
            return id if is_chosen or (subject.scheme and not subject.notation) else None
        return id

    def _is_field(self, id: str) -> bool:
        subject = self._subjects[id]
        return bool(subject.scheme) or name_key(subject.label).endswith(_FIELDS)

    def _claim(self, mention: Mention, source: Source) -> None:
        if parent := self._first_parent(mention.upper):
            weight = WEIGHTS[mention.kind]
            evidence = Evidence(
                mention.kind, weight, tidy(mention.sentence), source.url, source.date
            )
            for name in mention.lower:
                for child in self._children(self._key(name)):
                    self._candidates.add(child, parent, evidence)

    def _first_parent(self, names: Iterable[str]) -> str | None:
        return next(filter(None, (self.parent(self._key(name)) for name in names)), None)

    def _children(self, key: str) -> list[str]:
        if whole := self.parent(key):
            return [whole]
        return [id for part in heads.conjuncts(key) if len(part) > 2 and (id := self.parent(part))]

    def _key(self, name: str) -> str:
        if name not in self._keys:
            self._keys[name] = name_key(name)
        return self._keys[name]
