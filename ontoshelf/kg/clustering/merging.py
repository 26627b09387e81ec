"""Threshold merging: the closest groups join, distances are recomputed, and so on."""

import heapq

import networkx as nx

from ontoshelf.kg.clustering.formulas import credibility


def cluster(view: nx.Graph, threshold: float) -> list[list[str]]:
    """Groups of two or more. A subject left alone joins its most credible neighbouring group."""
    groups = [group for group in merge(view, threshold) if len(group) > 1]
    home = {iri: number for number, group in enumerate(groups) for iri in group}
    for iri in view:
        if iri not in home:
            near = [(home.get(other), edge["distance"]) for other, edge in view[iri].items()]
            choices = credibility(pair for pair in near if pair[1] <= threshold)
            ranked = [(value, number) for number, value in choices.items() if number is not None]
            if ranked:
                groups[min(ranked)[1]].append(iri)
    return groups


def merge(view: nx.Graph, threshold: float) -> list[list[str]]:
    """Two groups are as far apart as their members on average; without an edge that is 1."""
    members = {iri: [iri] for iri in view}
    # For each pair of neighbouring groups, the sum over their edges of 1 − distance.
    ties = {iri: {to: 1 - edge["distance"] for to, edge in view[iri].items()} for iri in view}

    def apart(one: str, other: str) -> float:
        return float(1 - ties[one][other] / (len(members[one]) * len(members[other])))

    queue = [(apart(one, other), one, other) for one, other in view.edges]
    heapq.heapify(queue)
    while queue and queue[0][0] <= threshold:
        distance, one, other = heapq.heappop(queue)
        if one in members and other in members and distance == apart(one, other):  # else outdated
            members[one] += members.pop(other)
            _join(ties, one, other)
            for third in ties[one]:
                heapq.heappush(queue, (apart(one, third), one, third))
    return list(members.values())


def _join(ties: dict[str, dict[str, float]], one: str, other: str) -> None:
    for third, tie in ties.pop(other).items():
        del ties[third][other]
        if third != one:
            ties[one][third] = ties[third][one] = ties[one].get(third, 0) + tie
