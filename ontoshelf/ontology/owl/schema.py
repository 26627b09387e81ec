"""The product's own vocabulary."""

from functools import cache
from pathlib import Path

from ontoshelf.ontology.parsing import parse_file
from ontoshelf.ontology.rdf import Triple


@cache
def schema() -> tuple[Triple, ...]:
    return tuple(parse_file(Path(__file__).parent.parent / "schema.ttl"))
