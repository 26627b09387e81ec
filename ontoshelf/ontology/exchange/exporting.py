"""Writes exports, and remembers what each OWL file held."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ontoshelf.db.database import Database
from ontoshelf.errors import InputError
from ontoshelf.files import replacing
from ontoshelf.ontology.built import Built
from ontoshelf.ontology.exchange.owl_file import owl_triples
from ontoshelf.ontology.exchange.skos_file import skos_triples
from ontoshelf.ontology.finding import Finder
from ontoshelf.ontology.owl.graphs import to_graph
from ontoshelf.ontology.parsing import parse_ntriples
from ontoshelf.ontology.rdf import Triple, ntriples
from ontoshelf.ontology.taxonomy import reach

SYNTAXES = {".owl": "xml", ".rdf": "xml", ".xml": "xml", ".ttl": "turtle", ".nt": "nt"}


@dataclass(frozen=True)
class ExportReport:
    file: Path
    subjects: int
    version: str | None  # of an OWL file


class Exports:
    def __init__(self, db: Database) -> None:
        self._db = db

    def write_owl(
        self, built: Built, path: Path, branch: str | None, inferred: bool
    ) -> ExportReport:
        syntax, ids = _syntax(path), _members(built, branch)
        version, triples = owl_triples(built, ids, inferred=inferred)
        with self._db.transaction():
            row = (version, built.base, zlib.compress(ntriples(triples).encode()))
            self._db.execute("INSERT OR IGNORE INTO ontology_exports VALUES (?, ?, ?)", row)
        _write(triples, path, syntax)
        return ExportReport(path, len(ids), version)

    def held(self, versions: Iterable[str]) -> tuple[str, str, list[Triple]] | None:
        """The first of these versions that was exported, with its base and its triples."""
        sql = "SELECT base, content FROM ontology_exports WHERE version = ?"
        for version in versions:
            if row := self._db.execute(sql, [version]).fetchone():
                content = zlib.decompress(row["content"]).decode()
                return version, row["base"], parse_ntriples(content)
        return None


def write_skos(built: Built, path: Path, branch: str | None) -> ExportReport:
    syntax, ids = _syntax(path), _members(built, branch)
    _write(skos_triples(built, ids), path, syntax)
    return ExportReport(path, len(ids), None)


def _syntax(path: Path) -> str:
    if syntax := SYNTAXES.get(path.suffix.lower()):
        return syntax
    raise InputError(
        f"{path.name} names no syntax. End it in .owl for RDF/XML, or .ttl for Turtle."
    )


def _members(built: Built, branch: str | None) -> set[str]:
    taxonomy = built.classified
    if branch is None:
        return set(taxonomy.subjects)
    return reach([Finder(taxonomy, built.base).one(branch)], taxonomy.children())


def _write(triples: list[Triple], path: Path, syntax: str) -> None:
    with replacing(path) as draft:
        graph = to_graph(triples, ordered=True)
        if syntax == "xml":  # rdflib would number the other namespaces in the order of hashes
            for predicate in sorted({predicate for _, predicate, _ in triples}):
                graph.namespace_manager.compute_qname_strict(predicate)
        with draft.open("wb") as file:
            graph.serialize(file, syntax, encoding="utf-8")
