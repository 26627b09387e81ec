"""Subjects that are not terms, but that the hierarchy needs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ontoshelf.ontology.gathering import Gathering, named
from ontoshelf.ontology.hypernyms.heads import conjuncts, is_vague
from ontoshelf.ontology.hypernyms.reading import Reading
from ontoshelf.ontology.lexicon import name_key
from ontoshelf.ontology.model import Evidence, Link, Origin
from ontoshelf.topics.terms.spelling import join, parts

FEWEST = 2  # kinds, and sentences, that make their hypernym a subject
SHARED_HEAD = 0.75


def admit_from_pages(gathering: Gathering, reading: Reading) -> None:
    """The branches that a page sets out, and what several subjects are said to be kinds of."""
    key = cache(name_key)
    claims: dict[str, set[tuple[str, int]]] = defaultdict(set)
    labels: dict[str, str] = {}
    for _, mentions in reading:
        for kind, lower, upper, sentence in mentions:
            is_known = any(gathering.lexicon.every(key(name)) for name in upper)
            if kind == "section" and is_known:
                gathering.admit(named(lower[0], Origin.LEARNED))
            elif kind in ("definition", "examples", "listing") and not is_known:
                if kind == "definition":  # which has it in the singular
                    labels.setdefault(key(upper[0]), upper[0])
                ids = filter(None, (gathering.lexicon.find(key(name)) for name in lower))
                claims[key(upper[0])].update((id, hash(sentence)) for id in ids)
    for name, label in labels.items():
        said = claims[name]
        is_supported = all(len(set(some)) >= FEWEST for some in zip(*said, strict=True))
        if said and is_supported and len(name) > 1 and not is_vague(name):
            gathering.admit(named(label, Origin.LEARNED))


def admit_shared_heads(gathering: Gathering, ids: set[str]) -> dict[str, tuple[str, str]]:
    """分割 becomes a subject if 图像分割 and 医学影像分割 can then be defined and related.

    Returns each such compound's head, and its modifier's key.
    """
    taxonomy = gathering.taxonomy
    groups: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for id in sorted(ids):
        for modifier, head in _cuts(name_key(taxonomy.subjects[id].label)):
            if (known := gathering.lexicon.find(modifier)) and not gathering.lexicon.every(head):
                groups[head][known] = id, modifier
    splits = {}
    for head, members in groups.items():
        pairs = [
            (one, other) for one in members for other in taxonomy.ancestors(one) if other in members
        ]
        if pairs and len(head) > 1 and not is_vague(head):
            parent = gathering.admit(named(head, Origin.LEARNED))
            for id, modifier in (members[known] for pair in pairs for known in pair):
                if gathering.rulings.allows(id, parent):
                    evidence = (Evidence("head", SHARED_HEAD),)
                    taxonomy.link(Link(id, parent, Origin.LEARNED, SHARED_HEAD, evidence))
                    splits[id] = parent, modifier
    return splits


def _cuts(key: str) -> Iterator[tuple[str, str]]:
    words = () if conjuncts(key) or " of " in key else parts(key)
    return ((join(words[:cut]), join(words[cut:])) for cut in range(1, len(words)))
