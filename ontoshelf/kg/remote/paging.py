"""Asks a snapshot's graphs, and nothing else on the server, for every row of a query."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, pairwise

import pyoxigraph as ox

from ontoshelf.errors import NotReadyError
from ontoshelf.kg.layout import Layout
from ontoshelf.kg.remote.endpoint import Endpoint, Row
from ontoshelf.kg.remote.query import Query, Words
from ontoshelf.kg.remote.registry import Registry
from ontoshelf.kg.remote.tokens import written

SIDE = 100  # a page has at most this many rows, squared


class Pager:
    def __init__(self, endpoint: Endpoint, layout: Layout) -> None:
        self._endpoint = endpoint
        self._layout = layout
        self._registry = Registry(endpoint, layout.owner)
        self.names = self._registry.names(layout)
        self._nothing = f"{self._registry.iri}:nothing"
        self._sent = {f"<{graph}>": f"<{name}>" for graph, name in self.names.items()}
        self._shown: dict[object, ox.NamedNode] = {
            ox.NamedNode(name): ox.NamedNode(graph) for graph, name in self.names.items()
        }

    def rows(self, query: Query) -> Iterator[Row]:
        """An answer of one page is left in the server's order. Pages need one that is total."""
        first = self._page(query, (), 0)
        if len(first) == query.limit or not self._is_full(first):
            yield from first
            return
        order = query.variables()
        for done in count(0, len(first)):
            yield from (page := self._page(query, order, done))
            if done + len(page) == query.limit or not self._is_full(page):
                return

    def _is_full(self, page: list[Row]) -> bool:
        return bool(page) and len(page) >= self._cap

    @cached_property
    def _cap(self) -> int:
        """Servers cut an answer short without a word, so this one is asked for a full page."""
        side = " ".join(map(str, range(SIDE)))
        probe = f"SELECT ?a {{ VALUES ?a {{ {side} }} VALUES ?b {{ {side} }} }}"
        return len(self._endpoint.select(probe))

    def _page(self, query: Query, order: Iterable[str], done: int) -> list[Row]:
        """Virtuoso sorts only so many rows for a LIMIT, but any number in a subquery."""
        size = SIDE**2 if query.limit is None else min(SIDE**2, query.limit - done)
        inner = written(self._renamed(query.select(order), query.named_graphs))
        rows = self._endpoint.select(
            f"SELECT * {self._dataset(query)} WHERE {{ {{ {inner} }} }}"
            f" LIMIT {size} OFFSET {query.offset + done}"
        )
        if not self._registry.keeps(self._layout):
            raise NotReadyError(
                "The SPARQL server no longer holds this snapshot's graph. Run `ontoshelf build`."
            )
        shown = self._shown
        return [{name: shown.get(term, term) for name, term in row.items()} for row in rows[:size]]

    def _renamed(self, words: Words, named_graphs: Words) -> Iterator[str]:
        """Virtuoso takes EXISTS for true of a graph outside the dataset, so none is named."""
        for before, word in pairwise(("", *words)):
            outside = word.startswith("<") and word[1:-1] not in named_graphs
            if outside and before.upper() == "GRAPH":
                yield f"<{self._nothing}>"
            else:
                yield self._sent.get(word, word)

    def _dataset(self, query: Query) -> str:
        """A clause that is left out would stand for every graph on the server."""
        default = [self.names[graph] for graph in query.default_graphs] or [self._nothing]
        named = [*(self.names[graph] for graph in query.named_graphs), self._nothing]
        return " ".join(
            [*(f"FROM <{name}>" for name in default), *(f"FROM NAMED <{name}>" for name in named)]
        )
