import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.workspace import Workspace


@app.command()
@click.option("--full", is_flag=True, help="Run every stage, even those whose input is unchanged.")
@in_workspace
def build(workspace: Workspace, full: bool) -> Reply:
    """Learn, classify, validate and publish a snapshot."""
    report = workspace.build(full=full)
    if not report.changed:
        return Reply(report, f"Nothing has changed since snapshot {report.snapshot}.")
    rows = [
        (stage.name, "reused" if stage.reused else f"{stage.seconds:.1f} s", _counts(stage.report))
        for stage in report.stages
    ]
    return Reply(
        report,
        Table(("Stage", "Time", "Made"), rows),
        f"Published snapshot {report.snapshot}. Next: `ontoshelf recommend SUBJECT`.",
    )


def _counts(report: dict[str, object]) -> str:
    return ", ".join(
        f"{count:,} {name.replace('_', ' ')}"
        for name, count in report.items()
        if type(count) is int and count
    )
