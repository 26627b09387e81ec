"""The [graph] table of ontoshelf.toml."""

from dataclasses import dataclass

from ontoshelf.settings import Section


@dataclass(frozen=True)
class GraphSettings(Section):
    TABLE = "graph"
