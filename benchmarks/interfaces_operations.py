"""The operations that interfaces.py times, and the check that they leave nothing out.

Each table of operations/*.toml is one operation, as each interface spells it:

    cli = "why $offer"
    python = "selection.why($offer)"          # the names are those of a Workspace
    api = 'POST /api/draft {"budget": "600"}'  # a body is JSON or a form
    page = "GET /selection"
    needs = "$draft"                           # what must exist, though no call names it

A $name is an attribute of `interfaces_samples.Samples`. The files run in order.
"""

import tempfile
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from string import Template

import click

from ontoshelf import Workspace
from ontoshelf.cli import load
from ontoshelf.service.app import create_app

INTERFACES = ("cli", "python", "api", "page")
TIMED_ELSEWHERE = {
    "build": "scale.py",
    "update": "crawl_speed.py and scale.py, for it is a crawl and then a build",
    "serve": "the line above the table",
}


@dataclass(frozen=True)
class Operation:
    name: str
    calls: dict[str, str]  # by interface
    needs: str


def operations():
    files = sorted(Path(__file__).with_name("operations").glob("*.toml"))
    return [
        Operation(name, {key: row[key] for key in INTERFACES if key in row}, row.get("needs", ""))
        for file in files
        for name, row in tomllib.loads(file.read_text("utf-8")).items()
    ]


def untimed(operations):
    """The commands and routes that no operation calls."""
    calls = [call for operation in operations for call in operation.calls.items()]
    lines = [line.removeprefix("-w $out ") + " " for key, line in calls if key == "cli"]
    commands = set(_commands(load())) - TIMED_ELSEWHERE.keys()
    missed = [name for name in commands if not any(line.startswith(f"{name} ") for line in lines)]
    return sorted(missed + _unrequested([line for key, line in calls if key in ("api", "page")]))


def _commands(group):
    for word, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from (f"{word} {rest}" for rest in _commands(command))
        else:
            yield word


def _unrequested(lines):
    with tempfile.TemporaryDirectory() as folder, Workspace.create(folder) as workspace:
        routes = create_app(workspace).url_map
    rules = routes.iter_rules()
    missed = {(m, rule.rule) for rule in rules for m in rule.methods - {"HEAD", "OPTIONS"}}
    for method, address, *_ in map(str.split, lines):
        path = Template(address).substitute(defaultdict(lambda: 1, iri_path="id/subject/1"))
        rule, _ = routes.bind("").match(path.partition("?")[0], method, return_rule=True)
        missed.discard((method, rule.rule))
    return [" ".join(route) for route in missed]
