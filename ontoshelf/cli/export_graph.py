from pathlib import Path

import click

from ontoshelf.cli.app import PATH, export_group, in_workspace
from ontoshelf.cli.output import Reply
from ontoshelf.workspace import Workspace


@export_group.command("graph")
@click.argument("file", type=PATH)
@in_workspace
def export_graph(workspace: Workspace, file: Path) -> Reply:
    """Write the whole graph as N-Quads, to NAME.nq or NAME.nq.gz."""
    workspace.progress.start("Writing the graph")
    workspace.graph.export(file)
    return Reply({"file": file}, f"Wrote {file}.")
