"""The knowledge graph of one snapshot."""

from collections.abc import Iterator
from pathlib import Path

from ontoshelf.kg.settings import GraphSettings
from ontoshelf.kg.store import Store, read_only
from ontoshelf.kg.subjects import SubjectNode, read_subjects

__all__ = ["STORE", "Graph", "SubjectNode"]
STORE = "store"


class Graph:
    """Opens, read-only, a folder that `write_subjects` or `write_books` wrote."""

    def __init__(self, folder: Path, settings: GraphSettings) -> None:
        self._store = Store(read_only(folder / STORE))

    def select(self, sparql: str) -> Iterator[dict[str, str]]:
        """Runs one of the product's own queries, with no limits. Users' go to `query`."""
        return self._store.select(sparql)

    def subjects(self) -> list[SubjectNode]:
        return read_subjects(self.select)
