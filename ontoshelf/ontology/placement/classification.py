"""The classes in which books are shelved, as a tree in which a learned subject can be put."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from ontoshelf.ontology import captions
from ontoshelf.ontology.resolving import Resolver
from ontoshelf.ontology.schemes.outline import DISCIPLINES


class Classification:
    def __init__(self, resolver: Resolver) -> None:
        self._taxonomy = resolver.taxonomy
        self.classes = resolver.notations.classes()
        self.class_of = cache(resolver.notations.class_of)
        self.path = cache(self._path)
        self.can_be_parent = cache(self._can_be_parent)

    def _path(self, id: str) -> tuple[str, ...]:
        """The class and those above it, from its main class down."""
        above = [parent for parent in self._taxonomy.parents(id) if parent in self.classes]
        return (*self.path(above[0]), id) if above else (id,)

    def classes_for(self, id: str) -> list[str]:
        """The class itself, or those to which a discipline is mapped. Empty for other subjects."""
        if id in self.classes:
            return [id]
        subject = self._taxonomy.subjects[id]
        matches = subject.matches if subject.scheme == DISCIPLINES else ()
        return [match.target for match in matches if match.target in self.classes]

    def totals(self, weights: Mapping[str, float]) -> defaultdict[str, float]:
        """Each class's weight with that of all beneath it."""
        within = defaultdict[str, float](float)
        for id, weight in weights.items():
            for above in self.path(id):
                within[above] += weight
        return within

    def _can_be_parent(self, id: str) -> bool:
        """Not a remainder such as 其他, a form such as 普及读物, or one of many countries."""
        subject = self._taxonomy.subjects[id]
        is_plain = subject.notation[0].isalnum() and not {"-", "/"}.intersection(subject.notation)
        return is_plain and not captions.is_generic(captions.bare(subject.label))
