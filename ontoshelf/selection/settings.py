"""The [selection] table of ontoshelf.toml."""

from dataclasses import dataclass

from ontoshelf.settings import Section


@dataclass(frozen=True)
class SelectionSettings(Section):
    TABLE = "selection"
