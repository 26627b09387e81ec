"""duplicates: list and overrule."""

import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace

RULINGS = {"duplicate": True, "different": False, "undo": None}


@app.group()
def duplicates() -> None:
    """Check the offers for duplicates (查重), or overrule a verdict. Needs no build."""


@duplicates.command("list")
@in_workspace
def list_duplicates(workspace: Workspace) -> Reply:
    """List the offers that are duplicates or need review, each with the record it matches."""
    found = workspace.selection.duplicates()
    rows = [(row.id, row.title, row.verdict, row.reason) for row in found]
    table = Table(("Id", "Title", "Verdict", "Reason"), rows)
    return Reply({"rows": found}, table if rows else "No offer is a duplicate.")


@duplicates.command()
@click.argument("offer")
@click.argument("ruling", type=click.Choice(list(RULINGS)))
@in_workspace
def overrule(workspace: Workspace, offer: str, ruling: str) -> Reply:
    """Rule that an offer, named by id or ISBN, is a duplicate or is different.

    The ruling holds for every later list that offers the same book.
    """
    book = workspace.catalog.offer(offer)
    workspace.catalog.duplicates.overrule(book.id, RULINGS[ruling])
    return Reply({"id": book.id, "ruling": ruling}, f"{book.full_title}: {ruling}.")
