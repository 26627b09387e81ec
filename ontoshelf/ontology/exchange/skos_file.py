"""The classified subjects as a SKOS concept scheme."""

from collections.abc import Iterator, Set

from ontoshelf.ontology.built import Built
from ontoshelf.ontology.model import Text
from ontoshelf.ontology.names import CLASS, DCTERMS, LABEL, OS, SKOS, TYPE
from ontoshelf.ontology.owl.statements import describe_subject
from ontoshelf.ontology.rdf import Statement, Triple, flatten

_TITLES = (Text("图书馆主题词表", "zh"), Text("The library's subjects", "en"))


def skos_triples(built: Built, ids: Set[str]) -> list[Triple]:
    scheme = f"{built.base}scheme"
    statements: list[Statement] = [(scheme, TYPE, SKOS + "ConceptScheme")]
    statements += (
        (scheme, name, title) for name in (DCTERMS + "title", LABEL) for title in _TITLES
    )
    for id in sorted(ids):
        statements += _concept(built, id, ids, scheme)
    return list(flatten(statements, built.iri))


def _concept(built: Built, id: str, ids: Set[str], scheme: str) -> Iterator[Statement]:
    subject = built.classified.subjects[id]
    yield from ((id, TYPE, SKOS + "Concept"), (id, SKOS + "inScheme", scheme))
    for _, predicate, node in describe_subject(subject):
        if node != CLASS and not predicate.startswith(OS):
            yield id, SKOS + "prefLabel" if predicate == LABEL else predicate, node
    parents = sorted(parent for parent in built.classified.parents(id) if parent in ids)
    for parent in parents:
        yield from ((id, SKOS + "broader", parent), (parent, SKOS + "narrower", id))
    if not parents and not subject.deprecated:
        yield from ((id, SKOS + "topConceptOf", scheme), (scheme, SKOS + "hasTopConcept", id))
