"""The published subjects, numbered for search."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ontoshelf.ontology.facets.parsing import Facets
from ontoshelf.ontology.model import INFERRED, Evidence, Link, Origin, Subject
from ontoshelf.ontology.resolving import NO_CONTEXT, Context, Names, Resolver, Via
from ontoshelf.ontology.schemes.outline import DISCIPLINES, outline
from ontoshelf.ontology.taxonomy import Taxonomy, in_use, reach
from ontoshelf.workers import collecting_seldom

THESAURUS_FILE = "thesaurus.json"
_INVERSE = {"broadMatch": "narrowMatch", "narrowMatch": "broadMatch"}


class Thesaurus:
    """The subjects in use, by number. Their ids are IRIs, and deprecated ones lead to them."""

    def __init__(
        self, taxonomy: Taxonomy, clusters: Mapping[str, str], names: Names | None = None
    ) -> None:
        """`clusters` gives the IRI of each clustered subject's cluster."""
        self.taxonomy = taxonomy
        self.cluster_of = clusters
        self.resolver = Resolver(taxonomy, names)
        self._subjects = [s for s in taxonomy.subjects.values() if not s.deprecated]
        self._file: Path | None = None  # that has it, as it was last saved or loaded
        self.numbers = {subject.id: number for number, subject in enumerate(self._subjects)}

    def __len__(self) -> int:
        return len(self._subjects)

    def __getitem__(self, number: int) -> Subject:
        return self._subjects[number]

    def __iter__(self) -> Iterator[Subject]:
        return iter(self._subjects)

    def number(self, id: str | None) -> int | None:
        """Of the subject or, if that is deprecated, of its successor."""
        return self.numbers.get(in_use(self.taxonomy.subjects, id) or "")

    def senses(self, name: str, context: Context = NO_CONTEXT) -> list[tuple[int, float, Via]]:
        """`Resolver.resolve`, by number."""
        found = self.resolver.resolve(name, context)
        return [(n, score, via) for id, score, via in found if (n := self.number(id)) is not None]

    def named(self, name: str) -> list[int]:
        """The subjects that a name fits best, none of them broader than it."""
        senses = [sense for sense in self.senses(name) if sense[2] <= Via.CAPTION]
        return list(dict.fromkeys(number for number, score, _ in senses if score == senses[0][1]))

    def meaning(self, name: str) -> int | None:
        """The subject that a word means out of context. 其他 and 设计, as captions, mean none."""
        return self.number(self.resolver.meaning(name))

    def class_of(self, number: str) -> int | None:
        """The class of a book with this class number."""
        return self.number(self.resolver.notations.class_of(number))

    @cached_property
    def facets(self) -> Facets:
        """Parses class numbers and queries, whether or not they have a class yet."""
        return Facets(self.taxonomy)

    @cached_property
    def parents(self) -> dict[int, list[int]]:
        """For every subject."""
        numbers, links = self.numbers, self.taxonomy.links
        return {n: [numbers[up] for up in links.get(id, ())] for id, n in numbers.items()}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """For each subject that has any."""
        found = defaultdict(list)
        for number, parents in self.parents.items():
            for parent in parents:
                found[parent].append(number)
        return dict(found)

    def is_inferred(self, child: int, parent: int) -> bool:
        """Whether only the reasoner found this link."""
        link = self.taxonomy.parents(self[child].id).get(self[parent].id)
        return link is not None and link.is_inferred

    @cached_property
    def matches(self) -> dict[int, list[tuple[str, int]]]:
        """Each subject's SKOS relations to others here, whichever of the two states them."""
        found = defaultdict(list)
        for number, subject in enumerate(self):
            for relation, target in subject.matches:
                if (other := self.number(target)) is not None and other != number:
                    found[number].append((relation, other))
                    found[other].append((_INVERSE.get(relation, relation), number))
        return {number: sorted(set(pairs)) for number, pairs in found.items()}

    @cached_property
    def covered(self) -> dict[int, list[int]]:
        """The subjects whose books are directly each one's too: narrower ones, and mapped ones.

        A close match counts one way only: 临床医学 the discipline has more than the class R4.
        """
        found = defaultdict(list, {number: list(own) for number, own in self.children.items()})
        for number, subject in enumerate(self):
            for relation, target in subject.matches:
                if (other := self.number(target)) is None or other == number:
                    continue
                if relation in ("exactMatch", "closeMatch", "narrowMatch"):
                    found[number].append(other)
                if relation in ("exactMatch", "broadMatch"):
                    found[other].append(number)
        return {number: list(dict.fromkeys(own)) for number, own in found.items()}

    @cached_property
    def clusters(self) -> dict[str, list[int]]:
        """The members of each cluster, by its IRI."""
        found = defaultdict(list)
        for id, cluster in self.cluster_of.items():
            found[cluster].append(self.numbers[id])
        return dict(found)

    @cached_property
    def learned(self) -> set[int]:
        """The subjects that are known only from texts."""
        return {number for number, subject in enumerate(self) if subject.origin == Origin.LEARNED}

    def beneath(self, tops: Iterable[int]) -> set[int]:
        """These subjects and all that are narrower, or that they are mapped to."""
        return reach(tops, self.covered)

    def above(self, bottoms: Iterable[int]) -> set[int]:
        """These subjects and all that are broader."""
        return reach(bottoms, self.parents)

    def disciplines(self) -> list[int]:
        """The categories, each before its first-level disciplines, or their imported copies."""
        entries = (s for s in outline().subjects.values() if s.scheme == DISCIPLINES)
        found = []
        for entry in entries:
            ids = self.resolver.notations.exactly(entry.notation)
            coded = [n for id in ids if (n := self.number(id)) is not None]
            named = self.named(entry.label)
            found += [n for n in coded if n in named][:1] or coded[:1] or named[:1]
        return list(dict.fromkeys(found))

    def amended(self, taxonomy: Taxonomy, ids: Iterable[str]) -> "Thesaurus":
        """Of a taxonomy in which only these subjects differ. The rest stay in their clusters."""
        new = Thesaurus(taxonomy, {}, self.resolver.amended(taxonomy, ids).names)
        new.cluster_of = {id: own for id, own in self.cluster_of.items() if id in new.numbers}
        return new

    def save(self, folder: Path) -> None:
        self._file = folder / THESAURUS_FILE
        self._file.write_bytes(self._dumps())

    @classmethod
    def load(cls, folder: Path) -> Self:
        thesaurus = cls._loads((folder / THESAURUS_FILE).read_bytes())
        thesaurus._file = folder / THESAURUS_FILE
        return thesaurus

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the saved form, which is far smaller."""
        return self._loads, (self._file.read_bytes() if self._file else self._dumps(),)

    def _dumps(self) -> bytes:
        places = {id: place for place, id in enumerate(self.taxonomy.subjects)}
        names = self.resolver.names.items()
        content = {
            "subjects": list(self.taxonomy.subjects.values()),
            "links": [
                (places[link.child], places[link.parent], link.is_inferred)
                for link in self.taxonomy.all_links()
            ],
            "clusters": self.cluster_of,
            "names": {key: [(places[id], via) for id, via in named] for key, named in names},
        }
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()

    @classmethod
    def _loads(cls, saved: bytes) -> Self:
        with collecting_seldom():
            content = json.loads(saved)
            subjects = {row[0]: Subject.from_json(row) for row in content["subjects"]}
            ids, vias, taxonomy = list(subjects), list(Via), Taxonomy(subjects)
            for child, parent, is_inferred in content["links"]:
                link = published_link(ids[child], ids[parent], is_inferred=is_inferred)
                taxonomy.links.setdefault(link.child, {})[link.parent] = link
            names = {
                key: [(ids[place], vias[via]) for place, via in named]
                for key, named in content["names"].items()
            }
            return cls(taxonomy, content["clusters"], names)


def published_link(child: str, parent: str, *, is_inferred: bool) -> Link:
    """A link without its evidence, which search does not need."""
    if is_inferred:
        return Link(child, parent, Origin.LEARNED, 1.0, (Evidence(INFERRED, 1.0),))
    return Link(child, parent, Origin.SCHEME)
