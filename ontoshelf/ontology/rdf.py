"""RDF statements whose blank nodes are nested values, so that axioms compare by meaning."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from json.encoder import encode_basestring

from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import OWL, RDF

FIRST, REST, NIL = RDF + "first", RDF + "rest", RDF + "nil"
MEMBERS = OWL + "members"


@dataclass(frozen=True, slots=True)
class Blank:
    pairs: tuple[tuple[str, Node], ...]

    def get(self, predicate: str) -> Node | None:
        return next((node for name, node in self.pairs if name == predicate), None)


@dataclass(frozen=True, slots=True)
class Items:
    nodes: tuple[Node, ...]


Node = str | Text | Blank | Items
Statement = tuple[str | Blank, str, Node]
Triple = tuple[str, str, str | Text]  # flat: a blank node is a string that begins with _:


def blank(*pairs: tuple[str, Node]) -> Blank:
    return Blank(tuple(sorted(set(pairs), key=repr)))


def items(*nodes: Node) -> Items:
    return Items(tuple(sorted(set(nodes), key=repr)))


def is_blank(node: object) -> bool:
    return isinstance(node, str) and node.startswith("_:")


def mentioned(statement: Iterable[Node]) -> Iterator[str]:
    """Every IRI in a statement, however deep."""
    for node in statement:
        if isinstance(node, str):
            yield node
        elif isinstance(node, Blank):
            yield from mentioned(itertools.chain.from_iterable(node.pairs))
        elif isinstance(node, Items):
            yield from mentioned(node.nodes)


def excluding(axiom: Statement, ids: Set[str]) -> Statement | None:
    """What an axiom still says once these are gone. The rest of a disjoint set stay disjoint."""
    subject, predicate, node = axiom
    if ids.isdisjoint(mentioned(axiom)):
        return axiom
    if isinstance(subject, Blank) and isinstance(members := subject.get(MEMBERS), Items):
        rest = [member for member in members.nodes if ids.isdisjoint(mentioned([member]))]
        if len(rest) > 1:
            return blank((MEMBERS, items(*rest))), predicate, node
    return None


def flatten(
    statements: Iterable[Statement], rename: Callable[[str], str] = str, prefix: str = "b"
) -> Iterator[Triple]:
    """Triples with blank nodes numbered in order, so that like input gives like output."""
    numbers = itertools.count()
    pending: list[Triple] = []

    def name(node: Blank) -> str:
        own = f"_:{prefix}{next(numbers)}"
        pending.extend([(own, rename(predicate), value(inner)) for predicate, inner in node.pairs])
        return own

    def chain(node: Items) -> str:
        rest = NIL
        for member in reversed(node.nodes):
            cell = f"_:{prefix}{next(numbers)}"
            pending.extend([(cell, FIRST, value(member)), (cell, REST, rest)])
            rest = cell
        return rest

    def value(node: Node) -> str | Text:
        if isinstance(node, str):
            return rename(node)
        if isinstance(node, Items):
            return chain(node)
        return node if isinstance(node, Text) else name(node)

    for subject, predicate, node in statements:
        own = rename(subject) if isinstance(subject, str) else name(subject)
        yield own, rename(predicate), value(node)
        yield from pending
        pending.clear()


def ntriples(triples: Iterable[Triple]) -> str:
    return "".join(f"{spelt(s)} <{predicate}> {spelt(node)} .\n" for s, predicate, node in triples)


def spelt(node: str | Text) -> str:
    if isinstance(node, str):
        return node if node.startswith("_:") else f"<{node}>"
    quoted = encode_basestring(node.value)  # JSON's escapes are N-Triples' too
    if node.language:
        return f"{quoted}@{node.language}"
    return f"{quoted}^^<{node.datatype}>" if node.datatype else quoted
