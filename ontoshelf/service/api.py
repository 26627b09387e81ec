"""The JSON API for recommendations, feedback on them, and suggestions."""

from typing import Any

from flask import Blueprint, Response, jsonify, request

from ontoshelf.catalog.book import Book
from ontoshelf.errors import InputError
from ontoshelf.service import parameters
from ontoshelf.service.context import workspace

MOST_DOCUMENTS = 1000
blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.route("/recommend", methods=["GET", "POST"])  # POST, for a syllabus
def recommend() -> Response:
    search = parameters.search(request.values)
    return jsonify(workspace().recommender.recommend(request.values.get("q", ""), *search))


@blueprint.get("/books/<int(max=9007199254740991):book>/similar")
def similar(book: int) -> Response:
    return jsonify(workspace().recommender.similar(book, *parameters.search(request.args)))


@blueprint.post("/books/<int(max=9007199254740991):book>/feedback")
def give_feedback(book: int) -> Response:
    body = request.get_json()
    return jsonify(workspace().feedback.give(_text(body, "query"), book, _text(body, "verdict")))


@blueprint.post("/projects/<vocabulary>/suggest")
def suggest(vocabulary: str) -> Response:
    """As Annif's call of the same name."""
    [suggested] = _suggest([_record(request.form.to_dict())], vocabulary)
    return jsonify(results=suggested.results)


@blueprint.post("/projects/<vocabulary>/suggest-batch")
def suggest_batch(vocabulary: str) -> Response:
    body = request.get_json()
    documents = body.get("documents") if isinstance(body, dict) else None
    if not isinstance(documents, list) or len(documents) > MOST_DOCUMENTS:
        raise InputError(f"Send documents, a list of at most {MOST_DOCUMENTS:,} objects.")
    return jsonify(_suggest(list(map(_record, documents)), vocabulary))


def _suggest(books: list[Book], vocabulary: str) -> list[Any]:
    limit = parameters.number_or(request.values, "limit", 10)
    threshold = parameters.number_or(request.values, "threshold", 0.0)
    return list(workspace().recommender.suggester.suggest(books, vocabulary, limit, threshold))


def _record(document: object) -> Book:
    """The first line of `text` is the title, and the rest the summary."""
    title, _, summary = _text(document, "text").strip().partition("\n")
    if not title:
        raise InputError("text is empty. Send the title, then the summary on a new line.")
    return Book(
        source_id=_text(document, "document_id"),
        title=title,
        summary=summary,
        author=_text(document, "author"),
        publisher=_text(document, "publisher"),
    )


def _text(body: object, name: str) -> str:
    if not isinstance(body, dict) or not isinstance(value := body.get(name) or "", str):
        raise InputError(f"Send a JSON object in which {name} is a string.")
    return value
