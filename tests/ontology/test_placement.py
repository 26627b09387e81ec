import pytest
from rdflib import OWL, RDFS

from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.classifier import CentroidClassifier
from ontoshelf.ontology.placement.usage import finder
from tests.ontology.published import thesaurus

SCHEME = """notation,label,broader
G,文化教育,
G8,体育,G
O,数理科学,
O3,力学,O
O311,运动学,O3
R,医药,
R15,营养学,R
T,工业技术,
TS,轻工业,T
TS97,烹饪,TS
TP,自动化技术,T
TP18,智能理论,TP
"""


def test_a_text_holds_whole_english_words_and_either_script():
    find = finder(["深度学习", "art"])
    assert [list(find(text)) for text in ("深度學習入门", "Particle physics", "Modern Arts")] == [
        ["深度学习"],
        [],
        ["art"],
    ]


def test_a_modifier_gives_a_parent_only_in_its_own_field(library):
    library.scheme(SCHEME)
    library.headings("运动营养学", number="G804", books=6)
    library.headings("运动方程论", number="O311", books=6)
    graph = library.build()
    assert graph.parents("运动营养学") >= {"体育"}
    assert "运动学" not in graph.parents("运动营养学")
    assert graph.parents("运动方程论") == {"运动学"}


def test_a_subject_goes_under_the_deepest_class_that_is_sure_with_proposals(library):
    library.scheme(SCHEME)
    library.headings("炒菜机器人", number="TS97", books=5)
    library.headings("炒菜机器人", number="TP18", books=4)
    assert library.build().parents("炒菜机器人") == {"工业技术"}
    proposed = [one.parent for one in library.review.queue("link") if one.subject == "炒菜机器人"]
    assert len(proposed) == 3
    assert "TS 轻工业" in proposed


def test_a_subject_under_a_discipline_reaches_its_class_too(library):
    library.scheme(SCHEME)
    library.page("（三）学科范围\n1.竞技参赛学\n研究运动员如何参加比赛。", title="体育学")
    assert library.build().parents("竞技参赛学") == {"体育学", "体育"}


def test_the_words_that_lead_in_to_branches_are_no_branch(library):
    library.scheme(SCHEME)
    text = (
        "（三）学科范围\n体育学设置的方向有：竞技参赛学等。\n1.竞技参赛学\n研究运动员如何参加比赛。"
    )
    library.page(text, title="体育学")
    graph = library.build()
    assert "体育学" in graph.parents("竞技参赛学")
    assert not [label for label in graph.objects(None, RDFS.label) if "方向" in label]


def test_a_discipline_is_mapped_to_a_class_that_is_its_branch(library):
    library.scheme(SCHEME)
    library.page("（三）学科范围\n1.营养学\n研究运动员的饮食和营养。", title="体育学")
    graph = library.build()
    assert (graph.subject("体育学"), None, graph.subject("营养学")) in graph
    assert graph.parents("营养学") == {"医药"}


def test_a_published_subject_whose_books_are_gone_is_deprecated(library):
    library.headings("折纸")
    iri = library.build().subject("折纸")
    library.workspace.catalog.batches.undo(1)
    assert (iri, OWL.deprecated, None) in library.build()


def test_a_page_goes_under_its_section_and_a_heading_needs_more(library, tmp_path):
    library.terms("发酵面食", "老面馒头", "二次醒发")
    (site := tmp_path / "site").mkdir()
    (site / "a.html").write_text(
        "<title>3.1 老面馒头 - 厨房手册</title>"
        '<nav class="breadcrumb"><a href="/">首页</a> &gt; <a href="/m/">第3章 发酵面食</a></nav>'
        "<article><h1>3.1 老面馒头</h1><h2>二次醒发</h2>"
        + "<p>揉好的面团盖上湿布，放在温暖的地方，等它胀到两倍大，再上锅去蒸。</p>"
        * 4,
        "utf-8",
    )
    library.workspace.pages.import_path(site)
    graph = library.build()
    assert (graph.parents("老面馒头"), graph.parents("二次醒发")) == ({"发酵面食"}, set())
    assert ("二次醒发", "老面馒头") in [(x.subject, x.parent) for x in library.review.queue("link")]


def crawl_on_clipping(library, monkeypatch, subject):
    for number in range(6):
        text = f"第{number}讲。梯度裁剪是训练时常用的办法。梯度裁剪限制每一步的大小。" * 2
        library.page(
            text + "甲乙丙丁戊己"[number] * 60, "梯度裁剪", f"https://example.org/{number}"
        )
    pages = library.workspace.pages
    monkeypatch.setattr(pages, "crawl_subjects", lambda: {p.id: (subject,) for p in pages.all()})
    library.workspace.topics.learn({"梯度裁剪"})


def test_a_crawls_term_reaches_the_class_of_the_crawls_subject(library, monkeypatch):
    library.scheme(SCHEME + "TP181,自动推理、机器学习,TP18\n")
    crawl_on_clipping(library, monkeypatch, "机器学习")
    assert library.build().parents("梯度裁剪") == {"自动推理、机器学习"}


@pytest.mark.parametrize(("books", "is_beneath"), [(0, True), (9, False)])
def test_a_crawls_subject_takes_no_term_with_more_books(library, monkeypatch, books, is_beneath):
    library.scheme(SCHEME)
    library.headings("联邦学习", number="TP18", books=4)
    library.headings("梯度裁剪", number="TP18", books=books)
    crawl_on_clipping(library, monkeypatch, "联邦学习")
    assert ("联邦学习" in library.build().parents("梯度裁剪")) == is_beneath


def test_a_head_that_lies_in_another_main_class_is_another_sense(library):
    library.scheme(SCHEME)
    library.headings("动力学", "刚体动力学", number="O31", books=4)
    library.headings("药物动力学", number="R9", books=2)
    library.headings("药物动力学", number="R15", books=1)
    graph = library.build()
    assert "动力学" in graph.parents("刚体动力学")
    assert graph.parents("药物动力学") == {"医药"}


def test_a_head_that_is_used_in_two_fields_and_sure_in_neither_is_no_parent(library):
    library.scheme(SCHEME)
    library.headings("形态学", number="TS97", books=8)
    library.headings("形态学", number="R9", books=6)
    library.headings("城市形态学")
    assert "形态学" not in library.build().parents("城市形态学")


def test_a_subject_takes_the_likely_class_in_which_its_children_are_sure(library):
    library.scheme(SCHEME)
    library.headings("面点工艺学", number="TS97", books=4)
    library.headings("面点工艺学", number="TP18", books=2)
    assert library.build().parents("面点工艺学") == {"工业技术"}
    library.headings("中式面点工艺学", "西式面点工艺学", number="TS97", books=8)
    assert library.build().parents("面点工艺学") == {"烹饪"}


def test_a_sentence_in_a_language_that_no_example_has_casts_no_vote():
    subjects = thesaurus("O 化学\n  O6 元素\nT 技术\n  TP 软件")
    examples = [("元素 tin 锡", "O6"), ("软件图层", "TP")] * 30
    classifier = CentroidClassifier(examples, Classification(subjects.resolver))
    assert classifier.votes(["锡是元素", "Open the tin of paint"]) == ["O6", None]
