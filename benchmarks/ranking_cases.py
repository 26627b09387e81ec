"""Builds a workspace for one of the ranking benchmarks' cases."""

import gzip
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from ontoshelf import Workspace


@contextmanager
def built(data, case):
    """DATA/recommend/CASE/inputs.json names a gzipped file for each kind of input."""
    inputs = json.loads((data / "recommend" / case / "inputs.json").read_text())
    with tempfile.TemporaryDirectory() as folder, Workspace.create(folder) as workspace:
        for kind, name in inputs.items():
            file = Path(folder) / Path(name).stem
            file.write_bytes(gzip.decompress((data / name).read_bytes()))
            if kind == "scheme":
                workspace.ontology.import_scheme(file)
            elif kind == "pages":
                workspace.pages.import_path(file)
            else:
                workspace.catalog.import_file(kind, file)
        workspace.build()
        yield workspace
