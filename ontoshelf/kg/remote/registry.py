"""The list, on the server, of one workspace's graphs.

A graph is listed before its first triple is written, so that a killed build leaves nothing that
cannot be found. It stops being `kept` before its first triple is dropped, so that a reader who
finds it kept after a query knows that the answer was whole.
"""

from collections.abc import Iterable
from contextlib import suppress

from ontoshelf.errors import LimitError
from ontoshelf.kg.layout import Layout
from ontoshelf.kg.remote.endpoint import Endpoint
from ontoshelf.kg.sparql.messages import ServerError

_STATE = "<urn:ontoshelf:store#state>"


class Registry:
    def __init__(self, endpoint: Endpoint, owner: str) -> None:
        self._endpoint = endpoint
        self.iri = f"urn:ontoshelf:store:{owner}"

    def names(self, layout: Layout) -> dict[str, str]:
        """The server's name for each graph."""
        return {graph: f"{self.iri}:{version}" for graph, version in layout.versions.items()}

    def enter(self, names: Iterable[str]) -> None:
        said = self._said(names, '"listed", "kept"')
        self._endpoint.update(f"INSERT DATA {{ {said} }}")

    def keeps(self, layout: Layout) -> bool:
        """Whether its graphs are still kept, and none has been dropped by someone else."""
        names = self.names(layout)
        said = self._said(names.values(), '"kept"')
        filled = (
            f"{{ SELECT (1 AS ?has{at}) {{ GRAPH <{names[graph]}> {{ ?s ?p ?o }} }} LIMIT 1 }}"
            for at, (graph, size) in enumerate(layout.sizes.items())
            if size
        )
        return self._endpoint.ask(f"ASK {{ {said} {' '.join(filled)} }}")

    def sizes(self, layout: Layout) -> dict[str, int]:
        return {graph: self._endpoint.size(name) for graph, name in self.names(layout).items()}

    def listed(self) -> set[str]:
        rows = self._endpoint.select(
            f'SELECT ?g {{ GRAPH <{self.iri}> {{ ?g {_STATE} "listed" }} }}'
        )
        return {row["g"].value for row in rows}

    def drop(self, name: str) -> None:
        kept, listed = self._said([name], '"kept"'), self._said([name], '"listed"')
        self._endpoint.update(f"DELETE DATA {{ {kept} }}")
        self._empty(name)
        self._endpoint.update(f"DELETE DATA {{ {listed} }}")

    def _empty(self, name: str) -> None:
        """A large graph may outlast the server's time limit. It is asked again while it gains."""
        while left := self._endpoint.size(name):
            with suppress(LimitError):
                self._endpoint.update(f"DROP SILENT GRAPH <{name}>")
            if self._endpoint.size(name) >= left:
                raise ServerError(
                    "The SPARQL server did not drop an old graph. Check its log and limits."
                )

    def _said(self, names: Iterable[str], states: str) -> str:
        triples = " ".join(f"<{name}> {_STATE} {states} ." for name in names)
        return f"GRAPH <{self.iri}> {{ {triples} }}"
