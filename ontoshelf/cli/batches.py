"""batches: list and remove."""

import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace


@app.group()
def batches() -> None:
    """List imports of books, or undo one."""


@batches.command("list")
@in_workspace
def list_batches(workspace: Workspace) -> Reply:
    """List each imported file and committed order."""
    found = workspace.catalog.batches.all()
    rows = [(b.id, b.kind, b.name, b.created, b.books, ", ".join(b.vendors)) for b in found]
    table = Table(("Batch", "Kind", "Name", "Created", "Books", "Vendors"), rows)
    return Reply({"batches": found}, table if rows else "No books have been imported.")


@batches.command()
@click.argument("batch", type=click.IntRange(1, 10**12))
@in_workspace
def remove(workspace: Workspace, batch: int) -> Reply:
    """Undo a batch. A book that another batch lists stays, as that batch lists it."""
    count = workspace.catalog.batches.remove(batch)
    return Reply({"removed": count}, f"Removed batch {batch}, and {count:,} books with it.")
