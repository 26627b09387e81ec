"""Processor time of the ontology's stage of a build, the reasoner's included.

python benchmarks/ontology_stage.py DATA
"""

import argparse
import gzip
import os
import tempfile
from pathlib import Path

from ontoshelf import Workspace

CASES = {
    "discipline pages": {"pages": "pages/disciplines.jsonl.gz"},
    "encyclopaedia": {"pages": "pages/encyclopaedia.jsonl.gz"},
    "中图法 and Chinese holdings": {
        "scheme": "schemes/clc.csv.gz",
        "holdings": "catalogues/holdings-zh.csv.gz",
    },
    "English holdings": {"holdings": "catalogues/holdings-en.csv.gz"},
}


def timed_stage(workspace: Workspace) -> str:
    workspace.topics.learn(workspace.ontology.labels())
    with tempfile.TemporaryDirectory() as folder:
        start = sum(os.times()[:4])
        report = workspace.ontology.build(
            Path(folder), workspace.topics, workspace.pages, workspace.catalog
        )
        return f"{sum(os.times()[:4]) - start:.1f} s for {report.subjects} subjects"


def measure(files: dict[str, Path], folder: Path) -> str:
    with Workspace.create(folder / "workspace") as workspace:
        if "scheme" in files:
            workspace.ontology.import_scheme(files["scheme"])
        if "holdings" in files:
            workspace.catalog.import_file("holdings", files["holdings"])
        if "pages" not in files:
            return timed_stage(workspace)
        lines = files["pages"].read_bytes().splitlines(keepends=True)
        most = folder / "most.jsonl"
        most.write_bytes(b"".join(lines[: -max(len(lines) // 100, 1)]))
        workspace.pages.import_path(most)
        full = timed_stage(workspace)
        workspace.pages.import_path(files["pages"])
        return f"{full}; after 1% more pages, {timed_stage(workspace)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for case, packed in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            files = {kind: Path(folder, Path(name).stem) for kind, name in packed.items()}
            for kind, file in files.items():
                file.write_bytes(gzip.decompress((data / packed[kind]).read_bytes()))
            print(f"{case}: {measure(files, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
