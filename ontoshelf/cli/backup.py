from pathlib import Path

import click

from ontoshelf.cli.app import PATH, app, in_workspace
from ontoshelf.cli.output import Reply
from ontoshelf.workspace import Workspace


@app.command()
@click.argument("folder", type=PATH)
@in_workspace
def backup(workspace: Workspace, folder: Path) -> Reply:
    """Copy the record, settings and profiles to a new FOLDER, even while they are in use."""
    copy = workspace.backup(folder)
    return Reply({"backup": copy}, f"Saved {copy}. To restore, name it with -w and run `build`.")
