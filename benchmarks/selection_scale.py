"""20,000 offers checked against 1,000,000 holdings, and an order drafted from them.

    python benchmarks/selection_scale.py DATA [WORKSPACE]

The books are synthetic: halves of real titles, spliced, with real authors and class numbers. A
fifth of the offers are held, half of those without an ISBN. The timed step is the command that a
librarian runs, from a cold start, with no earlier check to reuse.
"""

import csv
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ontoshelf import Workspace
from ontoshelf.catalog import isbn
from ontoshelf.text.table import sheets

HOLDINGS, OFFERS = 1_000_000, 20_000
SUBJECTS = ["--subject", "数字经济", "--subject", "小说", "--subject", "艺术", "--subject", "农业"]


def spliced(rng, real, serial):
    """A title, an author, an ISBN and a class."""
    first, second = rng.choice(real), rng.choice(real)
    title = first[0][: len(first[0]) // 2 + 1] + second[0][len(second[0]) // 2 :]
    number = f"9787{serial + 10_000_001}"
    return [title, rng.choice(real)[1], number + isbn.check_digit(number), first[3]]


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
    return path


def fill(workspace, data):
    rng = random.Random(0)
    with gzip.open(
        data / "catalogues/holdings-zh.csv.gz", "rt", encoding="utf-8", newline=""
    ) as file:
        header, *real = csv.reader(file)
    names, *listed = next(sheets(data / "files/lists/vendor_offers_blind.xlsx")).rows
    extra = ["价格", "出版年", "出版社", "内容简介"]
    places = [names.index(name) for name in ["正题名", "责任者", "ISBN", "分类号", *extra]]
    listed = [[row[place] for place in places] for row in listed]
    holdings = [spliced(rng, real, serial) for serial in range(HOLDINGS)]
    offers = [
        spliced(rng, [own, rng.choice(listed)], HOLDINGS + serial) + own[4:]
        for serial, own in enumerate(rng.choices(listed, k=OFFERS))
    ]
    for n, held in enumerate(rng.sample(holdings, OFFERS // 5)):
        offers[n][:4] = held[0], held[1], held[2] if n % 2 else "", held[3]
    for kind, columns, rows in (("holdings", header, holdings), ("offers", header + extra, offers)):
        path = write(workspace.folder / f"{kind}.csv", columns, rows)
        timed(f"import {kind}", workspace, "import", kind, path)
    timed("build", workspace, "build")


def timed(name, workspace, *words):
    command = [sys.executable, "-m", "ontoshelf", "-w", workspace.folder, *words, "--json"]
    start, before = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True)
    cpu = sum(os.times()[2:4]) - before
    print(f"{name}: {time.perf_counter() - start:.1f} s ({cpu:.1f} s of CPU)", flush=True)
    return json.loads(done.stdout)


def main(data, folder):
    with Workspace.create(folder) as workspace:
        if not workspace.catalog.count("offers"):
            fill(workspace, data)
        for name, subjects in (("four subjects", SUBJECTS), ("no subject", [])):
            workspace.db.execute("DELETE FROM derived")  # so that the offers are checked afresh
            plan = timed(f"select, {name}", workspace, "select", *subjects, "--budget", "100000")
            print(plan["counts"], plan["net_total"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
