import pytest
from rdflib import DCTERMS, OWL, SKOS

from ontoshelf.errors import InputError, NotFoundError


@pytest.fixture
def pottery(library):
    library.headings("陶瓷", "瓷器", "青瓷", "白瓷", "器皿")
    library.page("瓷器是一种陶瓷。青瓷是一种瓷器。器皿包括黑陶、白瓷。")
    library.graph = library.build()
    return library


def test_a_doubtful_link_waits_with_its_evidence_until_accepted(pottery):
    assert pottery.graph.parents("白瓷") == set()
    [proposal] = pottery.review.queue()
    assert (proposal.kind, proposal.subject, proposal.parent) == ("link", "白瓷", "器皿")
    assert proposal.evidence[0].sentence == "器皿包括黑陶、白瓷。"
    pottery.review.accept(proposal.iri, proposal.parent_iri)
    assert pottery.review.queue() == []
    pottery.page("那一页已经改写了。")
    assert pottery.build().parents("白瓷") == {"器皿"}


def test_an_accepted_term_outlasts_its_page_and_a_rejected_one_stays_out(library):
    text = "（三）学科范围\n1.岩土工程\n土。\n2.市政工程\n管。\n3.隧道工程\n洞。"
    library.page(text, title="土木工程")
    library.build()
    assert {one.subject for one in library.review.queue("term")} == {
        "岩土工程",
        "市政工程",
        "隧道工程",
    }
    library.review.accept("岩土工程")
    library.review.reject("市政工程")
    assert [one.subject for one in library.review.queue("term")] == ["隧道工程"]
    assert "市政工程" not in library.build().names()
    library.page("那一页已经改写了。")
    assert library.build().names() & {"岩土工程", "市政工程", "隧道工程"} == {"岩土工程"}


def test_the_queue_puts_first_what_would_change_most(library):
    library.headings("器皿", "瓷器", "青瓷", "漆盒")
    library.page("青瓷是一种瓷器。器皿包括漆盒、瓷器。")
    library.build()
    assert [one.subject for one in library.review.queue()] == ["瓷器", "漆盒"]


def test_a_rejected_subjects_children_move_up(pottery):
    pottery.review.reject("瓷器")
    pottery.scheme("notation,label\n1,漆器\n11,雕漆\n111,剔红\n")
    pottery.build()
    pottery.review.reject("11")
    graph = pottery.build()
    assert not {"瓷器", "雕漆"} & graph.names()
    assert graph.parents("剔红") == {"漆器"}
    assert graph.parents("青瓷") == {"陶瓷"}


def test_a_rejected_link_stays_out_until_undone(pottery):
    decision = pottery.review.reject("青瓷", "瓷器", by="王老师")
    assert pottery.build().parents("青瓷") == set()
    pottery.review.undo(by="李老师")
    assert pottery.build().parents("青瓷") == {"瓷器"}
    [logged] = pottery.review.log()
    assert (logged.summary, logged.made_by, logged.undone_by) == (
        "reject 青瓷 under 瓷器",
        "王老师",
        "李老师",
    )
    assert logged.made_at == decision.made_at <= logged.undone_at
    with pytest.raises(InputError, match="already"):
        pottery.review.undo(decision.id)


def test_a_rejected_inference_is_not_drawn_again(imaging):
    imaging.build()
    imaging.review.reject("医学影像分割", "图像分割")
    assert imaging.build().parents("医学影像分割") == {"分割"}


def test_a_renamed_subject_keeps_its_iri_and_links(pottery):
    pottery.review.rename("瓷器", "瓷制品")
    pottery.review.rename("Civil engineering", "Civil works")
    graph = pottery.build()
    assert graph.subject("瓷制品") == pottery.graph.subject("瓷器")
    assert graph.subject("Civil works") == graph.subject("土木工程")
    assert str(graph.value(graph.subject("瓷制品"), SKOS.altLabel)) == "瓷器"
    assert (graph.parents("青瓷"), graph.parents("瓷制品")) == ({"瓷制品"}, {"陶瓷"})


def test_a_synonym_names_its_subject_from_then_on(pottery):
    decision = pottery.review.synonym("青瓷", "绿釉瓷")
    assert (decision.action, decision.names) == ("synonym", ("青瓷", "绿釉瓷"))
    pottery.headings("绿釉瓷")
    graph = pottery.build()
    assert str(graph.value(graph.subject("青瓷"), SKOS.altLabel)) == "绿釉瓷"
    assert "绿釉瓷" not in graph.names()


def test_a_move_outranks_pages_and_schemes(pottery):
    pottery.review.add("工艺品", ["设计学"])
    pottery.review.move("瓷器", ["工艺品"])
    pottery.review.move("土木工程", [])
    pottery.review.move("工学", ["土木工程"])
    graph = pottery.build()
    assert (graph.parents("瓷器"), graph.parents("工艺品")) == ({"工艺品"}, {"设计学"})
    assert (graph.parents("土木工程"), graph.parents("工学")) == (set(), {"土木工程"})


def test_a_merge_hands_over_names_parents_and_children(pottery):
    pottery.review.merge("瓷器", "器皿")
    graph = pottery.build()
    assert graph.value(pottery.graph.subject("瓷器"), DCTERMS.isReplacedBy) == graph.subject("器皿")
    assert str(graph.value(graph.subject("器皿"), SKOS.altLabel)) == "瓷器"
    assert (graph.parents("青瓷"), graph.parents("器皿")) == ({"器皿"}, {"陶瓷"})


@pytest.mark.parametrize(("successor", "parent"), [("器皿", "器皿"), (None, "陶瓷")])
def test_a_deprecated_subject_keeps_its_iri_and_leaves_the_hierarchy(pottery, successor, parent):
    pottery.review.deprecate("瓷器", successor)
    graph = pottery.build()
    assert graph.value(pottery.graph.subject("瓷器"), OWL.deprecated)
    assert (graph.parents("青瓷"), graph.parents("器皿")) == ({parent}, set())
    assert pottery.ontology.validate().findings == ()


def test_a_mistake_is_refused_with_its_cause(pottery):
    pottery.scheme("notation,label\n1,漆器\n11,其他\n2,玉器\n21,其他\n")
    pottery.build()
    review = pottery.review
    for mistake, error, cause in [
        (lambda: review.move("陶瓷", ["青瓷"]), InputError, "cycle"),
        (lambda: review.accept("玻璃"), NotFoundError, "no subject 玻璃"),
        (lambda: review.reject("其他"), InputError, "11 其他, under 漆器; 21 其他, under 玉器"),
        (lambda: review.reject("青瓷", "陶瓷"), InputError, "no direct link"),
        (lambda: review.rename("青瓷", "白瓷"), InputError, "merge"),
        (lambda: review.rename("青瓷", " "), InputError, "characters"),
        (lambda: review.merge("青瓷", "青瓷"), InputError, "itself"),
        (lambda: review.undo(7), NotFoundError, "no decision 7"),
    ]:
        with pytest.raises(error, match=cause):
            mistake()
    assert review.log() == []


def test_diff_shows_what_a_build_changed(pottery):
    pottery.review.rename("器皿", "容器")
    pottery.review.move("青瓷", ["陶瓷"])
    pottery.review.reject("白瓷")
    pottery.review.add("黑陶", ["陶瓷"])
    pottery.build()
    changes = pottery.ontology.diff(pottery.snapshots).changes
    assert [(c.kind, c.subject, c.before, c.after) for c in changes] == [
        ("added", "黑陶", "", "陶瓷"),
        ("removed", "白瓷", "", ""),
        ("renamed", "容器", "器皿", "容器"),
        ("moved", "青瓷", "瓷器", "陶瓷"),
        ("synonyms", "容器", "", "器皿"),
    ]
    with pytest.raises(NotFoundError, match="000000, 000001"):
        pottery.ontology.diff(pottery.snapshots, "7")


def test_a_subject_that_is_no_term_is_proposed_with_the_sentences_that_named_it(library):
    library.headings("青瓷", "白瓷")
    library.page("青瓷是一种瓷器。白瓷是一种瓷器。")
    library.build()
    [proposal] = library.review.queue("term")
    assert {one.sentence for one in proposal.evidence} == {"青瓷是一种瓷器。", "白瓷是一种瓷器。"}


@pytest.mark.parametrize(("decision", "kept"), [(["Hotdog"], False), (["Hotdog", "Dog"], True)])
def test_an_unsatisfiable_class_can_be_rejected_or_corrected(library, decision, kept):
    classes = ":Dog a owl:Class ; owl:disjointWith :Food . :Hotdog rdfs:subClassOf :Dog, :Food ."
    library.scheme(classes, "food.ttl")
    library.build()
    assert library.report.unsatisfiable == ("Hotdog",)
    library.review.reject(*decision)
    assert ("Hotdog" in library.build().names()) == kept
    assert library.ontology.validate().conforms
