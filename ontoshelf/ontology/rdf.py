"""RDF statements whose blank nodes are nested values, so that axioms compare by meaning."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from json.encoder import encode_basestring

from ontoshelf import limits
from ontoshelf.errors import InputError
from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import EQUIVALENT, OWL, RDF, SUBCLASS, TYPE

FIRST, REST, NIL = RDF + "first", RDF + "rest", RDF + "nil"
MEMBERS = OWL + "members"
_ORDERED = {OWL + "propertyChainAxiom"}  # every other list in OWL is a set
_OF_EXPRESSIONS = {SUBCLASS, EQUIVALENT, OWL + "disjointWith"}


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
_About = dict[str, list[tuple[str, str | Text]]]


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


def renamed(statements: Iterable[Statement], rename: Callable[[str], str]) -> list[Statement]:
    return nest(flatten(statements, rename))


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


def nest(triples: Iterable[Triple]) -> list[Statement]:
    """The reverse of `flatten`."""
    try:
        return _nest(triples)
    except RecursionError:
        raise InputError(
            "A class expression contains itself, or is nested too deeply. Correct the file."
        ) from None


def _by_subject(triples: Iterable[Triple]) -> tuple[list[Triple], _About, set[str | Text]]:
    """The triples of named subjects, those of blank ones, and the blank nodes referred to."""
    named: list[Triple] = []
    about: _About = defaultdict(list)
    inner: set[str | Text] = set()
    for subject, predicate, node in triples:
        if is_blank(subject):
            about[subject].append((predicate, node))
        else:
            named.append((subject, predicate, node))
        if is_blank(node) and predicate != OWL + "annotatedSource":
            inner.add(node)
    return named, about, inner


def _nest(triples: Iterable[Triple]) -> list[Statement]:
    named, about, inner = _by_subject(triples)
    visits = itertools.count()

    def value(predicate: str, node: str | Text) -> Node:
        if node == NIL:
            return Items(())
        if isinstance(node, Text) or not is_blank(node):
            return node
        if next(visits) > limits.EXPANSION * (len(about) + len(named)):
            raise RecursionError  # each use of a shared node is a copy, and they can multiply
        pairs = about.get(node, [])
        if FIRST not in dict(pairs):
            return blank(*((name, value(name, other)) for name, other in pairs))
        members = [value(FIRST, member) for member in _members(node, about)]
        return Items(tuple(members)) if predicate in _ORDERED else items(*members)

    statements: list[Statement] = [(s, p, value(p, node)) for s, p, node in named]
    for root in (node for node in about if node not in inner):
        if isinstance(whole := value("", root), Blank):
            statements += _anonymous(whole)
    return statements


def _members(node: str, about: _About) -> Iterator[str | Text]:
    for _ in about:  # bounded, should the list run in a circle
        if FIRST not in (cell := dict(about.get(node, ()))):
            return
        yield cell[FIRST]
        node = str(cell.get(REST))


def _anonymous(node: Blank) -> list[Statement]:
    """The statements of a blank node that nothing refers to, such as a general class axiom."""
    said = [pair for pair in node.pairs if pair[0] in _OF_EXPRESSIONS]
    said = said or [pair for pair in node.pairs if pair[0] == TYPE][:1] or [node.pairs[0]]
    rest = Blank(tuple(pair for pair in node.pairs if pair not in said))
    return [(rest, predicate, other) for predicate, other in said]


def ntriples(triples: Iterable[Triple]) -> str:
    return "".join(f"{spelt(s)} <{predicate}> {spelt(node)} .\n" for s, predicate, node in triples)


def spelt(node: str | Text) -> str:
    if isinstance(node, str):
        return node if node.startswith("_:") else f"<{node}>"
    quoted = encode_basestring(node.value)  # JSON's escapes are N-Triples' too
    if node.language:
        return f"{quoted}@{node.language}"
    return f"{quoted}^^<{node.datatype}>" if node.datatype else quoted
