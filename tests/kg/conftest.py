import json

import pytest

from ontoshelf.kg.graph import Graph
from ontoshelf.kg.settings import GraphSettings
from tests.kg import library


@pytest.fixture(scope="session")
def graph_folder(tmp_path_factory):
    return library.write(tmp_path_factory.mktemp("图 graph"))


@pytest.fixture(scope="session")
def graph(graph_folder):
    return Graph(graph_folder, GraphSettings())


@pytest.fixture(scope="session")
def rows(graph):
    """Runs a user's SELECT, and gives its rows as tuples of text."""

    def run(query, **options):
        answer = json.loads(graph.query(query, **options).body)
        names, found = answer["head"]["vars"], answer["results"]["bindings"]
        return [tuple(row.get(name, {}).get("value") for name in names) for row in found]

    return run
