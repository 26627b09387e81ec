import openpyxl
import pytest
from rdflib import SKOS

from ontoshelf.errors import InputError, NotFoundError

TABLE = "notation,label,broader\nX1,桥梁,\nX11,其他,X1\nX2,隧道,\nX21,其他,X2\n"


def test_classes_that_share_a_label_stay_apart(library):
    report = library.scheme(TABLE)
    assert (report.classes, report.links, report.added, report.problems) == (4, 2, 4, ())
    library.build()
    [bridges] = library.ontology.tree("桥梁")
    assert [(child.notation, child.label) for child in bridges.children] == [("X11", "其他")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8-sig"),
        (TABLE.replace(",", "\t"), "utf-16"),
        (TABLE.replace("notation,label,broader", "分类号,类名,上位类"), "gb18030"),
        (TABLE.replace("notation,label,broader", " Notation , LABEL,Broader"), "utf-8"),
        ("本馆分类表,,\n\n" + TABLE + "\n,,\n", "utf-8"),
    ],
)
def test_a_table_as_people_save_it_is_the_same_table(library, text, encoding):
    library.scheme(TABLE)
    revision = library.workspace.db.revision("ontology")
    report = library.ontology.import_scheme(library.file("copy (1).csv", text, encoding))
    assert (report.name, report.added, report.updated, report.removed) == ("scheme", 0, 0, 0)
    assert library.workspace.db.revision("ontology") == revision


def test_a_workbook_with_english_and_synonyms(library):
    book = openpyxl.Workbook()
    book.active.append(["类名", "英文", "同义词"])
    book.active.append(["卷积神经网络", "Convolutional neural network", "CNN；卷积网络"])
    book.save(library.folder / "terms.xlsx")
    library.ontology.import_scheme(library.folder / "terms.xlsx")
    graph = library.build()
    subject = graph.subject("Convolutional neural network")
    assert subject == graph.subject("卷积神经网络")
    assert set(map(str, graph.objects(subject, SKOS.altLabel))) == {"CNN", "卷积网络"}


def test_a_new_version_replaces_the_old_and_keeps_iris(library):
    library.scheme(TABLE)
    before = library.build().subject("桥梁")
    report = library.scheme("notation,label,broader\nX1,桥涵,\nX3,道路,\n")
    assert (report.added, report.updated, report.removed) == (1, 1, 3)
    graph = library.build()
    assert graph.subject("桥涵") == before
    assert "隧道" not in graph.names()


def test_an_unrelated_file_of_the_same_name_replaces_nothing(library):
    library.scheme(TABLE)
    assert library.scheme("label\n陶瓷\n").name == "scheme 2"
    library.ontology.schemes.remove("scheme")
    assert [entry.name for entry in library.ontology.schemes.entries()] == ["scheme 2"]
    with pytest.raises(NotFoundError):
        library.ontology.schemes.remove("scheme")


def test_a_gap_falls_back_to_the_nearest_class_and_is_reported(library):
    report = library.scheme("notation,label,broader\nX1,桥梁,\nX123,拱桥,X12\n,,X1\n")
    assert report.problems == ("Row 4 has no label.", "Row 3: its broader X12 names no class.")
    assert library.build().parents("拱桥") == {"桥梁"}


def test_without_a_broader_column_notations_give_the_hierarchy(library):
    library.scheme("notation,label\nX1,桥梁\nX12,拱桥\n081203,计算机应用技术\n")
    graph = library.build()
    assert graph.parents("拱桥") == {"桥梁"}
    assert graph.parents("计算机应用技术") == {"计算机科学与技术"}


def test_rows_that_become_one_class_are_reported(library):
    report = library.scheme(
        "notation,label,broader\n5.1,代数,\n5.1,几何,\n,其他,代数\n,其他,数学\n"
    )
    assert report.classes == 2
    assert [problem[:12] for problem in report.problems] == ["Rows 2 and 3", "Rows 4 and 5"]


def test_a_cycle_is_broken_and_reported(library):
    report = library.scheme("notation,label,broader\n1,甲类,2\n2,乙类,1\n")
    assert report.problems == ("The link from 2 乙类 up to 1 甲类 would close a cycle.",)
    assert library.build().parents("乙类") == set()


@pytest.mark.parametrize(
    ("text", "cause"), [("a,b\n1,2\n", "headed label"), ("label\n", "no classes")]
)
def test_a_file_that_is_no_scheme(library, text, cause):
    with pytest.raises(InputError, match=cause):
        library.scheme(text)
    assert library.ontology.schemes.entries() == []


@pytest.mark.parametrize(
    "text",
    [
        "代码,名称\n801,力学\n80102,固体力学\n100101,人体解剖学",
        "代码,名称,上级代码\n801,力学,8\n80102,固体力学,801\n100101,人体解剖学,1001",
    ],
)
def test_discipline_codes_get_back_the_zeros_that_excel_dropped(library, text):
    assert library.scheme(text).problems == ()
    graph = library.build()
    assert str(graph.value(graph.subject("固体力学"), SKOS.notation)) == "080102"
    assert [graph.parents(name) for name in ("固体力学", "力学")] == [{"力学"}, {"工学"}]


def test_other_codes_stay_as_they_are_and_doubtful_ones_are_reported(library):
    assert library.scheme("代码,名称\n101,甲类\n201,乙类").problems == ()
    [problem] = library.scheme("代码,名称\n80102,固体力学", "second.csv").problems
    assert "leading zeros" in problem
    graph = library.build()
    notations = [graph.value(graph.subject(name), SKOS.notation) for name in ("甲类", "固体力学")]
    assert list(map(str, notations)) == ["101", "80102"]


def test_cells_as_people_type_them(library):
    headings = "分类号,类名,上位类,同义词\n"
    rows = "X1,桥梁、涵洞,,\nX2,隧道,,\n" + headings + "X3,沉管,X1 桥梁、涵洞,沉埋管、沉管法\n"
    assert library.scheme(headings + rows + "X4,盾构,X1、隧道,").problems == ()
    graph = library.build()
    assert graph.parents("沉管") == {"桥梁、涵洞"}
    assert graph.parents("盾构") == {"桥梁、涵洞", "隧道"}
    assert set(map(str, graph.objects(graph.subject("沉管"), SKOS.altLabel))) == {
        "沉埋管",
        "沉管法",
    }
    assert "类名" not in graph.names()


def test_a_column_that_was_not_read_is_reported(library):
    assert library.scheme("类名,所属\n沉管,隧道").problems == ("The column 所属 was not read.",)


def test_a_compressed_file_is_refused_as_such(library):
    with pytest.raises(InputError, match="Unpack"):
        library.scheme("", "thesaurus.ttl.gz")
