"""Saving a file so that a reader, or a crash, never finds half of it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoshelf.errors import InputError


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
