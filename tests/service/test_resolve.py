import pytest
import rdflib
from selectolax.lexbor import LexborHTMLParser

from ontoshelf.kg import resources
from ontoshelf.service.app import create_app
from tests.kg import library
from tests.kg.library import S


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with library.published(tmp_path_factory.mktemp("resolve")) as workspace:
        yield create_app(workspace).test_client()


def facts(response):
    page = LexborHTMLParser(response.text)
    pairs = zip(page.css("dt"), page.css("dd"), strict=True)
    return {name.text(): [item.text() for item in values.css("li")] for name, values in pairs}


def test_a_browser_gets_a_page(client):
    accept = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
    response = client.get("/id/subject/dl", headers={"Accept": accept})
    assert facts(response)["上位主题"] == ["机器学习 深度学习是一种机器学习。"]
    assert facts(response)["馆藏"] == ["深度学习基础"]
    assert "Accept" in response.vary


def test_the_page_in_english_marks_inferred_links(client):
    found = facts(client.get("/id/subject/medseg", headers={"Accept-Language": "en-GB"}))
    assert (found["Broader"], found["Broader, inferred"]) == (["人工智能"], ["图像分割"])


def test_every_link_on_a_page_leads_somewhere(client):
    links = LexborHTMLParser(client.get("/id/subject/ml").text).css("[href]")
    assert len(links) > 8
    assert {client.get(link.attributes["href"]).status_code for link in links} == {200}


@pytest.mark.parametrize("accept", ["text/turtle", "application/rdf+xml", "application/ld+json"])
def test_a_program_gets_rdf_with_the_evidence(client, accept):
    response = client.get("/id/subject/dl", headers={"Accept": accept})
    graph = rdflib.Graph().parse(data=response.data, format=response.mimetype)
    assert response.mimetype == accept
    assert graph.value(rdflib.URIRef(S + "dl"), rdflib.RDFS.subClassOf) == rdflib.URIRef(S + "ml")
    assert rdflib.Literal("深度学习是一种机器学习。") in set(graph.objects())


def test_a_deprecated_subject_points_to_its_successor(client):
    response = client.get("/id/subject/old")
    assert "已停用" in response.text and facts(response)["改用"] == ["人工智能"]


def test_a_title_stays_text(client):
    page = LexborHTMLParser(client.get("/id/book/4").text)
    assert page.css_first("h1").text() == library.AWKWARD and not page.css("b")


def test_a_long_list_says_that_it_is_cut(client, monkeypatch):
    monkeypatch.setattr(resources, "SHOWN", 1)
    response = client.get("/id/subject/ml")
    assert len(facts(response)["馆藏"]) == 1 and "其余的" in response.text


@pytest.mark.parametrize("accept", ["text/html,application/signed-exchange;v=b3", "text/turtle"])
@pytest.mark.parametrize(
    ("iri", "status"),
    [
        ("http://example.org/stw#金融", 200),
        (S + "none", 404),
        (f"{S}ai> ?p ?o }} #", 400),
        ("", 400),
    ],
)
def test_any_iri(client, iri, status, accept):
    response = client.get("/resource", query_string={"iri": iri}, headers={"Accept": accept})
    assert response.status_code == status
    assert (response.mimetype == "text/html") == accept.startswith("text/html")


def test_routes_follow_the_librarys_base(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "BASE", "https://library.example.edu/主题/")
    with library.published(tmp_path, f'[ontology]\nbase = "{library.BASE}"') as workspace:
        assert "机器学习原理" in create_app(workspace).test_client().get("/主题/book/1").text
