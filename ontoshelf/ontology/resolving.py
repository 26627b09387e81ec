"""Finds the subject that a name means, for the build, search, review and reconciliation alike."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ontoshelf.ontology import captions
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.model import Origin, Subject
from ontoshelf.ontology.notations import Notations
from ontoshelf.ontology.schemes.outline import DISCIPLINES
from ontoshelf.ontology.taxonomy import Taxonomy
from ontoshelf.text import is_field

SURE = 0.9  # from this score, the name simply means the subject
OUT_OF_CONTEXT = 0.5  # what is left of the score of a caption that needs another context
DEPRECATED = 0.96  # so that a subject in use comes first
MOST = 0.7  # the share of a name's books that binds it to a class whose caption leans
SOME = 0.2  # below this share of a name's uses, a class's field is not the name's

_CLASS_NUMBER = re.compile(r"[\[{]?[A-Za-z]{1,2}\d[\d.]*(?:[-/(=+:]\S*|(?<=\d{3})[A-Za-z]+)?")
_PRECEDENCE = {Origin.SCHEME: 1, Origin.OUTLINE: 2, Origin.DERIVED: 3}


class Via(IntEnum):
    """How a name belongs to a subject."""

    LABEL = 0  # or its full name, notation or IRI
    SYNONYM = 1  # or a hidden label
    CAPTION = 2  # a label that leans on the class's ancestors
    CONJUNCT = 3  # one of the things that a caption lists, so that the class is broader
    NUMBER = 4  # a class number beneath the class's own


_SCORES = {Via.LABEL: 1.0, Via.SYNONYM: 0.95, Via.CAPTION: 1.0, Via.CONJUNCT: 0.8, Via.NUMBER: 0.8}

Names = dict[str, list[tuple[str, Via]]]  # by name key


class Sense(NamedTuple):
    id: str
    score: float  # 0 to 1
    via: Via


@dataclass(frozen=True)
class Context:
    """What is known of a name besides its spelling."""

    classes: Mapping[str, float] = field(default_factory=dict)  # where its books and pages lie
    within: Collection[str] = ()  # subjects that a person has said are above or beneath it


NO_CONTEXT = Context()


class Resolver:
    def __init__(self, taxonomy: Taxonomy, names: Names | None = None) -> None:
        """`names` are those of an earlier resolver of this taxonomy, which saves reading labels."""
        self.taxonomy = taxonomy
        self.names: Names = {} if names is None else names
        self._fields: dict[str, frozenset[str]] = {}
        for subject in taxonomy.subjects.values() if names is None else ():
            self.add(subject)

    @cached_property
    def notations(self) -> Notations:
        return Notations(self.taxonomy)

    def add(self, subject: Subject) -> None:
        """Takes in a subject that is new to the taxonomy, or has gained a name."""
        for key, via in name_keys(subject).items():
            others = (pair for pair in self.names.get(key, ()) if pair[0] != subject.id)
            self.names[key] = [*others, (subject.id, via)]
        known = vars(self).get("notations")
        if known and subject.notation and subject.id not in known.exactly(subject.notation):
            del self.notations

    def amended(self, taxonomy: Taxonomy, ids: Iterable[str]) -> "Resolver":
        """A resolver of a taxonomy in which only these subjects differ."""
        resolver = Resolver(taxonomy, dict(self.names))
        for id in ids:
            for key in name_keys(old) if (old := self.taxonomy.subjects.get(id)) else ():
                if others := [pair for pair in resolver.names.pop(key, ()) if pair[0] != id]:
                    resolver.names[key] = others
            if id in taxonomy.subjects:
                resolver.add(taxonomy.subjects[id])
        return resolver

    def resolve(self, name: str, context: Context = NO_CONTEXT) -> list[Sense]:
        """Every subject that a label, full name, notation or IRI may mean, the likeliest first."""
        if name in self.taxonomy.subjects:
            return [Sense(name, 1.0, Via.LABEL)]
        return self._ranked(self.names.get(name_key(name)) or self._numbered(name.strip()), context)

    def meanings(self, name: str, context: Context = NO_CONTEXT) -> list[str]:
        """The subjects that a word surely means, one for each vocabulary, the foremost first."""
        found: dict[str, str] = {}
        senses = self._ranked(self.names.get(name_key(name), ()), context)
        for sense in senses:
            if sense.score >= max(SURE, senses[0].score):
                found.setdefault(self.taxonomy.subjects[sense.id].scheme, sense.id)
        return list(found.values())

    def meaning(self, name: str, context: Context = NO_CONTEXT) -> str | None:
        """The foremost subject that a word surely means, if there is one."""
        return next(iter(self.meanings(name, context)), None)

    def fields(self, classes: Mapping[str, float]) -> Counter[str]:
        """The share of the weight that lies in each field: a division of a main class."""
        total, shares = sum(classes.values()), Counter[str]()
        for id, weight in classes.items():
            shares.update(dict.fromkeys(self._fields_of(id), weight / total))
        return shares

    def agrees(self, one: Mapping[str, float], other: Mapping[str, float]) -> bool | None:
        """Whether two weighted sets of classes share a field. None if either lies in none."""
        ones, others = self.fields(one), self.fields(other)
        if not ones or not others:
            return None
        within = self.taxonomy.within
        pairs = [(a, b) for a in ones for b in others if within(a, b) or within(b, a)]
        return (
            min(
                sum(ones[a] for a in {a for a, _ in pairs}),
                sum(others[b] for b in {b for _, b in pairs}),
            )
            >= SOME
        )

    def _fields_of(self, id: str) -> frozenset[str]:
        """A discipline's are those of the classes that it is mapped to."""
        if id not in self._fields:
            self._fields[id] = frozenset()  # mappings may run in a circle
            subject, parents = self.taxonomy.subjects[id], self.taxonomy.parents(id)
            through: Collection[str] = parents
            if subject.scheme == DISCIPLINES:
                mapped = [m.target for m in subject.matches if m.target in self.taxonomy.subjects]
                through = mapped or parents
            elif subject.notation and not any(map(self.taxonomy.parents, parents)):
                through, self._fields[id] = (), frozenset([id])
            self._fields[id] = self._fields[id].union(*map(self._fields_of, through))
        return self._fields[id]

    def _numbered(self, name: str) -> list[tuple[str, Via]]:
        """By a notation, alone or before a name; or else the nearest class to a number."""
        if name.isalpha() and len(name) > 2:
            return []
        notation, _, caption = name.partition(" ")
        if ids := self.notations.exactly(name):
            return [(id, Via.LABEL) for id in ids]
        if caption and (ids := self.notations.exactly(notation)):
            named = {id for id, _ in self.names.get(name_key(caption), ())}
            return [(id, Via.LABEL) for id in ids if id in named]
        nearest = _CLASS_NUMBER.fullmatch(name_key(name)) or _CLASS_NUMBER.fullmatch(name)
        id = self.notations.class_of(name) if nearest else None
        return [(id, Via.NUMBER)] if id else []

    def _ranked(self, named: Collection[tuple[str, Via]], context: Context) -> list[Sense]:
        subjects = self.taxonomy.subjects
        is_claimed = any(via <= Via.SYNONYM and self._is_unmistakable(id) for id, via in named)
        senses = [
            Sense(id, self._score(subjects[id], via, context, is_claimed), via) for id, via in named
        ]
        return sorted(senses, key=self._order) if len(senses) > 1 else senses

    def _order(self, sense: Sense) -> tuple[float, int, int, str]:
        """The broadest first, but the discipline 哲学 before the category of that name."""
        subject = self.taxonomy.subjects[sense.id]
        is_built_in = subject.origin is Origin.OUTLINE
        depth = -len(subject.notation) if is_built_in else len(self.taxonomy.ancestors(sense.id))
        return -sense.score, _PRECEDENCE.get(subject.origin, 0), depth, sense.id

    def _score(self, subject: Subject, via: Via, context: Context, is_claimed: bool) -> float:
        score = _SCORES[via] * (DEPRECATED if subject.deprecated else 1)
        if context.within:
            within = self.taxonomy.within
            fits = any(within(subject.id, id) or within(id, subject.id) for id in context.within)
        elif via is Via.CAPTION or (via is Via.CONJUNCT and self._leans(subject)):
            fits = not is_claimed and self._holds_most(subject.id, context.classes)
        else:
            fits = not context.classes or self._is_unmistakable(subject.id)
            fits = fits or self.agrees({subject.id: 1}, context.classes) is not False
        return score if fits else score * OUT_OF_CONTEXT

    def _leans(self, subject: Subject) -> bool:
        return bool(subject.full_name) or len(self.taxonomy.ancestors(subject.id)) > captions.DEEP

    def _is_unmistakable(self, id: str) -> bool:
        """Whether a subject's name keeps its sense in other fields, as 流体力学 does in mining."""
        subject = self.taxonomy.subjects[id]
        is_class = subject.origin is Origin.SCHEME and bool(subject.notation)
        if not is_class or subject.term or is_field(captions.bare(subject.label)):
            return True
        return len(self.taxonomy.ancestors(id)) < captions.DEEP - 1

    def _holds_most(self, id: str, classes: Mapping[str, float]) -> bool:
        """Whether most of the weight lies in the class or just above it."""
        parents, within = self.taxonomy.parents(id), self.taxonomy.within
        inside = sum(weight for other, weight in classes.items() if within(other, id))
        above = sum(classes.get(parent, 0) for parent in parents)
        return inside > 0 and inside + above >= MOST * sum(classes.values())


def name_keys(subject: Subject) -> dict[str, Via]:
    """Each of the subject's name keys, by the closest way in which it belongs."""
    return {name_key(name): via for name, via in sorted(_spellings(subject), key=lambda p: -p[1])}


def _spellings(subject: Subject) -> Iterator[tuple[str, Via]]:
    # A term is bound to a class only where the library's own books have shown the sense.
    own = Via.CAPTION if subject.full_name and not subject.term else Via.LABEL
    for label in subject.labels:
        yield label.value, own
    for text in (*subject.synonyms, *subject.hidden):
        yield text.value, Via.SYNONYM
    if subject.full_name:
        yield subject.full_name, Via.LABEL
        yield from ((name, Via.CAPTION) for name in captions.without_china(subject.full_name))
    if subject.notation and subject.scheme != DISCIPLINES and subject.origin is not Origin.COMPOSED:
        yield from ((alias, own) for alias in captions.aliases(subject.label))
        parts = captions.conjuncts(subject.label)
        yield from ((part, Via.CONJUNCT) for part in parts if not captions.is_generic(part))
