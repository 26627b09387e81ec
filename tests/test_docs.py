import re
import tomllib
from pathlib import Path

import click
import pytest

from ontoshelf.cli import load
from tests import reference

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_reference_is_current():
    written = (ROOT / "docs/reference.md").read_text("utf-8")
    assert written == reference.page(), "run `make reference`"


def test_every_option_has_help():
    options = [p for each in reference.commands(load()) for p in each.command.params]
    assert [p.name for p in options if isinstance(p, click.Option) and not p.help] == []


def test_every_dependency_has_its_licence_listed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    listed = re.findall(r"(?m)^\| `([\w-]+)`", (ROOT / "docs/licences.md").read_text("utf-8"))
    assert set(listed) == needed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_python_example_runs(tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    Path("offers.csv").write_text("书名,定价\n深度学习导论,59\n", "utf-8")
    exec(example, {})
    assert "深度学习导论" in capsys.readouterr().out
