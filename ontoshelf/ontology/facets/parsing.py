"""Parses a book's class number, or a query, into a base and its facets."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from urllib.parse import quote, unquote

from ontoshelf.catalog import stem
from ontoshelf.ontology.captions import bare
from ontoshelf.ontology.facets.bases import Base, BaseFinder, topic_of
from ontoshelf.ontology.facets.composition import Composition, is_region
from ontoshelf.ontology.facets.schedule import Schedule
from ontoshelf.ontology.facets.tables import CHINA, Facet, Value, tables
from ontoshelf.ontology.ids import LOCAL, mint
from ontoshelf.ontology.model import Subject
from ontoshelf.ontology.notations import compact
from ontoshelf.ontology.taxonomy import Taxonomy
from ontoshelf.text import fold

_COMPOSED = f"{LOCAL}composed-"
_MARK = re.compile(r"([(=-])(\d*)")
_WITH_ERAS = {*"123456", "06", "09"}  # the forms whose next digit is an era


def number_in(id: str) -> str:
    """The number of a composed class, which its id spells. Empty for any other subject."""
    return unquote(id.removeprefix(_COMPOSED)) if id.startswith(_COMPOSED) else ""


class Facets:
    """The composed numbers of the 中图法 in a taxonomy. Without one, nothing parses."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.schedule = Schedule(taxonomy)
        self.tables = tables(self.schedule)
        self.bases = list(BaseFinder(self.schedule, self.tables))
        self._by_prefix: dict[str, list[Base]] = defaultdict(list)
        for base in self.bases:
            self._by_prefix[base.prefix].append(base)
        values = (value for table in self.tables.values() for value in table.values())
        self._names = [(name, value) for value in values for name in value.names]
        self._shortest_first = sorted(self.bases, key=lambda base: len(base.prefix))
        self._marked = lru_cache(1 << 12)(self._marked_base)
        self._parsed = cache(self._parse)  # of books' numbers: queries would have no end

    def parse(self, number: str) -> list[Composition]:
        """The classes that a number composes, each built on the last: I712.45, I712.45-49."""
        return self._parsed(number)[0]

    def of(self, number: str) -> dict[Facet, Value]:
        """The facets of a book with this number, whether composed or spelt out by the scheme."""
        return self._parsed(number)[1]

    def read(self, query: str) -> Composition | None:
        """What a name or number stands for, though no book may carry it: 冰岛小说 is I535.4."""
        if stem(query) and query.isascii():
            parsed, _ = self._parse(query)
            exact = (each for each in parsed if compact(each.number) == compact(query))
            return next(exact, None)
        name = re.sub(r"[\s的]", "", fold(query))
        values = list(dict.fromkeys(value for each, value in self._names if each in name))
        return next((each for each in self._candidates(values) if name in each.names), None)

    def covers(self, wanted: Composition, number: str) -> bool:
        """Whether a book with this number lies within what is wanted."""
        book = self.of(number)
        if not all(v.facet in book and v in book[v.facet].lineage() for v in wanted.values):
            return False
        bases = [each.base for each in (*self._stems(_key(number)), *self.parse(number))]
        return any(wanted.base in (base, base.wider) for base in bases)

    def rules_out(self, wanted: Composition, number: str) -> bool:
        """Whether the number shows a book to be of another place, period, form or language."""
        book = self.of(number)
        own = self.of(wanted.number or wanted.base.prefix) | {v.facet: v for v in wanted.values}
        if wanted.base.is_foreign and Facet.PLACE in book and book[Facet.PLACE].number[0] == CHINA:
            return True
        if Facet.DIVISION in own.keys() & book.keys():
            return not _key(number).startswith(wanted.base.prefix) or _differ(own, book)
        return _differ(own, book)

    def spelt(self, composition: Composition) -> Subject | None:
        """The scheme's own class with the composition's number."""
        return self.schedule.classes.get(compact(composition.number))

    def agrees(self, composition: Composition) -> bool:
        """False where the scheme has given the number another meaning, as its caption shows."""
        if not (subject := self.spelt(composition)):
            return True
        value = composition.values[-1]
        pairs = (name[at : at + 2] for name in value.names for at in range(max(len(name) - 1, 1)))
        return subject == value.source or any(pair in subject.label for pair in pairs)

    def id_of(self, composition: Composition) -> str:
        if subject := self.spelt(composition):
            return subject.id
        if composition.number:
            return _COMPOSED + quote(composition.number, safe="")
        return mint("composed", composition.base.id, *(value.iri for value in composition.values))

    def _parse(self, number: str) -> tuple[list[Composition], dict[Facet, Value]]:
        key = _key(number)
        known, subject = self.schedule.nearest(key)
        if not subject:
            return [], {}
        stems = self._stems(key)
        values = {value.facet: value for each in reversed(stems) for value in each.values}
        found, id, name = [], subject.id, subject.full_name or bare(subject.label)
        if stems and len(composed := compact(stems[0].number)) >= len(known):
            found, known, id, name = stems[:1], composed, self.id_of(stems[0]), stems[0].label
        is_chinese = self.schedule.is_chinese(subject)
        for mark in _MARK.finditer(key, len(known)):
            marked = self._by_mark(self._marked(id, known, name, mark[1], is_chinese), mark[2])
            if not marked or marked.values[0].facet in values:
                break
            found.append(marked)
            values[marked.values[0].facet] = marked.values[0]
            known, id, name = compact(marked.number), self.id_of(marked), marked.label
        if is_chinese:
            values.setdefault(Facet.PLACE, self.tables[Facet.PLACE][CHINA])
        return found, values

    def _stems(self, key: str) -> list[Composition]:
        """What the digits before any mark compose, on the narrowest base first."""
        bases = (b for end in range(len(key), 0, -1) for b in self._by_prefix.get(key[:end], ()))
        found = (self._on(base, key[len(base.prefix) :]) for base in bases)
        return [each for each in found if each and self.agrees(each)]

    def _on(self, base: Base, digits: str) -> Composition | None:
        first, rest = _split(digits, base.table)
        if not first:
            return None
        if not base.is_literature or (is_region(first) and not rest.startswith("0")):
            return Composition(base, (first,))
        form, rest = _split(rest[is_region(first) :], self.tables[Facet.FORM])
        era = self.tables[Facet.ERA].get(rest[:1]) if form and form.number in _WITH_ERAS else None
        return Composition(base, tuple(filter(None, (first, form, era))))

    def _marked_base(self, id: str, number: str, name: str, mark: str, is_chinese: bool) -> Base:
        """Any class takes a place in brackets, a period after =, and a general form after -."""
        time = Facet.PERIOD if is_chinese else Facet.ERA
        table = self.tables[{"(": Facet.PLACE, "=": time, "-": Facet.GENERAL}[mark]]
        numbered = {digits: value for digits, value in table.items() if digits.isdigit()}
        topic = topic_of(name) or name
        topics = tuple(dict.fromkeys([topic, topic.rpartition("：")[2]]))
        return Base(id, number + mark, numbered, topics, (name,), ")" if mark == "(" else "")

    def _by_mark(self, base: Base, digits: str) -> Composition | None:
        value, rest = _split(digits, base.table)
        if not value or (rest and base.suffix):
            return None
        return found if self.agrees(found := Composition(base, (value,))) else None

    def _candidates(self, values: list[Value]) -> Iterator[Composition]:
        """Whatever these values can compose, on the bases with the shortest numbers first."""
        forms, eras = ([v for v in values if v.facet is facet] for facet in (Facet.FORM, Facet.ERA))
        for base in self._shortest_first if values else ():
            for value in filter(base.takes, values):
                yield Composition(base, (value,))
                if base.is_literature and value.facet is Facet.PLACE:
                    dated = [form for form in forms if form.number in _WITH_ERAS]
                    for rest in (*zip(forms), *zip(eras), *itertools.product(dated, eras)):
                        yield Composition(base, (value, *rest))
            if base.wider:
                yield from (Composition(base.wider, (f,)) for f in forms if base.wider.takes(f))


def _differ(one: Mapping[Facet, Value], other: Mapping[Facet, Value]) -> bool:
    """Whether some facet has two values, of which neither includes the other."""
    pairs = ((one[facet], other[facet]) for facet in one.keys() & other.keys())
    return any(a not in b.lineage() and b not in a.lineage() for a, b in pairs)


def _key(number: str) -> str:
    """The compact number, without an author's mark or a second number after a colon."""
    return re.split("[/:]", compact(number))[0] if stem(number) else ""


def _split(digits: str, table: Mapping[str, Value]) -> tuple[Value | None, str]:
    """The value with the longest number that begins the digits, and the digits that are left."""
    for end in range(len(digits), 0, -1):
        if digits[:end] in table:
            return table[digits[:end]], digits[end:]
    return None, digits
