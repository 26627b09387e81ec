"""Puts learned links to use, and defines the compounds among their subjects."""

from collections.abc import Iterable, Mapping

from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.model import Link, Origin
from ontoshelf.ontology.rdf import mentioned
from ontoshelf.ontology.taxonomy import Taxonomy, in_use

MOST_PARENTS = 3
# These place a subject that has no parent, but are too weak to give it another.
CIRCUMSTANTIAL = {"pages", "co-occurrence", "listing", "scope", "conjunct", "theme"}
CORROBORATED = 0.85  # unless they add up to this
WORTH_A_LOOK = 0.3  # a less confident link is not even put to a cataloguer


def placeable(gathering: Gathering) -> set[str]:
    """The subjects whose parents may be learned: those that no person has placed."""
    taxonomy = gathering.taxonomy
    settled = {id for axiom in taxonomy.axioms for id in mentioned(axiom[:1])}
    settled = {id for id in settled if id in taxonomy.subjects and taxonomy.subjects[id].scheme}
    settled |= gathering.rulings.placed
    settled.update(x.child for x in taxonomy.all_links() if x.origin is not Origin.CATALOGUER)
    # A classification's main classes are meant to have no parent.
    settled.update(id for id in taxonomy.children() if taxonomy.subjects[id].notation)
    return {
        id
        for id, subject in taxonomy.subjects.items()
        if id not in settled and subject.origin is not Origin.OUTLINE
    }


def place(gathering: Gathering, links: Iterable[Link], ids: set[str], sure: float) -> list[Link]:
    """Takes links most confident first. Returns the doubtful ones that would add something."""
    taxonomy = gathering.taxonomy
    doubtful = []
    for link in links:
        if link.child not in ids or not gathering.rulings.allows(link.child, link.parent):
            continue
        is_circumstantial = CIRCUMSTANTIAL.issuperset(piece.kind for piece in link.evidence)
        room = 1 if is_circumstantial and link.confidence < CORROBORATED else MOST_PARENTS
        if link.confidence >= sure and len(taxonomy.parents(link.child)) < room:
            taxonomy.link(link)
        elif link.confidence >= WORTH_A_LOOK:
            doubtful.append(link)
    return [link for link in doubtful if is_open(taxonomy, link)]


def is_open(taxonomy: Taxonomy, link: Link) -> bool:
    """Whether a link could be added, and would say something new."""
    ends = (link.child, link.parent)
    if not all(id in taxonomy.subjects and not taxonomy.subjects[id].deprecated for id in ends):
        return False
    return not taxonomy.within(*ends) and not taxonomy.within(*ends[::-1])


def define(gathering: Gathering, splits: Mapping[str, tuple[str, str]]) -> None:
    """A compound is defined when its head is truly above it and its modifier is a subject."""
    taxonomy = gathering.taxonomy
    taken = set()
    for id, (head, key) in sorted(splits.items()):
        modifier = gathering.find(key)
        head = in_use(taxonomy.subjects, head) or ""
        if not modifier or id in gathering.rulings.undefined or head not in taxonomy.parents(id):
            continue
        if (head, modifier) not in taken and modifier not in (id, head):
            taken.add((head, modifier))
            taxonomy.compounds[id] = head, modifier
