"""profiles: list, new and show."""

import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace


@app.group()
def profiles() -> None:
    """What each department or fund buys, and what it excludes."""


@profiles.command("list")
@in_workspace
def list_profiles(workspace: Workspace) -> Reply:
    """List the profiles, and check each."""
    kept = workspace.selection.profiles
    found = [kept.get(name) for name in kept.names()]
    rows = [(p.name, p.budget, ", ".join([*p.subjects, *map(str, p.classes)])) for p in found]
    return Reply({"profiles": found}, Table(("Profile", "Budget", "Wants"), rows))


@profiles.command()
@click.argument("name")
@in_workspace
def new(workspace: Workspace, name: str) -> Reply:
    """Copy the starting profile to a file to edit. Name it `default` to make it the usual one."""
    path = workspace.selection.profiles.create(name)
    return Reply({"file": path}, f"Edit {path}, then run `ontoshelf select --profile {name}`.")


@profiles.command()
@click.argument("name", default="default")
@in_workspace
def show(workspace: Workspace, name: str) -> Reply:
    """Print a profile."""
    kept = workspace.selection.profiles
    return Reply(kept.get(name), kept.text(name))
