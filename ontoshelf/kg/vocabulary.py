"""The store's named graphs, and the prefixes that every query may use undeclared."""

from ontoshelf.ontology import names

PREFIXES = {
    **names.PREFIXES,
    "dc": "http://purl.org/dc/elements/1.1/",
    "graph": "urn:ontoshelf:graph:",
}
PROLOGUE = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items())  # also Turtle

# No triple is in two graphs, or their union would count it twice.
ASSERTED = PREFIXES["graph"] + "asserted"
INFERRED = PREFIXES["graph"] + "inferred"
TOPICS = PREFIXES["graph"] + "topics"
BOOKS = PREFIXES["graph"] + "books"
GRAPHS = (ASSERTED, INFERRED, TOPICS, BOOKS)
