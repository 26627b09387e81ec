import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace

BOOK = click.IntRange(1, 2**53)


@app.group()
def feedback() -> None:
    """Tell the ranking which books were right for a query."""


@feedback.command()
@click.argument("query")
@click.argument("book", type=BOOK)
@click.argument("verdict", type=click.Choice(["relevant", "irrelevant", "ordered"]))
@in_workspace
def give(workspace: Workspace, query: str, book: int, verdict: str) -> Reply:
    """Judge BOOK, an id from a recommendation. It moves that book, and those like it, at once."""
    given = workspace.feedback.give(query, book, verdict)
    return Reply(given, f"{given.title} is marked {given.verdict} for {given.query}.")


@feedback.command()
@click.argument("query")
@click.argument("book", type=BOOK)
@in_workspace
def withdraw(workspace: Workspace, query: str, book: int) -> Reply:
    """Take a verdict back."""
    workspace.feedback.withdraw(query, book)
    return Reply({"withdrawn": book}, "Withdrawn.")


@feedback.command("list")
@in_workspace
def list_all(workspace: Workspace) -> Reply:
    """List every verdict."""
    found = workspace.feedback.all()
    rows = [(each.given_at[:10], each.query, each.verdict, each.book, each.title) for each in found]
    table = Table(("Date", "Query", "Verdict", "Id", "Title"), rows)
    return Reply({"feedback": found}, table if rows else "No feedback has been given.")
