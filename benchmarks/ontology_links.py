"""Prints a random sample of the learned and inferred links, to be judged by reading.

python benchmarks/ontology_links.py DATA [--seed N]
"""

import argparse
import gzip
import random
import tempfile
from pathlib import Path

from ontoshelf import Workspace
from ontoshelf.ontology.built import Built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Workspace.create(folder) as workspace:
        pages = Path(folder, "pages.jsonl")
        pages.write_bytes(
            gzip.decompress((arguments.data / "pages/disciplines.jsonl.gz").read_bytes())
        )
        workspace.pages.import_path(pages)
        workspace.build()
        taxonomy = Built.load(workspace.snapshots.ontology_folder()).classified
    links = sorted(link for link in taxonomy.all_links() if link.evidence)
    print(f"100 of {len(links)} links, among {len(taxonomy.subjects)} subjects")
    for link in random.Random(arguments.seed).sample(links, 100):
        child, parent = (taxonomy.subjects[id].label for id in (link.child, link.parent))
        print(child, parent, link.evidence[0].kind, sep="\t")


if __name__ == "__main__":
    main()
