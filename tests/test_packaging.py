"""The demo runs where nothing of the checkout can be found."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging
ROOT = Path(__file__).parent.parent


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    [built] = folder.glob("*.whl")
    return built


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_from_a_new_environment(source, tmp_path):
    scripts = tmp_path / "new env" / ("Scripts" if os.name == "nt" else "bin")
    venv.create(scripts.parent, with_pip=True)
    install = [scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, source(tmp_path / "dist")], check=True)

    without_java = {**os.environ, "PATH": str(scripts), "JAVA_HOME": "", "PYTHONPATH": ""}
    demo = [scripts / "ontoshelf", "demo", "--json"]
    done = subprocess.run(demo, cwd=tmp_path, env=without_java, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    outcome = json.loads(done.stdout)
    assert outcome["crawl"]["kept"] >= 40
    assert all(found["results"] for found in outcome["recommendations"])
    assert any(row["verdict"] == "selected" for row in outcome["order"]["rows"])
