import pytest
from rdflib import OWL, RDF, RDFS, SKOS, URIRef

from ontoshelf.errors import InputError

XML = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE rdf:RDF [<!ENTITY o "http://example.org/o#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">
  <owl:Class rdf:about="&o;拱桥"><rdfs:label>拱形的桥梁结构</rdfs:label>
    <rdfs:subClassOf rdf:resource="&o;桥梁"/></owl:Class>
</rdf:RDF>"""


def test_skos_concepts_become_classes_with_their_own_iris(library):
    library.scheme(
        """skos:Concept a owl:Class .
        :a a skos:Concept ; skos:prefLabel "Bank"@de, "Banks"@en ; skos:narrower :c .
        :b a skos:Concept ; skos:prefLabel "Savings banks"@en ; skos:altLabel "Thrifts"@en ;
           skos:broader :a, :elsewhere ; skos:notation "B.1" .
        :c a :Descriptor ; skos:prefLabel "Central banks"@en .""",
        "thesaurus.ttl",
    )
    graph = library.build()
    savings = graph.subject("Savings banks")
    assert savings == URIRef("http://example.org/o#b")
    assert graph.value(savings, RDFS.subClassOf) == graph.subject("Banks")
    assert graph.value(graph.subject("Central banks"), RDFS.subClassOf) == graph.subject("Bank")
    assert str(graph.value(savings, SKOS.altLabel)) == "Thrifts"
    assert "Concept" not in graph.names()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_rdf_xml_in_any_encoding(library, encoding):
    library.ontology.import_scheme(library.file("bridges.owl", XML.format(encoding), encoding))
    assert library.build().parents("拱形的桥梁结构") == {"桥梁"}


def test_a_class_labelled_only_in_another_language_is_found_by_its_iris_name(library):
    library.scheme(':IceCream a owl:Class ; rdfs:label "Sorvete"@pt .', "food.ttl")
    graph = library.build()
    assert graph.subject("IceCream") == graph.subject("Sorvete")


def test_imports_are_not_fetched_and_what_they_declare_is_declared(library):
    imported = library.file("base.ttl", "<urn:x:Hidden> a <http://www.w3.org/2002/07/owl#Class> .")
    report = library.scheme(
        f""": a owl:Ontology ; owl:imports <{imported.as_uri()}> .
        :Cake rdfs:subClassOf [ owl:onProperty :madeOf ; owl:someValuesFrom :Flour ] .""",
        "cakes.ttl",
    )
    assert "was not fetched" in report.problems[0]
    graph = library.build()
    assert {"Cake", "Flour"} <= graph.names()
    assert "Hidden" not in graph.names()
    assert (URIRef("http://example.org/o#madeOf"), RDF.type, OWL.ObjectProperty) in graph


def test_dates_which_hermit_rejects_are_left_out(library):
    report = library.scheme(
        """:born a owl:DatatypeProperty ; rdfs:range xsd:date . :Person a owl:Class .
        :ann a :Person ; :born "1990"^^xsd:gYear .""",
        "people.ttl",
    )
    assert "xsd:date" in report.problems[0]
    assert "Person" in library.build().names()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":a :b", "not valid Turtle"),
        ('<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "as RDF/XML"),
        ("Prefix(:=<urn:x:>)\nOntology()", "as RDF/XML"),
        (XML.format("utf-8")[:-200], "not valid RDF/XML"),
        ("<urn:s> <urn:p> <urn:o> .", "no classes"),
        (f"<urn:s> <{RDFS.subClassOf}> _:a . _:a <{OWL.complementOf}> _:a .", "contains itself"),
    ],
)
def test_a_bad_file_gets_its_cause(library, text, cause):
    with pytest.raises(InputError, match=cause):
        library.ontology.import_scheme(library.file("bad.owl", text))


def test_a_deprecated_concepts_children_move_up_and_labels_lose_their_notations(library):
    library.scheme(
        """:w a skos:Concept ; skos:notation "W" ; skos:prefLabel "W  Sectors"@en .
        :old skos:broader :w ; owl:deprecated true ; skos:prefLabel "Leisure"@en .
        :new skos:broader :old ; skos:notation "W.31" ; skos:prefLabel "W.31  Angling"@en .""",
        "sectors.ttl",
    )
    assert library.build().parents("Angling") == {"Sectors"}
