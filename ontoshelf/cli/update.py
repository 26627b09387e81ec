import sqlite3
import time

import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.crawl import describe, duration
from ontoshelf.cli.output import Reply
from ontoshelf.errors import OntoshelfError
from ontoshelf.workspace import Workspace


@app.command()
@click.option(
    "--every", type=duration, metavar="TIME", help="Repeat until stopped, such as every 6h or 1d."
)
@in_workspace
def update(workspace: Workspace, every: float | None) -> Reply:
    """Crawl what is due in every topic, then build. Fit for cron."""
    while every:
        started = time.monotonic()
        try:
            lines = _update(workspace).parts
        except (OntoshelfError, OSError, sqlite3.OperationalError) as error:
            lines = (f"Error: {error}",)  # the next round may go better
        workspace.progress.finish()
        for line in lines:
            workspace.progress.note(f"{time.strftime('%Y-%m-%d %H:%M')} {line}")
        time.sleep(max(0, started + every - time.monotonic()))
    return _update(workspace)


def _update(workspace: Workspace) -> Reply:
    crawled = workspace.crawler.crawl_all()
    lines = [line for summary in crawled.crawls for line in describe(summary)]
    lines += [f"{topic}: {error}" for topic, error in crawled.errors.items()]
    try:
        build = workspace.build()
    except OntoshelfError:
        for line in lines:  # the crawl's work stands, so its summary is still wanted
            workspace.progress.note(line)
        raise
    return Reply(
        {"crawls": crawled.crawls, "errors": crawled.errors, "build": build},
        *lines,
        f"Published snapshot {build.snapshot}." if build.changed else "Nothing new to build.",
        failed=bool(crawled.errors),
    )
