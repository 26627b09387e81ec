"""One way of writing each axiom, of the several that OWL's tools choose among."""

from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import CLASS, EQUIVALENT, OWL, TYPE, XSD
from ontoshelf.ontology.rdf import MEMBERS, Blank, Items, Node, Statement, blank, items

_PAIRWISE = {
    OWL + "AllDisjointClasses": OWL + "disjointWith",
    OWL + "AllDisjointProperties": OWL + "propertyDisjointWith",
    OWL + "AllDifferent": OWL + "differentFrom",
}
_SYMMETRIC = {EQUIVALENT, *_PAIRWISE.values()} | {
    OWL + name for name in ("equivalentProperty", "inverseOf", "sameAs")
}
_OPERATORS = {OWL + name for name in ("intersectionOf", "unionOf", "complementOf", "oneOf")}


def normal(axiom: Statement) -> Statement:
    subject, predicate, node = _node(axiom[0]), axiom[1], _node(axiom[2])
    if isinstance(subject, Blank) and node in _PAIRWISE:
        members = subject.get(MEMBERS) or subject.get(OWL + "distinctMembers") or Items(())
        subject = blank((MEMBERS, members))
        if isinstance(members, Items) and len(members.nodes) == 2:
            predicate, (subject, node) = _PAIRWISE[str(node)], members.nodes
    if predicate in _SYMMETRIC and isinstance(node, str | Blank):
        subject, node = sorted((subject, node), key=repr)  # a name sorts before an expression
    return (subject, predicate, node) if isinstance(subject, str | Blank) else axiom


def _node(node: Node) -> Node:
    if isinstance(node, Items):
        members = tuple(map(_node, node.nodes))
        return node if members == node.nodes else items(*members)
    if not isinstance(node, Blank):
        return node
    pairs = [(predicate, _value(predicate, inner)) for predicate, inner in node.pairs]
    if node.get(TYPE) is None and node.get(OWL + "onProperty"):
        pairs.append((TYPE, OWL + "Restriction"))
    elif node.get(TYPE) is None and any(map(node.get, _OPERATORS)):
        pairs.append((TYPE, CLASS))
    return blank(*pairs)


def _value(predicate: str, node: Node) -> Node:
    if isinstance(node, Text) and predicate.endswith("ardinality"):
        return Text(node.value, datatype=XSD + "nonNegativeInteger")
    return _node(node)
