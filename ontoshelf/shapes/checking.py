"""Runs the shapes."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources

import pyshacl
from pyshacl.errors import ReportableRuntimeError
from rdflib import RDF, SH, BNode, Graph

from ontoshelf.errors import InputError

VIOLATION = "violation"


@dataclass(frozen=True)
class Result:
    severity: str
    focus: str  # an IRI, or _: and a blank node's name
    message: str


def check(data: Graph, more_shapes: Iterable[Graph] = ()) -> list[Result]:
    """`more_shapes` are a library's own rules, which apply beside the built-in ones."""
    shapes = Graph().parse(data=resources.files(__package__).joinpath("subjects.ttl").read_bytes())
    for more in more_shapes:
        shapes += more
    if any(next(shapes.triples((None, query, None)), None) for query in (SH.select, SH.ask)):
        raise InputError("Shapes with SPARQL queries are not run. Write them in SHACL Core.")
    try:
        _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    except ReportableRuntimeError as error:
        reason = error.message.splitlines()[0].rstrip(".")
        raise InputError(f"The shapes are not valid SHACL: {reason}. Correct them.") from None
    results = []
    for result in report.objects(report.value(None, RDF.type, SH.ValidationReport), SH.result):
        focus = report.value(result, SH.focusNode)
        severity = str(report.value(result, SH.resultSeverity)).rpartition("#")[2].lower()
        message = min(map(str, report.objects(result, SH.resultMessage)), default="")
        results.append(
            Result(severity, f"_:{focus}" if isinstance(focus, BNode) else str(focus), message)
        )
    return results
