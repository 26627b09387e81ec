"""The snapshots of a workspace: derived, immutable, and switched by one rename."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ontoshelf.errors import NotReadyError

T = TypeVar("T")


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / "current"
        self._opened: dict[str, tuple[Path, Any]] = {}
        self._lock = threading.Lock()

    def latest(self) -> Path | None:
        try:
            path = self.folder / self._pointer.read_text("ascii")
        except FileNotFoundError:
            return None
        return path if path.is_dir() else None

    def part(self, name: str) -> Path:
        """The folder of one stage's output in the latest snapshot."""
        if (latest := self.latest()) is None:
            raise NotReadyError("Nothing has been built yet. Run `ontoshelf build`.")
        return latest / name

    def ontology_folder(self) -> Path:
        return self.part("ontology")

    def open(self, name: str, opener: Callable[[Path], T]) -> T:
        """A part of the latest snapshot, opened once and again after each switch."""
        path = self.part(name)
        with self._lock:
            if name not in self._opened or self._opened[name][0] != path:
                self._opened[name] = (path, opener(path))
            opened: T = self._opened[name][1]
            return opened

    def close(self) -> None:
        self._opened.clear()
