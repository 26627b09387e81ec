"""What a snapshot's folder says of its graphs: where they are, and which version of each."""

import dataclasses
import json
import uuid
from pathlib import Path
from typing import Self

from ontoshelf.kg.vocabulary import BOOKS, GRAPHS

FILE = "graphs.json"


@dataclasses.dataclass(frozen=True)
class Layout:
    """A version is never changed once written, so snapshots share those they have in common."""

    owner: str  # the workspace's name on a remote store; empty for the embedded one
    lineage: str  # shared by builds that could take one another's graphs over
    versions: dict[str, str]  # by the graph's documented name
    sizes: dict[str, int] = dataclasses.field(default_factory=dict)  # on a server, once written

    @classmethod
    def fresh(cls, owner: str, lineage: str) -> Self:
        return cls(owner, lineage, {graph: uuid.uuid4().hex for graph in GRAPHS})

    @classmethod
    def of(cls, folder: Path) -> Self | None:
        """None for an embedded store that was built before versions were kept."""
        path = folder / FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else None

    def with_new_books(self) -> Self:
        versions = self.versions | {BOOKS: uuid.uuid4().hex}
        return dataclasses.replace(self, versions=versions, sizes={})

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(dataclasses.asdict(self)), "ascii")
