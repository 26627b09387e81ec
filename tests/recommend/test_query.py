"""How a query is read, and its expansion as SPARQL."""

import pytest

from ontoshelf import Workspace
from ontoshelf.recommend import Expansion, Filters, Paging
from tests.conftest import Command

SCHEME = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:chain a skos:Concept ; skos:prefLabel "区块链"@zh .
:contract a skos:Concept ; skos:broader :chain ; skos:prefLabel "智能合约"@zh .
:odd a skos:Concept ; skos:broader :chain ; skos:prefLabel "链 \\\\u000A } # \\" 上"@zh .
"""
OFFERS = """title,author,class,summary
非遗与乡村,甲,G122,
非遗传承人口述史,乙,G122,
非物质文化遗产概论,丙,G122,
非物质文化遗产档案,丁,G122,
民主德国历史,甲,K517,
民主德国历史档案,乙,K517,
文学的故事,戊,I0,
文学批评,己,I0,
文化人类学导论,庚,C912,
文化人类学田野,辛,C912,
法国文学简史,壬,I565,
法国文学与革命,癸,I565,
机器学习入门,子,TP181,
机器学习的数学,丑,TP181,
神经网络设计,寅,TP183,
神经网络与控制,卯,TP183,
线性代数,辰,O151,
线性代数习题,巳,O151,
课堂教学艺术,午,G424,
课堂教学评价,未,G424,
Python Cookbook,-,TP311,
Machine learning (ML) in medicine,A,R319,
ML: machine learning for engineers,B,TP181,
从区块链到元宇宙,申,F49,
数字经济新论,酉,F49,本书讨论区块链与平台。
智能合约审计,戌,TP311,
"""
SYLLABUS = """《机器学习》教学大纲 学分：3 学时：48
先修课程：线性代数。
第一章 绪论
第二章 神经网络
第三章 支持向量机
考核方式：课堂教学表现30%，期末考试70%。"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "scheme.ttl").write_text(SCHEME, "utf-8")
    (folder / "offers.csv").write_text(OFFERS, "utf-8")
    with Workspace.create(folder) as workspace:
        workspace.ontology.import_scheme(folder / "scheme.ttl")
        workspace.catalog.import_file("offers", folder / "offers.csv")
        workspace.build()
        yield workspace


def titles(found):
    return {book.title for book in found.results}


@pytest.mark.parametrize(
    ("query", "variants"),
    [
        ("非遗", ("非物质文化遗产",)),
        ("非物质文化遗产", ("非遗",)),
        ("非遗保护", ("非物质文化遗产保护",)),
        ("ML", ("machine learning",)),
        ("文学", ()),
        ("民国史", ()),
        ("文化人类学", ()),
    ],
)
def test_abbreviations_are_found_in_the_books(shop, query, variants):
    assert shop.recommender.recommend(query).variants == variants


def test_a_field_finds_the_books_on_what_it_studies(shop):
    found = shop.recommender.recommend("神经网络学", Paging(order="relevance")).results
    assert "神经网络" in found[0].words


def test_either_form_finds_the_books_of_both(shop):
    for query in ("非遗", "非物质文化遗产"):
        assert {"非遗与乡村", "非物质文化遗产概论"} <= titles(shop.recommender.recommend(query))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("机器学系", "机器学习"),
        ("区块连", "区块链"),
        ("神经络网", "神经网络"),
        ("神经网落应用", "神经网络应用"),
        ("pyhton", "python"),
        ("Machine Lerning", "machine learning"),
        ("artifical intelligence", "artificial intelligence"),
        ("机器学习", ""),
        ("德国文学", ""),
        ("marine biology", ""),
    ],
)
def test_a_slip_is_mended_and_another_subject_is_not(shop, typed, meant):
    assert shop.recommender.recommend(typed).did_you_mean == meant


@pytest.mark.parametrize("text", [SYLLABUS, SYLLABUS.replace("\n", " ")], ids=["file", "pasted"])
def test_a_syllabus_is_read_as_its_subjects(shop, text):
    assert shop.recommender.recommend(text).read_as == ("机器学习", "神经网络", "支持向量机")


@pytest.mark.parametrize("typed", ["9787009000002", "ISBN 978-7-009-00000-3", "？！"])
def test_an_isbn_in_no_list_returns_nothing(shop, typed):
    assert not shop.recommender.recommend(typed).results


def selected(shop, query, **options):
    sparql = shop.recommender.recommend(query, **options).sparql
    return {row["title"] for row in shop.graph.select(sparql)}


def test_the_sparql_returns_the_books_under_the_expansion(shop):
    naming = {"从区块链到元宇宙", "数字经济新论"}
    assert selected(shop, "区块链") >= naming | {"智能合约审计"}
    assert "线性代数" not in selected(shop, "区块链")
    near = selected(shop, "区块链", expansion=Expansion(without=frozenset({"智能合约"})))
    assert near >= naming and "智能合约审计" not in near
    assert selected(shop, "zzz") == set()


def test_the_sparql_follows_the_kind_of_book(library):
    assert "规则推理引擎" in selected(library, "专家系统", filters=Filters(kind="holdings"))
    assert "规则推理引擎" not in selected(library, "专家系统")


def test_the_command_line_shows_all_this(shop):
    cli = Command(shop.folder)
    assert "数字经济新论" in cli("sparql", cli("recommend", "区块链", "--sparql").stdout).stdout
    assert "Did you mean 机器学习?" in cli("recommend", "机器学系").stdout


def test_only_the_chapters_of_a_syllabus_reach_even_odds(shop):
    text = "先修课程：课堂教学艺术。第一周 神经网络；第二周 支持向量机"
    found = shop.recommender.recommend(text, Paging(order="relevance")).results
    scores = {book.title: book.score for book in found}
    assert scores["课堂教学艺术"] < 0.5 <= scores["神经网络设计"]


def test_a_syllabus_scores_high_enough_to_buy(shop):
    found = shop.recommender.recommend(SYLLABUS)
    likely = {book.title for book in found.results if book.score >= 0.5}
    assert {"机器学习入门", "神经网络设计"} <= likely
    assert not likely & {"线性代数", "课堂教学艺术"}


def test_a_draft_that_buys_nothing_points_to_the_books_that_wait(shop):
    said = Command(shop.folder)("select", "--subject", "机器学习", "--budget", "500").stdout
    assert "drafts show --verdict review" in said and "orders commit" not in said
