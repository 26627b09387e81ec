"""The [topics] table of ontoshelf.toml."""

from dataclasses import dataclass

from ontoshelf.settings import Section


@dataclass(frozen=True)
class TopicSettings(Section):
    TABLE = "topics"
