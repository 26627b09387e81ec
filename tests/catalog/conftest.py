import csv
import itertools

import pytest


@pytest.fixture
def catalog(workspace):
    return workspace.catalog


@pytest.fixture
def file(tmp_path):
    def file(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return file


@pytest.fixture
def load(catalog, tmp_path):
    """Imports books given as dicts, each call as a file of its own."""
    numbers = itertools.count(1)

    def load(kind, *books, **options):
        path = tmp_path / f"{kind}{next(numbers)}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(k for book in books for k in book)))
            writer.writeheader()
            writer.writerows(books)
        return catalog.import_file(kind, path, **options)

    return load
