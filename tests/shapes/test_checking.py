import pytest
from rdflib import Graph

from ontoshelf.errors import InputError
from ontoshelf.shapes.checking import Shapes

PREFIXES = """
@prefix : <urn:x:> . @prefix os: <urn:ontoshelf:schema#> .
@prefix dcterms: <http://purl.org/dc/terms/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
GOOD = ':a a owl:Class ; os:origin "learned" ; rdfs:label "图像"@zh, "image"@en . '


def graph(text):
    return Graph().parse(data=PREFIXES + text)


def check(data, own=()):
    return Shapes(own).check(data)


def test_a_well_formed_subject_conforms():
    assert (
        check(graph(GOOD + '[] os:kind "head" ; os:confidence 0.9 ; owl:annotatedTarget :a .'))
        == []
    )


@pytest.mark.parametrize(
    ("fault", "severity", "message"),
    [
        (':b os:origin "learned" .', "violation", "no label"),
        (':a rdfs:label "影像"@zh .', "violation", "two labels"),
        (':a rdfs:label "picture" .', "violation", "its language"),
        (':a os:origin "guess" .', "violation", "origin"),
        (':a skos:notation "1", "2" .', "violation", "one notation"),
        (':a skos:altLabel "image"@en .', "warning", "repeats"),
        (":a owl:deprecated true . :b rdfs:subClassOf :a .", "warning", "narrower"),
        (":a owl:deprecated true . :b dcterms:isReplacedBy :a .", "violation", "successor"),
        (":a dcterms:isReplacedBy :nothing .", "violation", "successor"),
        ('[] os:kind "head" ; os:confidence 1.5 .', "violation", "confidence"),
        ("[] os:confidence 0.5 .", "violation", "kind"),
        ('[] os:kind "head" ; os:confidence 1 ; owl:annotatedTarget :b .', "violation", "leads to"),
    ],
)
def test_each_shape_catches_its_fault(fault, severity, message):
    found = check(graph(GOOD + fault))
    assert found
    assert all(one.severity == severity and message in one.message for one in found)


def test_a_librarys_own_shapes_apply_too():
    own = ":s sh:targetClass owl:Class ; sh:property [ sh:path skos:notation ; sh:minCount 1 ] ."
    assert [one.focus for one in check(graph(GOOD), [graph(own)])] == ["urn:x:a"]


@pytest.mark.parametrize(
    "shape", ['sh:sparql [ sh:select "SELECT $this {}" ]', "sh:property [ sh:minCount 1 ]"]
)
def test_shapes_that_cannot_be_run(shape):
    with pytest.raises(InputError):
        check(graph(GOOD), [graph(f":s sh:targetClass owl:Class ; {shape} .")])
