"""Resolves the library's IRIs: to a page for people, and to RDF for programs."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, make_response, render_template, request
from flask.blueprints import BlueprintSetupState

from ontoshelf.kg.sparql import formats
from ontoshelf.ontology.settings import OntologySettings
from ontoshelf.service.context import workspace
from ontoshelf.service.sparql import accepted, respond

blueprint = Blueprint("resolve", __name__)
HTML = "text/html"

# In Chinese and in English.
WORDS = {
    "label": ("名称", "Labels"),
    "notation": ("分类号", "Class number"),
    "definition": ("定义", "Definition"),
    "origin": ("来源", "Origin"),
    "successor": ("改用", "Replaced by"),
    "broader": ("上位主题", "Broader"),
    "inferred": ("上位主题（推理所得）", "Broader, inferred"),
    "narrower": ("下位主题", "Narrower"),
    "topic": ("话题", "Topic"),
    "cluster": ("聚类", "Cluster"),
    "author": ("责任者", "Author"),
    "publisher": ("出版社", "Publisher"),
    "year": ("出版年", "Year"),
    "isbn": ("ISBN", "ISBN"),
    "heading": ("主题词", "Headings"),
    "word": ("特征词", "Words"),
    "subject": ("主题", "Subjects"),
    "holding": ("馆藏", "Holdings"),
    "offer": ("征订图书", "Offers"),
    "more": ("其余的可用 SPARQL 查询。", "There are more, which SPARQL can list."),
    "deprecated": ("此主题已停用。", "This subject is deprecated."),
}


@blueprint.record_once
def _route_the_base(state: BlueprintSetupState) -> None:
    base = state.app.extensions["workspace"].settings[OntologySettings].base
    rule = urlsplit(base).path + "<any(subject,book,topic,cluster):kind>/<key>"
    state.add_url_rule(rule, view_func=issued)


def issued(kind: str, key: str) -> Response:
    return _resolve(f"{workspace().settings[OntologySettings].base}{kind}/{key}")


@blueprint.get("/resource")
def resource() -> Response:
    """Any IRI in the graph, such as one that an imported scheme brought."""
    return _resolve(request.args.get("iri", ""))


def _resolve(iri: str) -> Response:
    if formats.negotiate(accepted(), {HTML: HTML, **formats.GRAPHS}) != HTML:
        return respond(workspace().graph.describe(iri, accepted()))
    language = request.accept_languages.best_match(["zh", "en"], "zh")
    page = render_template(
        "resource.html",
        resource=workspace().graph.resource(iri),
        language=language,
        words={name: both[language == "en"] for name, both in WORDS.items()},
    )
    response = make_response(page)
    response.vary.update(["Accept", "Accept-Language"])
    return response
