import tempfile

import pytest

from ontoshelf.errors import BuildError, LimitError
from ontoshelf.ontology.names import CLASS, SUBCLASS, TYPE
from ontoshelf.ontology.owl import hermit
from ontoshelf.ontology.owl.hermit import Hermit
from ontoshelf.ontology.owl.statements import definition

IMAGE, SCAN, CUTTING, BROAD, NARROW = IDS = [
    f"http://example.org/{name}" for name in ("图像", "影像", "分割", "图像分割", "影像分割")
]
AXIOMS = [
    *((id, TYPE, CLASS) for id in IDS),
    (SCAN, SUBCLASS, IMAGE),
    definition(BROAD, CUTTING, IMAGE),
    definition(NARROW, CUTTING, SCAN),
]


@pytest.fixture
def awkward_folder(tmp_path):
    (tmp_path / "临时 files").mkdir()
    return str(tmp_path / "临时 files")


def test_chinese_iris_an_ascii_locale_and_a_space_in_the_temporary_folder(
    monkeypatch, awkward_folder
):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("TMPDIR", awkward_folder)
    monkeypatch.setattr(tempfile, "tempdir", awkward_folder)
    assert Hermit(5)(AXIOMS).links == {(NARROW, BROAD), (BROAD, CUTTING)}


def test_a_run_that_loses_its_input_is_a_failure(monkeypatch, awkward_folder):
    monkeypatch.setattr(hermit, "plain_temporary_folder", lambda: awkward_folder)
    with pytest.raises(BuildError, match="reasoner"):
        Hermit(5)(AXIOMS)


def test_a_run_past_its_limit_is_stopped():
    with pytest.raises(LimitError, match="reasoner_minutes"):
        Hermit(0.0001)(AXIOMS)
