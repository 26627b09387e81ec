"""What an IRI resolves to."""

from dataclasses import dataclass

from ontoshelf.errors import NotFoundError
from ontoshelf.kg.store import reference
from ontoshelf.kg.subjects import Select, preferred

SHOWN = 200  # values of one relation; a subject may have tens of thousands of books

# Each pattern finds the ?value of a relation of ?this. Those marked ?note say more about it.
_RELATIONS = {
    "label": "?this rdfs:label|skos:altLabel ?value",
    "notation": "?this skos:notation|os:classNumber ?value",
    "definition": "?this skos:definition ?value",
    "origin": "?this os:origin ?value",
    "successor": "?this dcterms:isReplacedBy ?value",
    "broader": """GRAPH graph:asserted { ?this rdfs:subClassOf ?value } FILTER isIRI(?value)
        OPTIONAL { ?link owl:annotatedSource ?this ; owl:annotatedTarget ?value ;
                         os:evidence ?note }""",
    "inferred": "GRAPH graph:inferred { ?this rdfs:subClassOf ?value }",
    "narrower": "?value rdfs:subClassOf ?this FILTER isIRI(?value)",
    "topic": "?value os:covers ?this",
    "cluster": "?value os:member ?this",
    "author": "?this dc:creator ?value",
    "publisher": "?this dc:publisher ?value",
    "year": "?this schema:copyrightYear ?value",
    "isbn": "?this schema:isbn ?value",
    "heading": "?this dc:subject ?value",
    "word": "?this os:word ?value",
    "subject": "?this dcterms:subject|os:covers|os:member ?value",
    "holding": "?value dcterms:subject ?this ; a os:Holding",
    "offer": "?value dcterms:subject ?this ; a os:Offer",
}


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    iri: str = ""  # when it is another resource
    note: str = ""  # the sentence that a link was learned from


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    values: tuple[Value, ...]
    more: bool  # whether it has values beyond these


@dataclass(frozen=True, slots=True)
class Resource:
    iri: str
    label: str
    deprecated: bool
    relations: tuple[Relation, ...]


def read_resource(select: Select, iri: str) -> Resource:
    this = _existing(select, iri)
    deprecated = any(True for _ in select(f"SELECT * {{ {this} owl:deprecated true }}"))
    relations = (_relation(select, name, this) for name in _RELATIONS)
    found = tuple(relation for relation in relations if relation.values)
    return Resource(iri, _name(select, iri) or iri, deprecated, found)


def description_query(select: Select, iri: str) -> str:
    """Describes the resource, with its definition and the evidence for its links."""
    this = _existing(select, iri)
    return f"DESCRIBE {this} ?link {{ OPTIONAL {{ ?link owl:annotatedSource {this} }} }}"


def _existing(select: Select, iri: str) -> str:
    this = reference(iri)
    if not list(select(f"SELECT ?p {{ {this} ?p [] }} LIMIT 1")):
        raise NotFoundError(f"The graph says nothing of {iri}. Check the address.")
    return this


def _relation(select: Select, name: str, this: str) -> Relation:
    pattern = _RELATIONS[name].replace("?this", this)
    query = f"SELECT DISTINCT ?value ?note (isIRI(?value) AS ?linked) {{ {pattern} }}"
    rows = list(select(f"{query} LIMIT {SHOWN + 1}"))
    values = sorted((_value(select, row) for row in rows[:SHOWN]), key=lambda value: value.text)
    return Relation(name, tuple(values), len(rows) > SHOWN)


def _value(select: Select, row: dict[str, str]) -> Value:
    if row["linked"] == "true" and (name := _name(select, row["value"])):
        return Value(name, row["value"], row.get("note", ""))
    return Value(row["value"])


def _name(select: Select, iri: str) -> str:
    rows = select(f"SELECT ?name {{ <{iri}> rdfs:label|dcterms:title ?name }}")
    return next(iter(preferred(row["name"] for row in rows)), "")
