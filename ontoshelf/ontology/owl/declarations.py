"""OWL 2 DL wants every name declared, and files often leave that to what they import."""

from collections.abc import Collection, Iterator, Sequence

from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import CLASS, OWL, RDFS, TYPE, XSD
from ontoshelf.ontology.owl.vocabulary import (
    BUILT_IN,
    DATA_PROPERTY,
    DECLARATIONS,
    INDIVIDUAL,
    OBJECT_PROPERTY,
    OF_OBJECTS,
    OF_PROPERTIES,
    TAKE_INDIVIDUALS,
    is_entity,
)
from ontoshelf.ontology.rdf import Blank, Items, Node, Statement

_TAKE_PROPERTIES = OF_PROPERTIES - {RDFS + "domain", RDFS + "range"}


def undeclared(axioms: Sequence[Statement], classes: Collection[str]) -> dict[str, str]:
    """Each name that the axioms use and do not declare, with what its place shows it to be."""
    declared = {subject for subject, p, node in axioms if p == TYPE and node in DECLARATIONS}
    found: dict[str, str] = {}
    for axiom in axioms:
        for id, kind in _roles(*axiom):
            if is_entity(id) and id not in declared and id not in classes:
                found[id] = found.get(id, kind) if kind == CLASS else kind
    return found


def _roles(subject: str | Blank, predicate: str, node: Node) -> Iterator[tuple[str, str]]:
    own = CLASS
    if predicate == TYPE and node in OF_OBJECTS:
        own = OBJECT_PROPERTY
    elif predicate == TYPE and not (isinstance(node, str) and node.startswith(BUILT_IN)):
        own = INDIVIDUAL
    yield from _within(subject, own)
    yield from _within(node, _taken_by(predicate))


def _within(node: Node, kind: str) -> Iterator[tuple[str, str]]:
    if isinstance(node, str):
        yield node, kind
    elif isinstance(node, Items):
        for member in node.nodes:
            yield from _within(member, kind)
    elif isinstance(node, Blank):
        for predicate, inner in node.pairs:
            is_property = predicate == OWL + "onProperty"
            yield from _within(inner, _restricted(node) if is_property else _taken_by(predicate))


def _taken_by(predicate: str) -> str:
    if predicate in _TAKE_PROPERTIES:
        return OBJECT_PROPERTY
    return INDIVIDUAL if predicate in TAKE_INDIVIDUALS or is_entity(predicate) else CLASS


def _restricted(restriction: Blank) -> str:
    of_data = isinstance(restriction.get(OWL + "hasValue"), Text) or any(
        isinstance(node, str) and node.startswith(XSD) for _, node in restriction.pairs
    )
    return DATA_PROPERTY if of_data else OBJECT_PROPERTY
