from pathlib import Path

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

from ontoshelf.ontology.exchange.syntaxes import syntax_of
from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import CLASS, LABEL, OWL, SUBCLASS, TYPE, XSD
from ontoshelf.ontology.owl.statements import definition
from ontoshelf.ontology.rdf import MEMBERS, Blank, Items, blank, flatten, items, ntriples

A, B = "http://example.org/主题?a=1&b=2#甲", "urn:x:b"
STATEMENTS = [
    (A, TYPE, CLASS),
    (A, LABEL, Text('"引号" \\ <b>&amp;</b> ]]> 𠀀', "zh")),
    (A, LABEL, Text("two\r\nlines\tand a tab", "en-gb")),
    (A, "http://example.org/own#p", Text("0.50", datatype=XSD + "decimal")),
    (A, OWL + "odd.name", Text("1", datatype="urn:x:unit")),
    definition(B, A, "urn:x:c"),
    (B, SUBCLASS, blank((OWL + "oneOf", Items(())))),
    (B, OWL + "hasKey", Items((items(A, B), Blank(())))),
    (blank((MEMBERS, items(A, B, "urn:x:c"))), TYPE, OWL + "AllDisjointClasses"),
    (A, SUBCLASS, B),
]


@pytest.mark.parametrize(("suffix", "name"), [(".ttl", "ttl"), (".OWL", "xml"), (".nt", "nt")])
def test_another_library_reads_back_the_same_graph(suffix, name):
    triples = list(flatten(STATEMENTS))
    written = syntax_of(Path("subjects" + suffix))(triples)
    expected = Graph().parse(data=ntriples(triples), format="nt")
    assert isomorphic(Graph().parse(data=written, format=name), expected)


def test_turtle_nests_a_definition():
    assert b"_:" not in syntax_of(Path("subjects.ttl"))(list(flatten(STATEMENTS)))
