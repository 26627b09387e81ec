"""A workspace that stays on one snapshot, whatever is built later."""

import gc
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
        self._is_warm = False

    def warm_search(self) -> None:
        """Does what a first recommendation would wait for. It fails until it has once succeeded."""
        if self.snapshots.latest() and not self._is_warm:
            self.recommender.warm()
            self._is_warm = True

    def warm_all(self) -> None:
        """The subjects' pages too, or every client of a busy service would load them at once."""
        self.warm_search()
        if self.snapshots.latest():
            _loaded = self.graph.matcher, self.ontology.tree(depth=0)

    def release(self) -> None:
        """Frees the snapshot's files, processes and memory now, not at some later collection."""
        vars(self).clear()
        gc.collect()


class _Only(Snapshots):
    def __init__(self, folder: Path, snapshot: Path | None) -> None:
        super().__init__(folder)
        self._snapshot = snapshot

    def latest(self) -> Path | None:
        return self._snapshot
