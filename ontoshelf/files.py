"""Saving and locking files, so that neither a crash nor another process finds half of one."""

import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ontoshelf.errors import InputError, OntoshelfError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` if the block succeeds."""
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it, or choose another.")
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """As `replacing`, for a folder that does not exist yet."""
    if path.exists():
        raise InputError(f"{path} exists already. Name a new folder.")
    draft = path.with_name(f".{uuid.uuid4().hex}")
    draft.mkdir(parents=True)
    try:
        yield draft
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def locked(path: Path, busy: OntoshelfError) -> Iterator[None]:
    """SQLite's file lock works on every system, and ends with the process that holds it."""
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise busy from None
        yield
