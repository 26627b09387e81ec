"""import requests, and requests: list and clear."""

from pathlib import Path

from ontoshelf.cli.app import app, import_group, in_workspace
from ontoshelf.cli.books import files_argument, import_reply, map_option
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace


@import_group.command("requests")
@files_argument
@map_option
@in_workspace
def import_requests(
    workspace: Workspace, files: tuple[Path, ...], columns: dict[str, str]
) -> Reply:
    """Read readers' requests (荐购), which `select` puts first. Readers' names are not kept."""
    return import_reply(workspace.selection.requests.import_files(files, columns))


@app.group()
def requests() -> None:
    """List or clear readers' requests."""


@requests.command("list")
@in_workspace
def list_requests(workspace: Workspace) -> Reply:
    """List the books asked for, and whether each is held, on order or on offer."""
    found = workspace.selection.requests.standings()
    rows = [(each.title, each.author, each.isbn, each.count, each.status) for each in found]
    table = Table(("Title", "Author", "ISBN", "Requests", "Status"), rows)
    return Reply({"requests": found}, table if rows else "There are no requests.")


@requests.command()
@in_workspace
def clear(workspace: Workspace) -> Reply:
    """Forget every request."""
    count = workspace.selection.requests.clear()
    return Reply({"removed": count}, f"Removed {count:,} requests.")
