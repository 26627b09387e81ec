"""The features of a candidate link, and further candidates from names that are alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from ontoshelf.ontology import captions
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.model import Link, Origin
from ontoshelf.ontology.placement.classes import Chances
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.logistic import Features, logit
from ontoshelf.ontology.taxonomy import Taxonomy
from ontoshelf.text import SHORT_TEXT, Encoder, has_han, is_field, is_vague, phrase_parts

# Kinds of evidence that go wrong in the same ways share a weight.
GROUPS = {
    kind: group
    for group, kinds in {
        "head": "head",
        "aspect": "aspect study",
        "modifier": "modifier theme",
        "conjunct": "conjunct",
        "structure": "section subsection subdivision heading trail",
        "statement": "definition branch setting",
        "list": "branches scope listing examples includes mention",
        "pages": "pages crawl co-occurrence",
        "similar": "similar",
    }.items()
    for kind in kinds.split()
}
NEIGHBOURS = 4
LEAST_LIKENESS = 0.15
ONE_SENSE = 5  # characters, from which a caption seldom has another
_AT_ONCE = 500
_FIELD_ENDINGS = ("科学与技术", "科学与工程", "科学", "学")


def pieces(name: str) -> frozenset[str]:
    """The pairs of characters or the words in a name, but for an ending such as 学."""
    key = name_key(name)
    if not has_han(key):
        return frozenset(word[:6] for word in key.split() if len(word) > 3)
    ending = next(
        (end for end in _FIELD_ENDINGS if key.endswith(end) and len(key) > len(end) + 1), ""
    )
    stem = key.removesuffix(ending)
    return frozenset(stem[at : at + 2] for at in range(len(stem) - 1))


class Likeness:
    """How alike the names of some subjects are, by their spelling and by the encoder."""

    def __init__(self, names: Mapping[str, str], encoder: Encoder | None) -> None:
        self._ids = sorted(names)
        self._rows = {id: row for row, id in enumerate(self._ids)}
        self._pieces = {id: pieces(name) for id, name in names.items()}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for id in self._ids:
            for piece in self._pieces[id]:
                self._holders[piece].append(id)
        self._lengths = np.array([len(phrase_parts(name_key(names[id]))) for id in self._ids])
        self._vectors = (
            encoder.encode([names[id] for id in self._ids], SHORT_TEXT)
            if encoder and names
            else None
        )
        self.breadth = cache(self._breadth)

    def cosine(self, one: str, other: str) -> float | None:
        if self._vectors is None:
            return None
        return float(self._vectors[self._rows[one]] @ self._vectors[self._rows[other]])

    def shared(self, child: str, parent: str) -> float:
        """The share of the parent's name that the child's holds."""
        own = self._pieces[parent]
        return len(own & self._pieces[child]) / (len(own) or 1)

    def _breadth(self, id: str) -> float:
        """The log of how many names hold this one: 化学 is broad, and 高分子化学 is not."""
        rarest = min((self._holders[piece] for piece in self._pieces[id]), key=len, default=[id])
        return math.log(sum(self._pieces[id] <= self._pieces[other] for other in rarest))

    def neighbours(self, ids: Collection[str]) -> Iterator[tuple[str, str]]:
        """For each subject, the broader-looking ones whose names are most like its own."""
        breadths = np.array([self.breadth(id) for id in self._ids])
        children = sorted(ids)
        for child in children:
            others = Counter(id for piece in self._pieces[child] for id in self._holders[piece])
            held = [id for id, count in others.items() if count == len(self._pieces[id])]
            yield from (
                (child, id) for id in sorted(held) if self.breadth(id) > self.breadth(child)
            )
        for start in range(0, len(children), _AT_ONCE) if self._vectors is not None else ():
            rows = np.array([self._rows[id] for id in children[start : start + _AT_ONCE]])
            cosines = self._vectors[rows] @ self._vectors.T  # type: ignore[index, union-attr]
            cosines *= (breadths > breadths[rows, None]) & (
                self._lengths <= self._lengths[rows, None]
            )
            nearest = np.argpartition(-cosines, min(NEIGHBOURS, len(self._ids) - 1))[:, :NEIGHBOURS]
            for at, row in enumerate(rows):
                near = (column for column in nearest[at] if cosines[at, column] >= LEAST_LIKENESS)
                yield from ((self._ids[row], self._ids[column]) for column in near)


class LinkFeatures:
    def __init__(
        self,
        taxonomy: Taxonomy,
        classification: Classification,
        chances: Mapping[str, Chances],
        likeness: Likeness,
    ) -> None:
        """`chances` are those of each subject that is to be placed."""
        self._subjects = taxonomy.subjects
        self._classification = classification
        self._chances = chances
        self._likeness = likeness
        self._of_parent = cache(self._parent_features)
        self._fields = cache(self._fields_of)

    def of(self, links: Sequence[Link]) -> list[Features]:
        """For the candidate links of one subject, which are judged beside each other."""
        found = [self._of_link(link) | self._of_parent(link.parent) for link in links]
        cosines = [self._likeness.cosine(link.child, link.parent) for link in links]
        nearest, surest = max(filter(None, cosines), default=0), max(x["prior"] for x in found)
        for features, cosine in zip(found, cosines, strict=True):
            features["behind the surest"] = min(surest - features["prior"], 3)
            if cosine is not None:
                features |= {"cosine": cosine, "behind the nearest": nearest - cosine}
        return list(found)

    def _of_link(self, link: Link) -> dict[str, float]:
        child, parent, likeness = link.child, link.parent, self._likeness
        groups = {GROUPS[piece.kind]: 1.0 for piece in link.evidence}
        if len(groups) > 1:
            groups.pop("similar", None)
        is_study, is_thing = self._is_field(child), not self._is_field(parent)
        return groups | {
            "classed": float(bool(self._chances[child])),
            "prior": logit(link.confidence),
            "shared": likeness.shared(child, parent),
            "breadth": likeness.breadth(parent),
            "own breadth": likeness.breadth(child),
            "field under a thing": float(is_study and is_thing),
            **self._agreement(child, parent),
        }

    def _parent_features(self, id: str) -> dict[str, float]:
        subject = self._subjects[id]
        name = name_key(captions.bare(subject.label))
        is_deep = (
            id in self._classification.classes
            and len(self._classification.path(id)) > captions.DEEP
        )
        is_word = len(name) <= captions.SHORT if has_han(name) else " " not in name
        return {
            "bare word": is_word and not is_field(name) and subject.origin is Origin.LEARNED,
            "deep class": is_deep and len(name) < ONE_SENSE,
            "vague": is_vague(name),
            "field": self._is_field(id),
        }

    def _is_field(self, id: str) -> bool:
        return is_field(name_key(captions.bare(self._subjects[id].label)))

    def _agreement(self, child: str, parent: str) -> dict[str, float]:
        """How far the two lie in one field, and how surely in different ones."""
        found: dict[str, float] = {}
        for level, (own, other) in enumerate(
            zip(self._fields(child), self._fields(parent), strict=True), 1
        ):
            together = max((own[id] * other[id] for id in own.keys() & other.keys()), default=0)
            sure = max(own.values(), default=0) * max(other.values(), default=0)
            found |= {f"together {level}": together, f"apart {level}": sure - together}
        return found

    def _fields_of(self, id: str) -> tuple[Chances, Chances]:
        """The subject's chances of each main class, and of each division of one."""
        path = self._classification.path
        known = (above for own in self._classification.classes_for(id) for above in path(own))
        chances = dict.fromkeys(known, 1.0) or self._chances.get(id, {})
        main, divisions = ({c: p for c, p in chances.items() if len(path(c)) == n} for n in (1, 2))
        return main, divisions
