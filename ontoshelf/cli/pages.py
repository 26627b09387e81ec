from pathlib import Path

import click

from ontoshelf.cli.app import PATH, import_group, in_workspace
from ontoshelf.cli.output import Reply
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
