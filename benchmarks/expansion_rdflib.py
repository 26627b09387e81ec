"""/api/recommend over HTTP, beside the same expansion as one SPARQL query over rdflib's store.

    python benchmarks/expansion_rdflib.py WORKSPACE [--queries 100] [--order relevance]

WORKSPACE is built. A query is the label of a subject on the way from a random offer to the top of
the hierarchy, so that both narrow and broad ones are asked. Each is asked once, with the
endpoint's defaults but for --order.

rdflib has every advantage: it runs in this process and in memory, holds only the triples that the
query reads, and neither loading them nor parsing the query is timed. It also does less, for it
matches no words, leaves out no duplicates and gives no titles or reasons.
"""

import argparse
import gc
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import rdflib
from rdflib.plugins.sparql import prepareQuery
from served import copy_of, serving

from ontoshelf import Workspace
from ontoshelf.kg.vocabulary import PROLOGUE

LIMIT, WARM_UP = 20, 5
BANDS = {"Under 100": 0, "100 to 999": 100, "1,000 to 9,999": 1000, "10,000 or more": 10_000}
# The braces fix the order of evaluation. Without them rdflib scans every offer, whatever is asked.
EXPANSION = f"""{PROLOGUE}
SELECT ?book (MAX(?weight) AS ?score) {{
  {{ {{ ?subject rdfs:label ?label BIND (1.0 AS ?weight) }}
    UNION {{ ?subject rdfs:subClassOf+/rdfs:label ?label BIND (0.8 AS ?weight) }}
    UNION {{ ?subject ^rdfs:subClassOf+/rdfs:label ?label BIND (0.22 AS ?weight) }} }}
  {{ ?book dcterms:subject ?subject }}
}} GROUP BY ?book ORDER BY DESC(?score) LIMIT {LIMIT}"""


def read(folder):
    """rdflib's graph, the subjects' matcher, and the subjects of each offer."""
    peer, assigned = rdflib.Graph(), {}
    with Workspace(folder) as workspace:
        graph = workspace.graph
        for subject in graph.subjects():
            iri = rdflib.URIRef(subject.iri)
            peer.add((iri, rdflib.RDFS.label, rdflib.Literal(subject.label)))
            for parent in subject.parents:
                peer.add((iri, rdflib.RDFS.subClassOf, rdflib.URIRef(parent)))
        for row in graph.select("SELECT * { ?book a os:Offer ; dcterms:subject ?of }"):
            peer.add((rdflib.URIRef(row["book"]), rdflib.DCTERMS.subject, rdflib.URIRef(row["of"])))
            assigned.setdefault(row["book"], []).append(row["of"])
        return peer, graph.matcher, [sorted(assigned[book]) for book in sorted(assigned)]


def questions(matcher, assigned, count):
    """Labels that name one subject, each with the number of offers at or beneath it."""
    lineages = {iri: [iri, *matcher.ancestors(iri)] for iri in matcher.subjects}
    reached = [sorted({iri for own in book for iri in lineages[own]}) for book in assigned]
    beneath = Counter(iri for iris in reached for iri in iris)
    namesakes = Counter(subject.label for subject in matcher.subjects.values())
    dice, found = random.Random(1), {}
    for iris in dice.sample(reached, len(reached)):
        label = matcher.subjects[iri := dice.choice(iris)].label
        if namesakes[label] == 1 and len(found) < count:
            found[label] = beneath[iri]
    return found


def timed(ask, labels):
    """Milliseconds for each label after the first few. Every one must find books."""
    spent = {}
    for label in labels:
        start = time.perf_counter()
        assert ask(label), f"no books for {label}"
        spent[label] = 1000 * (time.perf_counter() - start)
    return dict(list(spent.items())[WARM_UP:])


def over_http(folder, labels, order):
    with serving(folder) as service, service.session() as session:

        def ask(label):
            response = session.get(
                f"{service.url}/api/recommend", params={"q": label, "order": order}
            )
            response.raise_for_status()
            return response.json()["results"]

        return timed(ask, labels)


def in_rdflib(peer, labels):
    query = prepareQuery(EXPANSION)
    return timed(
        lambda label: list(peer.query(query, initBindings={"label": rdflib.Literal(label)})), labels
    )


def row(name, labels, ours, theirs):
    own, peer = (statistics.fmean(side[label] for label in labels) for side in (ours, theirs))
    print(f"| {name} | {len(labels)} | {own:,.1f} | {peer:,.1f} | {peer / own:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--order", default="balanced")
    args = parser.parse_args()
    with copy_of(args.workspace) as folder:
        peer, matcher, assigned = read(folder)
        sizes = questions(matcher, assigned, args.queries + WARM_UP)
        gc.freeze()  # or each side would pay for collections that walk rdflib's store
        ours, theirs = over_http(folder, sizes, args.order), in_rdflib(peer, sizes)
    print(f"{len(assigned):,} offers, {len(matcher.subjects):,} subjects, {len(peer):,} triples\n")
    print("| Offers beneath the subject | Queries | ontoshelf, mean ms | rdflib, mean ms | Ratio |")
    print("|---|--:|--:|--:|--:|")
    band = {label: max(low for low in BANDS.values() if low <= sizes[label]) for label in ours}
    for name, low in BANDS.items():
        if labels := [label for label in ours if band[label] == low]:
            row(name, labels, ours, theirs)
    row("All", list(ours), ours, theirs)
    medians = (statistics.median(side.values()) for side in (ours, theirs))
    print("\nMedians: {:,.1f} ms and {:,.1f} ms".format(*medians))


if __name__ == "__main__":
    main()
