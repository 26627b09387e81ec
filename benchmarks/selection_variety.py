"""Does an order cover more subjects than the top by relevance, at the same budget?

    python benchmarks/selection_variety.py DATA [WORKSPACES]

A subject is a class number that a cataloguer gave the book. Each budget buys about ten books,
or about twenty-five, and a query counts when three times as many offers are relevant, so that
there is a choice. WORKSPACES is a folder in which to keep the builds for another run.
"""

import csv
import functools
import gzip
import json
import statistics
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from ontoshelf import Workspace
from ontoshelf.catalog import classmark

SIZES = (10, 25)
FLAT_PRICE = 60
MOST_QUERIES = 40
VENDOR_QUERIES = (
    "数字经济 乡村振兴 农业 绘画 书法 小说 设计 制造业 文化 艺术 能源 企业管理 哲学 诗歌"
)


def unpacked(path, folder):
    plain = folder / path.stem
    plain.write_bytes(gzip.decompress(path.read_bytes()))
    return plain


def built(folder, data, offers):
    workspace = Workspace.create(folder)
    workspace.catalog.import_file("offers", offers)
    workspace.ontology.import_scheme(unpacked(data / "schemes/clc.csv.gz", folder))
    workspace.build()
    return workspace


def vendor_case(data, folder):
    """A real vendor list, at its own prices."""
    offers = data / "files/lists/vendor_offers_blind.xlsx"
    return built(folder / "vendor", data, offers), dict.fromkeys(VENDOR_QUERIES.split())


def catalogue_case(data, folder):
    """A university's records at one price, with cataloguers' headings to check relevance by."""
    case = data / "recommend/zh-heading"
    with gzip.open(case / "offers.csv.gz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with (folder / "priced.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*header, "price"], *([*row, FLAT_PRICE] for row in rows)])
    queries = json.loads((case / "queries.json").read_text("utf-8"))
    largest = sorted(queries, key=lambda query: -len(queries[query]))[:MOST_QUERIES]
    workspace = built(folder / "catalogue", data, folder / "priced.csv")
    return workspace, {query: set(queries[query]) for query in largest}


def top_by_relevance(rows, budget):
    chosen = []
    for row in sorted(rows, key=lambda row: (-row.relevance, row.id)):
        if row.price <= budget:
            budget -= row.price
            chosen.append(row)
    return chosen


def figures(workspace, rows, truth):
    books = workspace.catalog.get(row.id for row in rows).values()
    subjects = {classmark.stem(number) for book in books for number in book.classes}
    right = statistics.mean(row.source_id in truth for row in rows) if truth else 0
    return len(subjects), statistics.mean(row.relevance for row in rows), right, len(rows)


@functools.cache
def relevant(workspace, query):
    rows = workspace.selection.draft([query], 0).rows
    return [row for row in rows if row.verdict == "passed" and row.relevance >= 0.5 and row.price]


def compare(workspace, query, truth, size):
    """Ours and the baseline's figures, or None if there are too few books to choose among."""
    open_ = relevant(workspace, query)
    if len(open_) < 3 * size:
        return None
    budget = Decimal(size * statistics.median(row.price for row in open_))
    ours = workspace.selection.draft([query], budget).selected
    return [figures(workspace, each, truth) for each in (ours, top_by_relevance(open_, budget))]


def main(data, folder):
    for case in (vendor_case, catalogue_case):
        workspace, queries = case(data, folder)
        for size in SIZES:
            found = filter(None, (compare(workspace, *query, size) for query in queries.items()))
            sides = list(zip(*found, strict=True))
            ours, top = (
                [statistics.mean(each) for each in zip(*side, strict=True)] for side in sides
            )
            truly = f", truly on the subject {ours[2]:.2f} against {top[2]:.2f}" if top[2] else ""
            print(
                f"{case.__name__}, {len(sides[0])} queries, budget for {size}: "
                f"{ours[3]:.1f} books against {top[3]:.1f}, subjects {ours[0]:.1f} against "
                f"{top[0]:.1f} ({ours[0] / top[0]:.2f}x), relevance {ours[1] / top[1]:.0%}{truly}"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
