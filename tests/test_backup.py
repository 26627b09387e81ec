from ontoshelf import Workspace


def answers(workspace):
    draft = workspace.selection.draft(["储能技术", "湿地"], "500")
    return workspace.recommender.recommend("图像分割"), draft.rows, workspace.graph.subjects()


def test_a_restored_workspace_gives_the_same_answers(demo, tmp_path):
    demo.feedback.give("图像分割", demo.catalog.ids("offers")[0], "relevant")
    with Workspace(demo.backup(tmp_path / "备份" / "周一")) as restored:
        assert restored.needs_build
        restored.build()
        assert answers(restored) == answers(demo)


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
