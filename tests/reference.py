"""Writes docs/reference.md from the commands and settings themselves: `make reference`."""

import dataclasses
import json

import click

from ontoshelf.cli import load
from ontoshelf.workspace import SECTIONS

OPENING = """# Commands and settings

`make reference` writes this page from the program itself.

    ontoshelf [-w WORKSPACE] COMMAND … [--json]

The workspace is the current folder unless `-w` names another. With `--json`, standard output is
one JSON document. Progress and messages go to standard error. Exit 0 is success, 1 a failure with
a message that names the cause, and 2 a wrong call.
"""


def commands(group, parent=None, name="ontoshelf"):
    context = click.Context(group, parent, name, show_default=True)
    if not isinstance(group, click.Group):
        yield context
        return
    for word in sorted(group.commands):
        yield from commands(group.commands[word], context, word)


def command_lines(context):
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)[1:]])
    yield from (
        f"### `{usage.removeprefix('ontoshelf ')}`",
        "",
        command.help.replace("\n    ", "\n").strip(),
        "",
    )
    options = [
        option.get_help_record(context)
        for option in command.params
        if isinstance(option, click.Option) and option.name != "as_json"
    ]
    if rows := [(f"`{flags}`", meaning) for flags, meaning in filter(None, options)]:
        yield from table(("Option", "Meaning"), rows)


def setting_lines(section):
    rows = [
        (
            f"`{field.name}`",
            f"`{json.dumps(field.default, ensure_ascii=False)}`",
            field.metadata["meaning"],
        )
        for field in dataclasses.fields(section)
    ]
    yield from (f"### `[{section.TABLE}]`", "", *table(("Setting", "Default", "Meaning"), rows))


def table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        yield "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"
    yield ""


def page():
    lines = [OPENING, "## Commands", ""]
    lines += [line for context in commands(load()) for line in command_lines(context)]
    lines += ["## Settings", "", "These are in the workspace's `ontoshelf.toml`.", ""]
    lines += [line for section in SECTIONS for line in setting_lines(section)]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
