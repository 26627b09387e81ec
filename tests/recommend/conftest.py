"""A library small enough to work every answer out by eye."""

import shutil

import pytest

from ontoshelf import Workspace

SCHEME = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:ai a skos:Concept ; skos:notation "TP18" ; skos:prefLabel "人工智能"@zh .
:dl a skos:Concept ; skos:notation "TP183" ; skos:broader :ai ;
    skos:prefLabel "深度学习"@zh, "deep learning"@en .
:cnn a skos:Concept ; skos:notation "TP183.1" ; skos:broader :dl ;
    skos:prefLabel "卷积神经网络"@zh ; skos:altLabel "CNN"@en .
:expert a skos:Concept ; skos:notation "TP182" ; skos:broader :ai ; skos:prefLabel "专家系统"@zh .
:cook a skos:Concept ; skos:notation "TS972" ; skos:prefLabel "烹饪技法"@zh .
:words a skos:Concept ; skos:notation "H0" ; skos:prefLabel "语言"@zh .
"""
OFFERS = """id,title,author,isbn,publisher,year,price,class,subjects,summary,vendor
primer,深度学习入门,甲组,,东山出版社,2025,50,,,,北店
primer2,深度学习入门教程,乙组,,东山出版社,2025,55,,,,北店
proofs,深度学习的收敛性证明与泛化界,丙组,,西湖出版社,2024,120,O224,,,南店
headed,反向传播五十年,丁组,,西湖出版社,2016,80,,深度学习,,南店
cnn,卷积神经网络详解,戊组,,东山出版社,2023,,,,,北店
english,Deep Learning in Practice,Group F,,Example Press,2022,400,,,,南店
broad,智能的边界,己组,,西湖出版社,2020,40,TP18,,,南店
held,深度学习原理,庚组,9787009000002,东山出版社,2019,60,,,,北店
soup,家常汤羹做法,辛组,,南田出版社,2021,30,,,,北店
noodles,面条与饺子,壬组,,南田出版社,2021,30,TS972.13,,擀面、调馅与火候。,北店
dumplings,饺子的馅料,癸组,,南田出版社,2022,32,,,调馅与火候。,北店
c,C语言指针,子组,,东山出版社,2022,45,TP312,,,北店
linguistics,语言的起源,丑组,,西湖出版社,2022,45,H0,,,北店
"""
DISHES = ["家常炒菜做法", "家常面点做法", "家常凉菜做法", "四季汤羹", "汤羹做法大全", "家常蒸菜"]
SYSTEMS = ["规则推理引擎", "规则与知识库", "推理引擎设计", "知识库推理", "故障诊断规则", "模糊推理"]
HOLDINGS = "\n".join(
    [
        "title,isbn,class,subjects",
        "深度学习原理,9787009000002,TP183,深度学习",
        *(f"{title},,TS972.1,菜谱" for title in DISHES),
        *(f"{title},,TP182,专家系统" for title in SYSTEMS),
    ]
)


@pytest.fixture(scope="session")
def library_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for name, text in {
        "scheme.ttl": SCHEME,
        "offers.csv": OFFERS,
        "holdings.csv": HOLDINGS,
    }.items():
        (folder / name).write_text(text, "utf-8")
    with Workspace.create(folder) as workspace:
        workspace.ontology.import_scheme(folder / "scheme.ttl")
        for kind in ("offers", "holdings"):
            workspace.catalog.import_file(kind, folder / f"{kind}.csv")
        workspace.build()
    return folder


@pytest.fixture
def library(library_folder, tmp_path):
    with Workspace(shutil.copytree(library_folder, tmp_path / "library")) as copy:
        yield copy


@pytest.fixture
def ids(library):
    return {offer.source_id: offer.id for offer in library.catalog.books("offers")}


@pytest.fixture
def find(library):
    """The results of a query by their ids in the file, most relevant first."""
    from ontoshelf.recommend.paging import Paging

    def results(query, paging=None, **options):
        found = library.recommender.recommend(query, paging or Paging(order="relevance"), **options)
        return {result.source_id: result for result in found.results}

    return results
