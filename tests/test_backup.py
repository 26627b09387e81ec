import threading

from ontoshelf import Workspace
from tests.soak import served


def test_a_workspace_backed_up_in_use_gives_the_same_answers(demo, demo_cli, tmp_path):
    demo.selection.orders.commit()
    books, stop, written = demo.catalog.ids("offers"), threading.Event(), []

    def keep_writing():
        while not stop.wait(0.02):
            verdict = {"query": f"无关{len(written)}", "verdict": "relevant"}
            written.append(service.request("POST", f"/api/books/{books[0]}/feedback", json=verdict))

    with served.serving(demo.folder) as service:
        demo.feedback.give("储能技术", books[1], "relevant")  # which is only in the log so far
        (writer := threading.Thread(target=keep_writing)).start()
        try:
            demo_cli.json("backup", tmp_path / "备份" / "周一")
        finally:
            stop.set()
            writer.join()
        assert written and all(answer.ok for answer in written)
        with Workspace(tmp_path / "备份" / "周一") as restored:
            assert restored.needs_build
            restored.build()
            assert served.answers_of(restored) == service.answers()
            kept = restored.feedback.all()
            assert len(kept) > 1 and kept == demo.feedback.all()[: len(kept)]
            drafts = (
                each.selection.draft(["储能技术", "湿地"], "500") for each in (restored, demo)
            )
            assert next(drafts).rows == next(drafts).rows


def test_a_backup_neither_waits_for_a_writer_nor_takes_its_unfinished_work(
    demo, demo_cli, tmp_path
):
    (demo.folder / "profiles").mkdir(exist_ok=True)
    (demo.folder / "profiles" / "法学院.toml").write_text("# mine")
    with demo.db.transaction():
        demo.feedback.give("湿地", demo.catalog.ids("offers")[0], "relevant")
        demo_cli.json("backup", tmp_path / "copy")
    with Workspace(tmp_path / "copy") as copy:
        assert copy.feedback.all() == [] and copy.catalog.count("offers") == 99
    assert (tmp_path / "copy" / "profiles" / "法学院.toml").read_text() == "# mine"


def test_a_backup_overwrites_nothing(cli):
    done = cli("backup", cli.folder)
    assert done.returncode == 1 and "exists already" in done.stderr


def test_other_users_can_read_neither_a_new_record_nor_its_backup(workspace, tmp_path):
    backup = workspace.backup(tmp_path / "backup")
    private = [*workspace.folder.glob("ontoshelf.*"), backup, *backup.iterdir()]
    assert len(private) >= 5 and not [path for path in private if path.stat().st_mode & 0o007]
