import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef
from rdflib.compare import isomorphic

from ontoshelf.errors import InputError
from ontoshelf.ontology.names import OS


def test_both_syntaxes_hold_one_ontology_with_inferences_marked_or_left_out(imaging):
    imaging.build()
    graph = imaging.export("out.owl")
    assert isomorphic(graph, imaging.export("out.ttl"))
    assert (None, OWL.imports, None) not in graph
    assert graph.parents("医学影像分割") == {"图像分割"}
    marked = graph.value(None, URIRef(OS + "kind"), Literal("inferred"))
    assert graph.value(marked, OWL.annotatedSource) == graph.subject("医学影像分割")
    assert (URIRef(OS + "confidence"), RDFS.comment, None) in graph
    plain = imaging.export(inferred=False)
    assert plain.parents("医学影像分割") == {"分割"}
    assert set(plain.objects(None, OWL.versionIRI)) != set(graph.objects(None, OWL.versionIRI))


def test_a_branch_labels_what_it_refers_to_and_holds_nothing_else(library):
    library.headings("有机化学", "金属有机化学")
    library.build()
    graph = library.export(branch="有机化学")
    assert graph.names() == {"化学", "有机化学", "金属有机化学"}
    assert graph.parents("化学") == set()
    assert graph.value(graph.subject("化学"), URIRef(OS + "outsideBranch"))


def test_skos_has_a_scheme_with_top_concepts_and_links_both_ways(library):
    library.headings("有机化学")
    library.build()
    library.ontology.export_skos(library.folder / "skos.ttl", branch="化学")
    graph = library.read(library.folder / "skos.ttl")
    scheme = graph.value(None, RDF.type, SKOS.ConceptScheme)
    top = graph.value(scheme, SKOS.hasTopConcept, any=False)
    child = graph.value(top, SKOS.narrower)
    assert set(map(str, graph.objects(top, SKOS.prefLabel))) == {"化学", "Chemistry"}
    assert graph.value(child, SKOS.prefLabel) == Literal("有机化学", "zh")
    assert (graph.value(child, SKOS.broader), graph.value(child, SKOS.inScheme)) == (top, scheme)


def test_an_unknown_extension_writes_nothing(library):
    library.build()
    with pytest.raises(InputError, match=r"\.owl"):
        library.ontology.export(library.folder / "out.docx")
    assert not (library.folder / "out.docx").exists()
