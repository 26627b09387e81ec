import pytest

from ontoshelf.errors import BuildError, InputError
from ontoshelf.files import locked, replacing


def test_a_failed_save_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "order.csv").write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as draft:
        draft.write_text("half")
        raise RuntimeError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("order.csv", "old")]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no folder .*gone"), replacing(tmp_path / "gone" / "a"):
        pass


def test_a_lock_has_one_holder_at_a_time(tmp_path):
    path, busy = tmp_path / "lock", BuildError("busy")
    with locked(path, busy), pytest.raises(BuildError), locked(path, busy):
        pass
    with locked(path, busy):
        assert path.exists()
