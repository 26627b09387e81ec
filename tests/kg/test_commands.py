import codecs

import networkx as nx
import pytest

from tests.conftest import Command
from tests.kg import library

LABELS = 'SELECT ?label { ?s skos:notation "TP181" ; rdfs:label ?label }'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with library.published(tmp_path_factory.mktemp("commands")) as workspace:
        yield Command(workspace.folder)


def test_sparql_prints_a_table_or_results_json(run):
    assert "机器学习" in run("sparql", LABELS).stdout
    [row] = run.json("sparql", LABELS)["results"]["bindings"]
    assert row["label"] == {"type": "literal", "value": "机器学习", "xml:lang": "zh"}
    assert run("sparql", "ASK {}").stdout == "true\n"


def test_a_graph_is_turtle_or_json_ld(run):
    query = "CONSTRUCT WHERE { ?s skos:altLabel ?label }"
    assert 'skos:altLabel "AI"@en' in run("sparql", query).stdout
    assert run.json("sparql", query)[0]["@id"] == library.S + "ai"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_query_file_as_an_editor_saves_it(run, tmp_path, encoding):
    text = '# 查询某个主题的分类号\r\nASK { ?subject rdfs:label "机器学习"@zh }\r\n'
    (tmp_path / "查询.rq").write_bytes(text.encode(encoding))
    assert run.json("sparql", "--file", tmp_path / "查询.rq")["boolean"] is True


def test_an_example_is_saved_for_excel(run, tmp_path):
    assert "holdings-under" in run("sparql", "--examples").stdout
    run("sparql", "--example", "holdings-under", "--out", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"book,title,year\r\n")


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["sparql", "SELECT * {"], 1, "line 1"),
        (["sparql", "--example", "nope"], 1, "no example nope"),
        (["sparql", "--file", "nope.rq"], 1, "no file nope.rq"),
        (["sparql", "ASK {}", "--out", "a.doc"], 1, ".csv"),
        (["sparql"], 2, "Give one of"),
        (["clusters", "红楼梦"], 1, "like no subject"),
    ],
)
def test_a_mistake_is_one_line(run, words, code, cause):
    done = run(*words)
    assert (done.returncode, done.stdout) == (code, "")
    assert cause in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


def test_clusters_are_listed_and_found(run):
    listed = run.json("clusters", "--limit", 1)
    assert (listed["total"], len(listed["clusters"])) == (2, 1)
    assert "医学影像分割" in run("clusters", "图像分割算法").stdout


def test_exports(run, tmp_path):
    run("export", "clusters", tmp_path / "a.graphml")
    run("export", "graph", tmp_path / "a.nq")
    assert len(nx.read_graphml(tmp_path / "a.graphml")) == 4
    assert "<urn:ontoshelf:graph:books> ." in (tmp_path / "a.nq").read_text("utf-8")
