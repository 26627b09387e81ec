import json
import subprocess
import sys

import pytest

from ontoshelf import Workspace


@pytest.fixture
def workspace(tmp_path):
    """An empty workspace, on a path with Chinese and a space in it."""
    with Workspace.create(tmp_path / "图书馆 workspace") as created:
        yield created


class Command:
    """Runs the real command line in a workspace."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words):
        command = [sys.executable, "-m", "ontoshelf", "-w", self.folder, *map(str, words)]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    def json(self, *words):
        done = self(*words, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def cli(workspace):
    return Command(workspace.folder)
