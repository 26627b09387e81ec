"""Chooses between the embedded store and a remote one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ontoshelf.kg import embedded
from ontoshelf.kg.layout import Layout
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.kg.store import Store, Writer

if TYPE_CHECKING:
    from ontoshelf.kg.remote.tenancy import Tenancy


def open_store(folder: Path, settings: GraphSettings) -> Store:
    """The store that a folder was built in, whatever the next build will use."""
    if (layout := Layout.of(folder)) and layout.owner:
        from ontoshelf.kg.remote.endpoint import Endpoint
        from ontoshelf.kg.remote.store import RemoteStore

        return RemoteStore(Endpoint(settings.endpoint, settings.query_seconds), layout, folder)
    return embedded.EmbeddedStore(folder)


class Storage:
    """Where one build writes its graphs. `previous` is the last snapshot's graph folder."""

    def __init__(self, workspace: Path, settings: GraphSettings, previous: Path | None) -> None:
        self.settings = settings
        self._tenancy: Tenancy | None = None
        before = Layout.of(previous) if previous else None
        self._owner = self._lineage = ""
        if settings.endpoint:
            from ontoshelf.kg.remote.tenancy import Tenancy

            self._tenancy = Tenancy(workspace, settings)
            self._owner, self._lineage = self._tenancy.owner, self._tenancy.lineage(before)
        self.previous = previous if before and before.lineage == self._lineage else None

    @property
    def key(self) -> tuple[str, float]:
        """All that the subjects' graph depends on, but for the ontology."""
        return self._lineage, self.settings.cluster_distance

    @contextmanager
    def writing(
        self, folder: Path, subjects: Path | None = None, books: Path | None = None
    ) -> Iterator[Writer]:
        """A new store, which starts with the subjects of one folder and the books of another."""
        inherited = Layout.of(subjects) if subjects else None
        layout = (
            inherited.with_new_books() if inherited else Layout.fresh(self._owner, self._lineage)
        )
        folder.mkdir(parents=True, exist_ok=True)
        if self._tenancy:
            yield self._tenancy.writer(folder, layout, books)
            layout = self._tenancy.counted(layout)
        else:
            with embedded.writing(folder, layout, subjects, books) as writer:
                yield writer
        layout.save(folder)

    def keep_only(self, folders: Iterable[Path]) -> None:
        """Drops the remote graphs that none of these folders names."""
        if self._tenancy:
            self._tenancy.keep_only(filter(None, map(Layout.of, folders)))
