"""Precision and recall of the duplicate check, on real records with the ISBN hidden on one side.

    python benchmarks/catalog_duplicates.py DATA [--errors]

The ISBN is the truth: an offer is a duplicate if a held record has its ISBN.
 `review` is neither a right nor a wrong `duplicate`; recall is given without and
with it, beside the share of new books that were sent to review.
"""

import csv
import dataclasses
import gzip
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from ontoshelf import Workspace

FIELDS = ("title", "author", "edition", "publisher", "year", "isbn")


def books(path, kind):
    with tempfile.TemporaryDirectory() as folder, Workspace.create(folder) as workspace:
        if path.suffix == ".gz":
            plain = Path(folder) / path.stem
            plain.write_bytes(gzip.decompress(path.read_bytes()))
            path = plain
        workspace.catalog.import_file(kind, path)
        found = [book for book in workspace.catalog.books(kind) if book.isbn]
    return [dataclasses.replace(b, title=b.full_title, subtitle="") for b in found]


def by_isbn(records):
    groups = defaultdict(list)
    for book in records:
        groups[book.isbn].append(book)
    return groups


def split(records):
    """A third is offered and new, a third offered and held, and a third only held.

    Only ISBNs with one record are used, so that the truth is beyond doubt.
    """
    single = [group[0] for group in by_isbn(records).values() if len(group) == 1]
    random.Random(0).shuffle(single)
    third = len(single) // 3
    return single[third:], single[: 2 * third]


def recatalogued(records):
    """Books that the library entered twice, in two ways.

    Volumes of a set also share an ISBN, so a pair counts only if its titles' letters are the same.
    """
    pairs = [group for group in by_isbn(records).values() if len(group) == 2]
    pairs = [(a, b) for a, b in pairs if letters(a) == letters(b) and a.author != b.author]
    return split(records)[0] + [a for a, _ in pairs], [b for _, b in pairs]


def letters(book):
    return re.sub(r"\W", "", book.title.lower())


def load(workspace, kind, records, **hidden):
    path = workspace.folder / f"{kind}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *FIELDS, "class"])
        for number, book in enumerate(records):
            cells = (hidden.get(name, getattr(book, name)) for name in FIELDS)
            writer.writerow([number, *cells, ";".join(book.classes)])
    workspace.catalog.import_file(kind, path)


def verdicts(held, offered):
    """Each offer, with what the check says of it against the holdings, and the matched record."""
    with tempfile.TemporaryDirectory() as folder, Workspace.create(folder) as workspace:
        load(workspace, "holdings", held)
        load(workspace, "offers", offered, isbn="")
        matches = workspace.catalog.duplicates.check().matches
        others = workspace.catalog.get(match.other for match in matches.values())
        for offer in workspace.catalog.books("offers"):
            match, verdict = matches.get(offer.id), "new"
            if match and (match.needs_review or match.relation == "same"):
                verdict = "review" if match.needs_review else "duplicate"
            yield offered[int(offer.source_id)], verdict, match and others[match.other]


def report(name, held, offered):
    isbns, counts = by_isbn(held), Counter()
    for book, verdict, other in verdicts(held, offered):
        counts[book.isbn in isbns, verdict] += 1
        if "--errors" in sys.argv and (book.isbn in isbns) != (verdict == "duplicate"):
            other = other or isbns.get(book.isbn, [None])[0]
            shown = [(b.title, b.author, b.publisher, b.year) for b in (book, other) if b]
            print("   ", book.isbn in isbns, verdict, *shown)
    true = sum(count for (is_held, _), count in counts.items() if is_held)
    found = counts[True, "duplicate"]
    print(
        f"{name}: {true:,} duplicates among {len(offered):,} offers; "
        f"precision {found / (found + counts[False, 'duplicate']):.4f}, recall {found / true:.4f}, "
        f"with review {(found + counts[True, 'review']) / true:.4f}; "
        f"new books sent to review {counts[False, 'review'] / max(len(offered) - true, 1):.2%}"
    )


def main(data):
    chinese = books(data / "catalogues/holdings-zh.csv.gz", "holdings")
    english = books(data / "catalogues/holdings-en.csv.gz", "holdings")
    offers = books(data / "files/lists/vendor_offers_blind.xlsx", "offers")
    report(
        "vendor list against the order",
        books(data / "files/lists/orders_25LP07.xlsx", "orders"),
        offers,
    )
    report("Chinese catalogue, split", *split(chinese))
    report("English catalogue, split", *split(english))
    report("Chinese catalogue, entered twice", *recatalogued(chinese))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
