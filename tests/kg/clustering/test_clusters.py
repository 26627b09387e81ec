import networkx as nx
import pytest

from ontoshelf.kg.graph import Graph
from ontoshelf.kg.settings import GraphSettings
from tests.kg import library
from tests.kg.library import S

SHELVES = {
    "TM912": ["锂电池", "电解液", "正极材料"],
    "K877": ["甲骨文", "金文", "简帛"],
    "F830": ["利率", "债券", "信用风险"],
}


def members(graph):
    return {frozenset(member.label for member in cluster.members) for cluster in graph.clusters()}


def from_holdings(folder, describe):
    labels = [label for shelf in SHELVES.values() for label in shelf]
    asserted = "".join(
        f':s{n} a owl:Class ; rdfs:label "{label}"@zh ; os:origin "heading" .'
        for n, label in enumerate(labels)
    )
    pairs = [(number, own[:n] + own[n + 1 :]) for number, own in SHELVES.items() for n in range(3)]
    holdings = [
        describe(id, number, pair)
        for id, (number, pair) in enumerate(pairs + 2 * list(SHELVES.items()))
    ]
    return Graph(library.write(folder, asserted, "", {}, [], holdings), GraphSettings())


def test_terms_of_the_same_pages_cluster(graph):
    assert members(graph) == {
        frozenset(["机器学习", "深度学习"]),
        frozenset(["图像分割", "医学影像分割"]),
    }
    homes = {subject.label: subject.cluster for subject in graph.subjects()}
    assert homes["机器学习"] == homes["深度学习"] != homes["图像分割"]
    assert homes["艺术"] is None


def test_headings_of_the_same_books_cluster(tmp_path):
    def describe(id, number, pair):
        return library.book(id, "holdings", "书", subjects=(f"{pair[0]}--研究", *pair[1:]))

    assert members(from_holdings(tmp_path, describe)) == set(map(frozenset, SHELVES.values()))


def test_without_headings_titles_and_class_numbers_serve(tmp_path):
    def describe(id, number, pair):
        return library.book(id, "holdings", "与".join(pair), classes=(number,))

    assert members(from_holdings(tmp_path, describe)) == set(map(frozenset, SHELVES.values()))


def test_the_summaries_of_offers_serve_too(tmp_path):
    def describe(id, number, pair):
        return library.book(id, "offers", "书", summary=f"本书讲{'与'.join(pair)}。")

    assert members(from_holdings(tmp_path, describe)) == set(map(frozenset, SHELVES.values()))


def test_the_same_input_gives_the_same_clusters(graph, tmp_path):
    assert Graph(library.write(tmp_path), GraphSettings()).clusters() == graph.clusters()


@pytest.mark.parametrize(
    ("text", "neighbour"), [("深度學習", "深度学习"), ("遥感影像分割", "医学影像分割")]
)
def test_a_term_is_assigned_by_its_neighbours(graph, text, neighbour):
    placed = graph.assign(text)
    assert placed.neighbours[0] == neighbour and placed.credibility == 0
    assert neighbour in placed.cluster.label


def test_a_stranger_is_not_assigned(graph):
    assert graph.assign("红楼梦") is graph.assign("") is None


def test_graphml_holds_clusters_and_distances(graph, tmp_path):
    graph.export_clusters(str(tmp_path / "聚类.graphml"))
    view = nx.read_graphml(tmp_path / "聚类.graphml")
    cluster = graph.assign("深度学习").cluster
    assert view.nodes[S + "dl"]["label"] == "深度学习"
    assert view.nodes[S + "dl"]["cluster"] == cluster.iri
    assert view[S + "dl"][S + "ml"]["distance"] == cluster.entropy
