"""Triples as an rdflib graph, for pySHACL."""

from collections.abc import Iterable
from functools import cache

import rdflib

from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import PREFIXES
from ontoshelf.ontology.rdf import Triple, is_blank


def to_graph(triples: Iterable[Triple]) -> rdflib.Graph:
    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    term = cache(_term)
    for subject, predicate, node in triples:
        graph.add((term(subject), term(predicate), term(node)))
    return graph


def _term(node: str | Text) -> rdflib.URIRef | rdflib.BNode | rdflib.Literal:
    if isinstance(node, Text):
        return rdflib.Literal(node.value, node.language or None, node.datatype or None, False)
    return rdflib.BNode(node[2:]) if is_blank(node) else rdflib.URIRef(node)
