"""What a workspace holds, in a form that two of them can be compared by."""

import dataclasses
import hashlib
import json
import shutil

from ontoshelf import Workspace
from ontoshelf.pipeline.snapshots import KEPT
from ontoshelf.text import sheets

ORDER, BACKUP = "order.xlsx", "backup"
EXPECTED = {"ontoshelf.toml", "crawl.lock", "crawls", "snapshots", "jobs", ORDER, BACKUP}
EXPECTED |= {"ontoshelf.db", "ontoshelf.db-wal", "ontoshelf.db-shm"}


def read(folder):
    """Each part changes at one stroke, but for the pages, which come one by one."""
    with Workspace(folder) as workspace:
        require_sound(workspace)
        return {
            "books": _books(workspace),
            "pages": _pages(workspace),
            "snapshot": _files(workspace.snapshots.latest()),
            "order file": _order_file(folder / ORDER),
            "backup": _backup(folder / BACKUP),
        }


def require_sound(workspace):
    assert workspace.snapshots.damage() == []
    assert workspace.db.value("PRAGMA integrity_check") == "ok"
    assert workspace.db.execute("PRAGMA foreign_key_check").fetchall() == []


def require_tidy(folder, temporary):
    snapshots = {path.name for path in (folder / "snapshots").iterdir()}
    numbered = set(filter(str.isdecimal, snapshots))
    litter = {path.name for path in folder.iterdir()} - EXPECTED
    litter |= snapshots - numbered - {"current", "build.lock"}
    litter |= {path.name for path in temporary.iterdir() if not _is_probe(path)}
    assert not litter, f"left behind: {litter}"
    assert len(numbered) <= KEPT, f"old snapshots stay: {numbered}"


def _is_probe(path):
    """Python tries a temporary folder with a file of four bytes, and a kill can land there."""
    return len(path.name) == 8 and path.is_file() and path.read_bytes() in (b"", b"blat")


def duplicate(folder, copy):
    shutil.rmtree(copy, ignore_errors=True)
    with Workspace(folder) as workspace:
        workspace.backup(copy)
    shutil.copytree(folder / "snapshots", copy / "snapshots")
    if (folder / ORDER).exists():
        shutil.copy(folder / ORDER, copy)
    return copy


def _books(workspace):
    catalog = workspace.catalog
    held = [list(catalog.books(kind)) for kind in ("holdings", "offers")]
    # An order's lines get random ids.
    ordered = [dataclasses.replace(book, source_id="") for book in catalog.books("orders")]
    batches = [(batch.kind, batch.name, batch.books) for batch in catalog.batches.all()]
    return held, ordered, batches, _order_book(workspace.orders)


def _pages(workspace):
    return set(map(tuple, workspace.db.execute("SELECT url, title, text FROM live_pages")))


def _files(snapshot):
    """The index and the ontology, byte for byte. The store's files differ by chance."""
    files = (path for part in ("index", "ontology") for path in (snapshot / part).rglob("*.*"))
    return {str(path.relative_to(snapshot)): _digest(path) for path in files}


def _digest(path):
    content = path.read_bytes()
    if path.name == "ontology.json":  # it lists first the subjects that any build has issued
        saved = json.loads(content)
        content = repr(saved | {"subjects": sorted(saved["subjects"])}).encode()
    return hashlib.sha256(content).hexdigest()


def _order_book(orders):
    """One part with the books, for an order is placed and its draft closed at one stroke."""

    def untimed(events):
        return sorted((event.by, event.what) for event in events)

    drafts = [
        (orders.drafts.get(each.id), untimed(orders.drafts.history(each.id)))
        for each in orders.drafts.all(closed=True)
    ]
    placed = [
        (
            dataclasses.replace(each, created=""),
            [(line.id, line.status) for line in orders.all_lines(each.id)],
            untimed(orders.history(each.id)),
        )
        for each in orders.all()
    ]
    return drafts, placed, orders.funds.all()


def _order_file(path):
    return [list(sheet.rows) for sheet in sheets(path)] if path.exists() else None


def _backup(folder):
    if not folder.exists():
        return None
    with Workspace(folder) as copy:
        require_sound(copy)
        return _books(copy), _pages(copy), (folder / "ontoshelf.toml").read_bytes()
