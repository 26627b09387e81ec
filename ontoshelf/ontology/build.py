"""The ontology's stage of a build."""

from dataclasses import dataclass
from pathlib import Path

from ontoshelf.catalog.book import Kind
from ontoshelf.ontology.gathering import Gathering, named
from ontoshelf.ontology.headings import count_headings
from ontoshelf.ontology.ids import to_iri
from ontoshelf.ontology.model import Origin
from ontoshelf.ontology.names import ASSERTED_FILE, INFERRED_FILE
from ontoshelf.ontology.owl.statements import describe_link, describe_subject
from ontoshelf.ontology.rdf import flatten, ntriples
from ontoshelf.ontology.review.rulings import Rulings


@dataclass(frozen=True)
class OntologyReport:
    subjects: int
    links: int


def build(folder: Path, schemes, topics, catalog, settings) -> OntologyReport:
    gathering = Gathering(schemes, Rulings())
    for heading in count_headings(catalog.books(Kind.HOLDINGS), settings.heading_books).values():
        gathering.admit(named(heading.label, Origin.HEADING))
    gathering.admit_terms(topics.terms())
    taxonomy = gathering.taxonomy
    statements = [s for subject in taxonomy.subjects.values() for s in describe_subject(subject)]
    statements += [s for link in taxonomy.all_links() for s in describe_link(link)]
    triples = flatten(statements, lambda id: to_iri(id, settings.base))
    (folder / ASSERTED_FILE).write_text(ntriples(triples), "utf-8")
    (folder / INFERRED_FILE).write_text("", "utf-8")
    return OntologyReport(len(taxonomy.subjects), len(taxonomy.all_links()))
