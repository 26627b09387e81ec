"""The snapshots of a workspace: derived, immutable, checked for damage, and named by one file.

Windows renames no folder that holds an open file. So a snapshot is built under its final name,
and removed where it stands.
"""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from ontoshelf.errors import BuildError, NotReadyError, OntoshelfError, Remedy
from ontoshelf.messages import Message
from ontoshelf.storage import Inventory, disk, inventory, locks, remove_abandoned, replacing

T = TypeVar("T")
SOURCES = ("pages", "holdings", "offers", "ontology", "topics")  # what a build reads
KEPT = 3  # `diff` looks back, and a service stays on the one before while it opens the next
FORMAT = 4  # a snapshot of any other format has to be built again
FORMAT_FILE = "layout"  # the name under which every release looks for it
POINTER = "current"
REVISION = "revision"
READERS = "readers.lock"
CHECK_INTERVAL = 2.0  # seconds for which a reader relies on the last look for damage
PUBLISH_TIMEOUT = 60.0  # seconds that the pointer may be in use, before a whole build is given up


class Snapshot:
    """A published folder, and what is known of its damage."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.identity = _identity(path)
        self.inventory = Inventory.load(path)
        self._damage: list[str] = []
        self._checked = 0.0
        self.check()

    def check(self, thoroughly: str = "") -> list[str]:
        """Looks for damaged files now. Those of the part named are read in full."""
        self._checked = time.monotonic()  # first, so that other threads do not look as well
        if self.inventory and thoroughly:
            self.inventory.damaged(thoroughly, thorough=True)
        self._damage = self.inventory.damaged() if self.inventory else [inventory.FILE]
        return self._damage

    def damage(self, part: str = "") -> list[str]:
        """The damaged files of a part, or of all, as of at most `CHECK_INTERVAL` ago."""
        if time.monotonic() - self._checked > CHECK_INTERVAL:
            self.check()
        if not (part and self.inventory):
            return self._damage
        return [name for name in self._damage if inventory.is_within(name, part)]

    def whole(self, part: str) -> Path | None:
        """The file or folder of that name, if it was written and is undamaged."""
        return path if (path := self.path / part).exists() and not self.damage(part) else None

    def require(self, part: str) -> Path:
        if damage := self.damage(part):
            raise NotReadyError(
                Message(
                    "The last build is damaged, in {file}. No data is lost. Build again.",
                    file=f"{self.path.name}/{damage[0]}",
                ),
                Remedy.BUILD,
            )
        return self.path / part


class Snapshots:
    """Numbered folders, and a file that names the one being served."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pointer = folder / POINTER
        self._served: Snapshot | None = None
        self._opened: dict[str, tuple[Snapshot, Any]] = {}
        self._lock = threading.RLock()

    def latest(self) -> Path | None:
        """The snapshot being served, if there is one of this program's format."""
        current = self._current()
        return current if current and _is_readable(current) else None

    def has_been_built(self) -> bool:
        """Whether there is a snapshot, even one of another version that cannot be read."""
        return self._current() is not None

    def revision(self) -> str | None:
        """The revision of `SOURCES` in the latest snapshot. None if there is no whole one."""
        served = self._checked_latest()
        if served and not served.damage():
            with suppress(FileNotFoundError):  # since the last look
                return (served.path / REVISION).read_text("ascii", "replace")
        return None

    def damage(self) -> list[str]:
        """The latest snapshot's files that are now missing or altered, by their paths in it."""
        served = self._checked_latest()
        return served.check() if served else []

    def previous(self) -> Snapshot | None:
        """The latest snapshot, checked afresh, for a build to reuse what is `whole` in it."""
        latest = self.latest()
        return Snapshot(latest) if latest else None

    def kept(self, part: str) -> list[Path]:
        """The part's folder in each snapshot that is kept and has it whole, oldest first."""
        snapshots = map(Snapshot, filter(_is_readable, self._published()))
        return [each.path / part for each in snapshots if not each.damage(part)]

    def history(self) -> list[Path]:
        """The snapshots whose ontologies can be compared, from the oldest to the latest."""
        if served := self._checked_latest():
            served.require("ontology")
        return [path.parent for path in self.kept("ontology")]

    def part(self, name: str) -> Path:
        """The folder of one stage's output in the latest snapshot. It fails if that is damaged."""
        return self._required().require(name)

    def ontology_folder(self) -> Path:
        return self.part("ontology")

    def open(self, name: str, opener: Callable[[Path], T]) -> T:
        """A part of the latest snapshot, opened once and again after each switch.

        No build removes a snapshot while anything opened from it is still in use.
        """
        with self._lock:
            served = self._required()
            path = served.require(name)
            if name not in self._opened or self._opened[name][0] is not served:
                try:
                    self._opened[name] = (served, opener(path))
                except OntoshelfError:
                    raise
                except Exception:
                    served.check(thoroughly=name)
                    served.require(name)
                    raise
                locks.share(served.path / READERS, self._opened[name][1])
            opened: T = self._opened[name][1]
            return opened

    def close(self) -> None:
        self._opened.clear()

    @contextmanager
    def building(self) -> Iterator[Path]:
        """An empty folder for the one build that may run. What is not published is removed."""
        busy = BuildError(Message("Another build is running here. Wait for it to end."))
        with disk.writing(self.folder):
            self.folder.mkdir(exist_ok=True)
            with locks.locked(self.folder / "build.lock", busy):
                if (current := self._current()) and current != self._named():
                    self._point_to(current)
                self._tidy()  # after a build that was killed
                taken = filter(None, [*self._numbered(), self._named()])
                number = max((int(path.name) for path in taken), default=0) + 1
                (draft := self.folder / f"{number:06}").mkdir()
                try:
                    yield draft
                finally:
                    self._tidy()

    def publish(self, draft: Path, revision: str) -> Path:
        """Makes the folder from `building` the latest snapshot, and returns it."""
        (draft / REVISION).write_text(revision, "ascii")
        (draft / FORMAT_FILE).write_text(str(FORMAT), "ascii")
        latest = self.latest()
        Inventory.take(draft, Inventory.load(latest) if latest else None).save()
        (draft / READERS).touch()  # a reader may have no right to make it
        disk.flush(draft)
        self._point_to(draft)
        self._tidy()
        return draft

    def _checked_latest(self) -> Snapshot | None:
        if not (latest := self.latest()):
            return None
        if not (served := self._served) or served.identity != _identity(latest):
            served = self._served = Snapshot(latest)
        return served

    def _required(self) -> Snapshot:
        if served := self._checked_latest():
            return served
        if (current := self._current()) and not _is_readable(current):
            raise NotReadyError(
                Message("The last build was made by another version of ontoshelf. Build again."),
                Remedy.BUILD,
            )
        raise NotReadyError(Message("Nothing has been built yet. Build first."), Remedy.BUILD)

    def _point_to(self, snapshot: Path) -> None:
        with replacing(self._pointer, PUBLISH_TIMEOUT) as pointer:
            pointer.write_text(snapshot.name, "ascii")

    def _named(self) -> Path | None:
        try:
            name = disk.retrying(lambda: self._pointer.read_text("ascii", "replace")).strip()
        except FileNotFoundError:
            return None
        return self.folder / name if name.isdecimal() and len(name) == 6 else None

    def _current(self) -> Path | None:
        """The folder that the pointer names or, if the pointer is damaged, the last finished."""
        if named := self._named():
            return named if named.is_dir() else None
        return next(filter(Inventory.load, reversed(self._numbered())), None)

    def _numbered(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 6))

    def _published(self) -> list[Path]:
        """The finished folders up to the current one. A killed build may have left a later one."""
        current = self._current()
        folders = (path for path in self._numbered() if current is None or path <= current)
        return [path for path in folders if path == current or (path / inventory.FILE).exists()]

    def _tidy(self) -> None:
        """Removes what was never published, and old snapshots that no one is reading."""
        remove_abandoned(self.folder)
        kept = self._published()[-KEPT:]
        for path in (*self._numbered(), self.folder / "draft"):  # where 0.2.0 built
            if path not in kept and not locks.is_held(path / READERS):
                with suppress(OSError):
                    (path / inventory.FILE).unlink(missing_ok=True)  # no longer a snapshot
                    # Windows keeps a file that is open, even by another link: next time, then.
                    shutil.rmtree(path, ignore_errors=True)


def _identity(snapshot: Path) -> tuple[Path, int]:
    """The path is not enough, as the numbers start again if the snapshots are deleted."""
    try:
        return snapshot, (snapshot / inventory.FILE).stat().st_mtime_ns
    except FileNotFoundError:
        return snapshot, 0


def _is_readable(snapshot: Path) -> bool:
    """Whether it has this program's format. Only that can be checked, if the mark is damaged."""
    with suppress(FileNotFoundError, ValueError):
        return int((snapshot / FORMAT_FILE).read_bytes()) == FORMAT
    return (snapshot / inventory.FILE).exists()
