import sqlite3
from contextlib import closing

from ontoshelf import limits


def test_too_large_a_request_is_told_the_limit(empty):
    refused = empty.put("/api/profiles/a", json={"values": {"fund": "x" * limits.REQUEST}})
    assert refused.status_code == 413
    assert refused.json["detail"].startswith("The request is over the limit of 8 MB.")


def test_a_write_that_waits_too_long_may_be_tried_again_and_reads_go_on(empty, workspace):
    workspace.db.patience = 0
    with closing(sqlite3.connect(workspace.db.path)) as importing:
        importing.execute("BEGIN IMMEDIATE")
        refused = empty.delete("/api/requests")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert empty.read("/api/requests") == []


def test_damage_that_is_met_while_reading_rows_is_explained(empty, workspace, monkeypatch):
    (junk := workspace.folder / "junk.db").write_bytes(b"junk" * 1000)
    with closing(sqlite3.connect(junk, check_same_thread=False)) as damaged:
        monkeypatch.setattr(workspace.catalog.batches, "all", lambda: damaged.execute("VACUUM"))
        assert "Restore it from a backup" in empty.get("/api/batches").json["detail"]
