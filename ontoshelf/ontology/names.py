"""Namespaces, as plain strings."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DCTERMS = "http://purl.org/dc/terms/"
SCHEMA = "https://schema.org/"
OS = "urn:ontoshelf:schema#"

PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "dcterms": DCTERMS,
    "schema": SCHEMA,
    "os": OS,
}

TYPE = RDF + "type"
LABEL = RDFS + "label"
SUBCLASS = RDFS + "subClassOf"
CLASS = OWL + "Class"
EQUIVALENT = OWL + "equivalentClass"
THING = OWL + "Thing"
NOTHING = OWL + "Nothing"
CONCERNS = OS + "concerns"

ASSERTED_FILE = "asserted.nt"
INFERRED_FILE = "inferred.nt"
