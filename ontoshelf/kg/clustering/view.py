"""The networkx view: subjects, joined to their neighbours by entropy distance."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

import networkx as nx

from ontoshelf.kg.clustering.formulas import distance, entropies
from ontoshelf.kg.clustering.neighbours import nearest


def build_view(values: Mapping[str, Counter[str]], classes: Mapping[str, Hashable]) -> nx.Graph:
    """`classes` gives the starting class of each subject that has one."""
    view = nx.Graph()
    view.add_nodes_from(values)
    if values:
        view.add_weighted_edges_from(_strong(list(nearest(values))), "likeness")
    known = entropies(values, _completed(view, classes))
    sets = {iri: set(own) for iri, own in values.items()}
    for one, other, edge in view.edges(data=True):
        edge["distance"] = distance(sets[one], sets[other], known)
    return view


def _strong(edges: list[tuple[str, str, float]]) -> list[tuple[str, str, float]]:
    """Distance is a mean, blind to how little is shared, so a far weaker tie must be no edge."""
    best: dict[str, float] = defaultdict(float)
    for one, _, likeness in edges:
        best[one] = max(best[one], likeness)
    return [edge for edge in edges if edge[2] >= max(best[edge[0]], best[edge[1]]) / 2]


def _completed(view: nx.Graph, classes: Mapping[str, Hashable]) -> dict[str, Hashable]:
    """Classes flow along the strongest edges. An island that none reaches is a class of its own."""
    groups = nx.utils.UnionFind(view)
    found = {iri: classes[iri] for iri in view if iri in classes}
    for one, other, _ in sorted(view.edges(data="likeness"), key=lambda edge: -edge[2]):
        one, other = groups[one], groups[other]
        if one != other and not (one in found and other in found):
            groups.union(one, other)
            if one in found or other in found:
                found[groups[one]] = found[one if one in found else other]
    return {iri: found.get(groups[iri], groups[iri]) for iri in view}
