import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace

HEADINGS = ("Topic", "Strategy", "Starts at", "Looks for", "Fetched", "Kept", "Waiting", "Due")


@app.command()
@click.option("--forget", metavar="NAME", help="Stop crawling this topic. Its pages stay.")
@in_workspace
def crawls(workspace: Workspace, forget: str | None) -> Reply:
    """List the crawl topics."""
    if forget is not None:
        workspace.crawler.forget(forget)
    states = workspace.crawler.topics()
    if not states:
        return Reply({"crawls": []}, "No crawl topics. Start one with `ontoshelf crawl`.")
    rows = (
        (
            state.plan.name,
            state.strategy,
            " ".join(filter(None, (*state.plan.seeds, state.plan.network))),
            "; ".join(filter(None, (*state.plan.keywords, state.plan.subject, *state.samples))),
            *(state.fetched, state.kept, state.waiting, state.due),
        )
        for state in states
    )
    return Reply({"crawls": states}, Table(HEADINGS, rows))
