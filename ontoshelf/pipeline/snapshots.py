"""The snapshots of a workspace: derived, immutable, and switched by one rename."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ontoshelf.errors import BuildError, NotReadyError
from ontoshelf.files import locked, replacing

T = TypeVar("T")
SOURCES = ("pages", "holdings", "offers", "ontology", "topics")  # what a build reads
KEPT = 3  # readers may still be on the one before, and `diff` looks back


class Snapshots:
    """Numbered folders, and a file that names the one being served."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / "current"
        self._opened: dict[str, tuple[Path, Any]] = {}
        self._lock = threading.RLock()

    def latest(self) -> Path | None:
        try:
            path = self.folder / self._pointer.read_text("ascii")
        except FileNotFoundError:
            return None
        return path if path.is_dir() else None

    def revision(self) -> str | None:
        """The revision of `SOURCES` that the latest snapshot was built from."""
        latest = self.latest()
        return (latest / "revision").read_text("ascii") if latest else None

    def history(self) -> list[Path]:
        """The snapshots that are kept, oldest first."""
        return sorted(self.folder.glob("[0-9]" * 6))

    def part(self, name: str) -> Path:
        """The folder of one stage's output in the latest snapshot."""
        if (latest := self.latest()) is None:
            raise NotReadyError("Nothing has been built yet. Run `ontoshelf build`.")
        return latest / name

    def ontology_folder(self) -> Path:
        return self.part("ontology")

    def open(self, name: str, opener: Callable[[Path], T]) -> T:
        """A part of the latest snapshot, opened once and again after each switch."""
        with self._lock:
            path = self.part(name)
            if name not in self._opened or self._opened[name][0] != path:
                self._opened[name] = (path, opener(path))
            opened: T = self._opened[name][1]
            return opened

    def close(self) -> None:
        self._opened.clear()

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """An empty folder for the one build that may run. What is not published is removed."""
        draft = self.folder / "draft"
        self.folder.mkdir(exist_ok=True)
        busy = BuildError("Another build is running here. Wait for it to end.")
        with locked(self.folder / "build.lock", busy):
            shutil.rmtree(draft, ignore_errors=True)  # left by a build that was killed
            draft.mkdir()
            try:
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def publish(self, draft: Path, revision: str) -> Path:
        (draft / "revision").write_text(revision, "ascii")
        earlier = self.history()
        number = int(earlier[-1].name) + 1 if earlier else 1
        snapshot = draft.rename(self.folder / f"{number:06}")
        with replacing(self._pointer) as pointer:
            pointer.write_text(snapshot.name, "ascii")
        for old in self.history()[:-KEPT]:
            shutil.rmtree(old, ignore_errors=True)  # Windows keeps open files: next time, then
        return snapshot
