"""The [graph] table of ontoshelf.toml."""

from dataclasses import dataclass, fields

from ontoshelf.errors import InputError
from ontoshelf.settings import Section, setting


@dataclass(frozen=True)
class GraphSettings(Section):
    TABLE = "graph"

    query_seconds: float = setting(20.0, "A SPARQL query is stopped after this many seconds.")
    query_megabytes: int = setting(1024, "A SPARQL query is stopped if it needs more memory.")
    query_rows: int = setting(100_000, "A SPARQL query fails if it has more rows or triples.")
    query_workers: int = setting(6, "How many SPARQL queries may run at once.")
    cluster_distance: float = setting(
        0.9, "Groups of subjects this close, from 0 to 1, are merged. More gives larger clusters."
    )

    def __post_init__(self) -> None:
        for field in fields(self):
            if not getattr(self, field.name) > 0:
                raise InputError(f"{field.name} must be above 0.")
        if self.cluster_distance >= 1:
            raise InputError("cluster_distance must be below 1.")
