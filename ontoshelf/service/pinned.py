"""A workspace that stays on one snapshot, whatever is built later."""

from pathlib import Path

from ontoshelf.pipeline.snapshots import Snapshots
from ontoshelf.workspace import Workspace


class Pinned(Workspace):
    def __init__(self, live: Workspace) -> None:
        self.folder, self.progress = live.folder, live.progress
        self.settings, self.db = live.settings, live.db
        # What these remember is about the record, and outlasts a snapshot.
        self.accounts, self.catalog, self.topics = live.accounts, live.catalog, live.topics
        self.snapshots = _Only(live.snapshots.folder, live.snapshots.latest())

    def release(self) -> None:
        """Frees the snapshot now. Its parts refer back here, so it would wait for a collection."""
        self.snapshots.close()
        vars(self).clear()


class _Only(Snapshots):
    def __init__(self, folder: Path, snapshot: Path | None) -> None:
        super().__init__(folder)
        self._snapshot = snapshot

    def latest(self) -> Path | None:
        return self._snapshot
