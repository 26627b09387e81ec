"""Clusters, as the graph holds them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ontoshelf.kg.subjects import Select, SubjectNode
from ontoshelf.kg.turtle import description, iris, text


@dataclass(frozen=True, slots=True)
class Cluster:
    iri: str
    label: str  # its most central members
    entropy: float  # the mean distance along its edges, 0 to 1
    members: tuple[SubjectNode, ...]


def describe_cluster(cluster: Cluster) -> str:
    return description(
        cluster.iri,
        {
            "a": "os:Cluster",
            "dcterms:title": text(cluster.label),
            "os:entropy": f"{cluster.entropy:.3f}",
            "os:member": iris(member.iri for member in cluster.members),
        },
    )


def with_clusters(
    subjects: Iterable[SubjectNode], clusters: Iterable[Cluster]
) -> list[SubjectNode]:
    homes = {member.iri: cluster.iri for cluster in clusters for member in cluster.members}
    return [replace(one, cluster=homes[one.iri]) if one.iri in homes else one for one in subjects]


def read_clusters(select: Select, subjects: Iterable[SubjectNode]) -> list[Cluster]:
    """The largest first."""
    members = defaultdict(list)
    for subject in sorted(subjects, key=lambda subject: subject.label):
        members[subject.cluster].append(subject)
    rows = select("SELECT * { ?iri a os:Cluster ; dcterms:title ?label ; os:entropy ?entropy }")
    found = (
        Cluster(row["iri"], row["label"], float(row["entropy"]), tuple(members[row["iri"]]))
        for row in rows
    )
    return sorted(found, key=lambda cluster: (-len(cluster.members), cluster.label, cluster.iri))
