"""Joins the imported schemes and the outline into one taxonomy."""

from collections import defaultdict
from collections.abc import Sequence

from ontoshelf.ontology.lexicon import name_key
from ontoshelf.ontology.model import Subject
from ontoshelf.ontology.schemes.outline import MAIN_CLASSES, outline
from ontoshelf.ontology.schemes.resources import last_part
from ontoshelf.ontology.schemes.scheme import Scheme


def combine(schemes: Sequence[Scheme]) -> tuple[Scheme, dict[str, str]]:
    """All as one scheme, and the imported class that takes the place of each of the outline's."""
    whole = Scheme("")
    for scheme in schemes:
        for id, subject in scheme.subjects.items():
            # A file that only mentions another's class has no label for it.
            if id not in whole.subjects or whole.subjects[id].label == last_part(id):
                whole.subjects[id] = subject
        whole.links += scheme.links
        whole.axioms += scheme.axioms
    built_in = outline()
    replaced = _replacements(built_in, whole)
    for id, heir in replaced.items():
        whole.subjects[heir] = _translated(whole.subjects[heir], built_in.subjects[id])
    has_parent = {child for child, _ in whole.links}
    whole.subjects |= {id: own for id, own in built_in.subjects.items() if id not in replaced}
    whole.links += [link for link in built_in.links if replaced.get(link[0]) not in has_parent]
    whole.links = [(replaced.get(a, a), replaced.get(b, b)) for a, b in whole.links]
    return whole, replaced


def _translated(heir: Subject, replaced: Subject) -> Subject:
    """Chinese texts must still find 化学 once an English thesaurus's Chemistry has its place."""
    languages = {label.language[:2] for label in heir.labels}
    others = [label for label in replaced.labels if label.language not in languages]
    return heir._replace(synonyms=tuple(sorted({*heir.synonyms, *others})))


def _replacements(built_in: Scheme, imported: Scheme) -> dict[str, str]:
    """The outline yields to a scheme, and never changes the shape of one."""
    named: dict[str, list[Subject]] = defaultdict(list)
    for subject in imported.subjects.values():
        for key in {name_key(label.value) for label in subject.labels}:
            named[key].append(subject)
    linked = {end for link in imported.links for end in link}
    categories = {parent for _, parent in built_in.links}
    found: dict[str, str] = {}
    for id, own in sorted(built_in.subjects.items(), reverse=True):  # disciplines first
        namesakes = [
            other for label in own.labels for other in named.get(name_key(label.value), ())
        ]
        same = [other for other in namesakes if other.notation == own.notation]
        if not same and own.scheme != MAIN_CLASSES:
            free = (other for other in namesakes if other.id not in found.values())
            same = [other for other in free if id not in categories or other.id not in linked]
        if same:
            found[id] = min(same, key=lambda other: (len(other.notation), other.id)).id
    return found | _main_classes(built_in, imported, found)


def _main_classes(built_in: Scheme, imported: Scheme, found: dict[str, str]) -> dict[str, str]:
    """A scheme that has some main classes of 中图法 is 中图法, however it words the others."""
    letters = {s.notation: id for id, s in built_in.subjects.items() if s.scheme == MAIN_CLASSES}
    copies = {imported.subjects[found[id]].scheme for id in letters.values() if id in found}
    return {
        letters[subject.notation]: id
        for id, subject in imported.subjects.items()
        if subject.scheme in copies and subject.notation in letters
    }
