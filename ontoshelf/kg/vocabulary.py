"""The store's named graphs, and the prefixes that every query may use undeclared."""

PREFIXES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "os": "urn:ontoshelf:schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "graph": "urn:ontoshelf:graph:",
}

# No triple is in two graphs, or their union would count it twice.
ASSERTED = PREFIXES["graph"] + "asserted"
INFERRED = PREFIXES["graph"] + "inferred"
TOPICS = PREFIXES["graph"] + "topics"
BOOKS = PREFIXES["graph"] + "books"
GRAPHS = (ASSERTED, INFERRED, TOPICS, BOOKS)
