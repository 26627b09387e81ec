"""Decisions outlast what comes after them: schemes, merges and files that are imported again."""

import pytest
from rdflib import DCTERMS, RDFS, SKOS, Literal

from ontoshelf.errors import InputError


def test_decisions_pass_to_the_class_of_a_scheme_that_takes_over_the_name(library):
    library.headings("陶瓷", "瓷器", "青瓷", "器皿")
    former = library.build().subject("瓷器")
    library.review.move("青瓷", ["瓷器"])
    library.review.move("瓷器", ["器皿"])
    library.review.synonym("瓷器", "磁器")
    library.build()
    library.scheme("notation,label\nX1,陶瓷\nX11,瓷器")
    built = library.build()
    heir = built.subject("瓷器")
    assert built.value(former, DCTERMS.isReplacedBy) == heir
    assert built.value(heir, SKOS.notation) == Literal("X11")
    assert built.value(heir, SKOS.altLabel) == Literal("磁器", "zh")
    assert (built.parents("青瓷"), built.parents("瓷器")) == ({"瓷器"}, {"器皿"})

    library.review.move("瓷器", ["陶瓷"])
    assert library.build().parents("瓷器") == {"陶瓷"}


def test_decisions_on_the_outline_pass_to_the_class_that_replaces_it(library):
    library.build()
    library.review.move("药学", ["化学"])
    library.review.synonym("药学", "药物科学")
    library.scheme("notation,label\n10,医学\n1007,药学")
    built = library.build()
    assert built.parents("药学") == {"化学"}
    assert (built.subject("药学"), SKOS.altLabel, Literal("药物科学", "zh")) in built


def test_a_rejected_subject_takes_no_schemes_class_with_it(library):
    library.headings("瓷器")
    library.build()
    library.review.accept("瓷器")
    library.review.reject("瓷器")
    library.scheme("notation,label\nX1,陶瓷\nX11,瓷器")
    assert library.build().parents("瓷器") == {"陶瓷"}


def test_a_move_outranks_the_parents_that_a_merge_handed_over(library):
    library.headings("陶瓷", "瓷器", "磁器", "器皿")
    library.page("磁器是一种陶瓷。")
    library.build()
    library.review.merge("磁器", "瓷器")
    assert library.build().parents("瓷器") == {"陶瓷"}
    library.review.move("瓷器", ["器皿"])
    assert library.build().parents("瓷器") == {"器皿"}


def test_a_file_imported_again_does_not_reverse_a_decision_made_since(library):
    library.headings("有机化学", "催化剂", "溶剂")
    library.build()
    graph, file = library.export(), library.folder / "edited.ttl"
    graph.set((graph.subject("催化剂"), RDFS.subClassOf, graph.subject("有机化学")))
    graph.serialize(file)
    first = library.ontology.import_edited(file).decision
    library.review.move("催化剂", ["药学"])

    graph.set((graph.subject("溶剂"), RDFS.subClassOf, graph.subject("化学")))
    graph.serialize(file)
    assert [change.subject for change in library.ontology.import_edited(file).changes] == ["溶剂"]
    assert library.build().parents("催化剂") == {"药学"}

    library.review.undo(first.id)
    assert [change.subject for change in library.ontology.import_edited(file).changes] == ["催化剂"]


def test_a_fresh_export_can_repeat_an_edit_that_was_overruled(library):
    library.headings("有机化学", "催化剂")
    for _ in range(2):
        library.build()
        graph, file = library.export(), library.folder / "edited.ttl"
        graph.set((graph.subject("催化剂"), RDFS.subClassOf, graph.subject("有机化学")))
        graph.serialize(file)
        assert [change.kind for change in library.ontology.import_edited(file).changes] == ["moved"]
        library.review.move("催化剂", ["药学"])


def test_a_link_that_a_merge_handed_on_can_be_rejected_and_closes_no_cycle(library):
    library.headings("瓷器", "磁器", "青瓷")
    library.build()
    library.review.move("青瓷", ["磁器"])
    library.review.merge("磁器", "瓷器")
    assert library.build().parents("青瓷") == {"瓷器"}
    with pytest.raises(InputError, match="cycle"):
        library.review.move("瓷器", ["青瓷"])
    library.review.reject("青瓷", "瓷器")
    assert library.build().parents("青瓷") == set()


@pytest.mark.parametrize("action", ["merge", "deprecate"])
def test_a_successor_from_beneath_keeps_the_branch_in_its_place(library, action):
    library.scheme("notation,label\nX1,器皿\nX11,陶瓷\nX111,瓷器\nX1111,青瓷\nX112,陶器")
    library.build()
    getattr(library.review, action)("陶瓷", "青瓷")
    built = library.build()
    found = {name: built.parents(name) for name in ("瓷器", "青瓷", "陶器")}
    assert found == {"瓷器": {"器皿"}, "青瓷": {"瓷器"}, "陶器": {"青瓷"}}
