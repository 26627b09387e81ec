"""The endpoint's SPARQL 1.1 Service Description."""

from ontoshelf.kg.store import reference
from ontoshelf.kg.vocabulary import GRAPHS

_FORMATS = ("JSON", "XML", "CSV", "TSV")
_SYNTAXES = ("Turtle", "RDF_XML", "JSON-LD", "N-Triples")


def service_description(endpoint: str) -> str:
    """A query that constructs the description, so that it comes in any syntax."""
    names = [f"SPARQL_Results_{name}" for name in _FORMATS] + list(_SYNTAXES)
    results = ", ".join(f"formats:{name}" for name in names)
    graphs = ", ".join(f"[ a sd:NamedGraph ; sd:name <{graph}> ]" for graph in GRAPHS)
    return f"""
        PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
        PREFIX formats: <http://www.w3.org/ns/formats/>
        CONSTRUCT {{
          [] a sd:Service ;
            sd:endpoint {reference(endpoint)} ;
            sd:supportedLanguage sd:SPARQL11Query ;
            sd:feature sd:UnionDefaultGraph ;
            sd:resultFormat {results} ;
            sd:defaultDataset [
              a sd:Dataset ; sd:defaultGraph [ a sd:Graph ] ; sd:namedGraph {graphs}
            ]
        }} WHERE {{}}"""
