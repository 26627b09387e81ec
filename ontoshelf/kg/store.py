"""The pyoxigraph store in a snapshot's folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from ontoshelf.batching import batches
from ontoshelf.errors import InputError
from ontoshelf.kg.vocabulary import GRAPHS, PREFIXES

BATCH = 50_000  # descriptions held in memory at once; about half a million triples
_HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())


class Store:
    """Answers the product's own queries, over the union of the named graphs."""

    def __init__(self, store: ox.Store) -> None:
        self._store = store

    def select(self, sparql: str) -> Iterator[dict[str, str]]:
        """Each row as the text of its bound variables."""
        rows = self._store.query(sparql, prefixes=PREFIXES, use_default_graph_as_union=True)
        assert isinstance(rows, ox.QuerySolutions)
        names = [variable.value for variable in rows.variables]
        for row in rows:
            yield {name: term.value for name, term in zip(names, row, strict=True) if term}

    def dump(self, output: IO[bytes]) -> None:
        """Streams every graph as N-Quads."""
        self._store.dump(output, ox.RdfFormat.N_QUADS)


class Writer(Store):
    """Fills a store. Leaving the `with` block closes it for good."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(ox.Store(folder))
        for graph in GRAPHS:
            self._store.add_graph(ox.NamedNode(graph))

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, *_: object) -> None:
        self._store.flush()
        del self._store  # pyoxigraph's only way to close
        for log in self._folder.glob("LOG*"):  # RocksDB's diary, which names this folder
            log.unlink(missing_ok=True)

    def load_file(self, path: Path, graph: str) -> None:
        self._store.bulk_load(path=path, to_graph=ox.NamedNode(graph))

    def load_turtle(self, descriptions: Iterable[str], graph: str) -> None:
        """Streams Turtle that uses `PREFIXES` into `graph`."""
        loads = 0
        for batch in batches(descriptions, BATCH):
            self._store.bulk_load(
                _HEADER + "".join(batch), ox.RdfFormat.TURTLE, to_graph=ox.NamedNode(graph)
            )
            loads += 1
        if loads > 1:
            self._store.optimize()  # each batch leaves files that every lookup would search


def read_only(folder: Path) -> ox.Store:
    return ox.Store.read_only(str(folder))


def reference(iri: str) -> str:
    """A user's IRI as it is written in a query, which it can never break out of."""
    try:
        return str(ox.NamedNode(iri))
    except ValueError:
        raise InputError(f"{iri!r} is not an IRI. Give a subject's whole address.") from None
