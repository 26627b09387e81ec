import pytest
from rdflib import OWL, RDFS

from ontoshelf.errors import BuildError
from ontoshelf.ontology.model import Link, Origin, Subject, label_of
from ontoshelf.ontology.owl.classifying import classify
from ontoshelf.ontology.owl.hermit import Hermit
from ontoshelf.ontology.owl.justify import smallest
from ontoshelf.ontology.owl.module import logical_module
from ontoshelf.ontology.rdf import mentioned
from ontoshelf.ontology.taxonomy import Taxonomy

FOOD = """
:Plant a owl:Class ; owl:disjointWith :Animal . :Animal a owl:Class . :Stone a owl:Class .
:Triffid rdfs:subClassOf :Plant, :Animal .
[] a owl:AllDisjointClasses ; owl:members ( :Triffid :Stone :Dish ) .
:has a owl:ObjectProperty . :Kale rdfs:subClassOf :Plant .
:Salad owl:equivalentClass [ owl:intersectionOf ( :Dish
    [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Plant ] ) ] .
:Greens owl:equivalentClass :Salad .
:Slaw rdfs:subClassOf :Dish, [ owl:onProperty :has ; owl:someValuesFrom :Kale ] .
"""


def taxonomy_of(ids, links, compounds):
    subjects = {f"urn:{id}": Subject(f"urn:{id}", (label_of(id),), Origin.LEARNED) for id in ids}
    found = Taxonomy(subjects)
    for child, parent in links:
        found.link(Link(f"urn:{child}", f"urn:{parent}", Origin.LEARNED))
    found.compounds = {
        f"urn:{id}": (f"urn:{head}", f"urn:{other}") for id, head, other in compounds
    }
    return found


def test_the_reasoner_finds_a_parent_that_no_definition_names_and_says_why(imaging):
    graph = imaging.build()
    assert graph.parents("医学影像分割") == {"图像分割"}
    link = (graph.subject("医学影像分割"), RDFS.subClassOf, graph.subject("图像分割"))
    assert link in imaging.inferred
    assert link not in imaging.read(imaging.snapshots[-1] / "ontology/asserted.nt")
    [why] = imaging.ontology.explain("医学影像分割", "图像分割")
    assert why.status == "inferred"
    assert {step.axiom: [piece.sentence for piece in step.evidence] for step in why.steps} == {
        "医学影像分割 EquivalentTo 分割 and (concerns some 医学影像)": [],
        "图像分割 EquivalentTo 分割 and (concerns some 图像)": [],
        "医学影像 SubClassOf 图像": ["医学影像是一种图像。"],
    }


def test_the_order_of_a_compounds_parts_matters():
    # 哲学史 is the history that concerns philosophy, and 历史哲学 the reverse.
    taxonomy = taxonomy_of("hpab", ["ah", "bp"], ["ahp", "bph"])
    found = classify(taxonomy, (), Hermit(5))
    assert (found.links, found.equivalents, len(taxonomy.compounds)) == ([], [], 2)


def test_an_equivalence_between_learned_classes_is_refused():
    # The reasoner finds a beneath b, while b was learned to lie beneath a.
    taxonomy = taxonomy_of("hmnab", ["mn", "ah", "ba"], ["ahm", "bhn"])
    found = classify(taxonomy, (), Hermit(5))
    assert (found.equivalents, taxonomy.compounds) == ([], {})


def test_the_reasoner_gets_only_what_can_yield_an_inference():
    taxonomy = taxonomy_of("thmajxyz", ["ht", "ah", "jh", "jm", "xh", "yz"], ["ahm"])
    given = {id[4:] for axiom in logical_module(taxonomy) for id in mentioned(axiom)}
    assert given & set("thmajxyz") == set("thmaj")


def test_an_imported_ontology_is_classified_and_an_unsatisfiable_class_set_aside(library):
    library.scheme(FOOD, "food.ttl")
    library.headings("Plant animal")
    library.page("Plant animals are a kind of plant.")
    graph = library.build()
    assert library.report.unsatisfiable == ("Triffid",)
    assert "Triffid" not in graph.names()
    assert graph.parents("Slaw") == {"Salad", "Greens"}
    assert graph.parents("Plant animal") == {"Plant"}  # the weaker learned link gave way
    assert (None, OWL.members, None) in graph  # a stone is still no dish
    validation = library.ontology.validate()
    assert (validation.conforms, [one.subject for one in validation.findings]) == (
        False,
        ["Triffid"],
    )
    [why] = library.ontology.explain("Triffid")
    assert {step.axiom for step in why.steps} == {
        "Triffid SubClassOf Plant",
        "Triffid SubClassOf Animal",
        "Animal DisjointWith Plant",
    }


def test_an_inconsistent_ontology_names_the_axioms_at_fault(library):
    library.scheme(
        """:Cat a owl:Class ; owl:disjointWith :Dog . :Dog a owl:Class .
        :tom a :Cat, :Dog . :Puppy rdfs:subClassOf :Dog .""",
        "pets.ttl",
    )
    with pytest.raises(BuildError, match="inconsistent") as failure:
        library.build()
    faults = str(failure.value).split(": ")[1].split(".")[0].split("; ")
    assert set(faults) == {"tom Type Cat", "tom Type Dog", "Cat DisjointWith Dog"}


@pytest.mark.parametrize("width", [1, 5])
def test_smallest_keeps_only_what_is_needed(width):
    def test(sets):
        return [{3, 40, 77} <= set(some) for some in sets]

    assert smallest(range(100), test, width) == [3, 40, 77]
