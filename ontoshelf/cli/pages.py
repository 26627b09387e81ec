from pathlib import Path

import click

from ontoshelf.cli.app import PATH, app, import_group, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace


@import_group.command("pages")
@click.argument("path", type=PATH)
@in_workspace
def import_pages(workspace: Workspace, path: Path) -> Reply:
    """Read pages to learn from.

    PATH is JSON Lines (url, text, and optionally title and date), a WARC archive, an HTML, PDF or
    text file, or a folder of these. Any of them may be gzipped.
    """
    report = workspace.pages.import_path(path)
    return Reply(
        report,
        f"Read {report.read}: {report.added} added, {report.updated} updated,"
        f" {report.unchanged} unchanged, {report.duplicates} near-duplicates,"
        f" {report.rejected} rejected.",
        *(f"  {problem}" for problem in report.problems),
    )


@app.command()
@click.argument("words", nargs=-1)
@click.option("--topic", metavar="NAME", help="Only this crawl topic's pages, the closest first.")
@click.option("--limit", type=click.IntRange(1, 10**6), default=20, help="The most pages to list.")
@in_workspace
def pages(workspace: Workspace, words: tuple[str, ...], topic: str | None, limit: int) -> Reply:
    """List the kept pages that hold all of WORDS, the newest first."""
    found = workspace.pages.search(" ".join(words), topic=topic, limit=limit)
    if not found:
        return Reply({"pages": []}, "No pages found. `crawl` and `import pages` add some.")
    rows = (
        (
            page.title or page.opening[:40],
            page.date,
            ", ".join(f"{name} {degree:.2f}" for name, degree in page.memberships.items()),
            page.url,
        )
        for page in found
    )
    return Reply({"pages": found}, Table(("Title", "Date", "Membership", "Address"), rows))
