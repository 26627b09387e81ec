import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply, Table
from ontoshelf.cli.review import by_option
from ontoshelf.workspace import Workspace

_LEARNED = "Terms are learned from pages and holdings by `ontoshelf build`."
_RISING = "A term is rising when the newest third of the dated pages use it clearly more."
TOPIC = click.argument("topic", type=int)


@app.command()
@click.option("--pages", is_flag=True, help="Also list each page's main topic.")
@click.option("--all", "hidden", is_flag=True, help="Include hidden topics.")
@click.option("--trace", is_flag=True, help="Also show how the number of topics was chosen.")
@in_workspace
def topics(workspace: Workspace, pages: bool, hidden: bool, trace: bool) -> Reply:
    """List the topics of the pages, or of the holdings if there are no pages.

    To rename or hide one, see `ontoshelf topic`.
    """
    found = workspace.topics.all(hidden=hidden)
    data: dict[str, object] = {"topics": found}
    rows = [
        (t.id, t.label + " (hidden)" * t.hidden, t.pages, _signed(t.trend), ", ".join(t.words[:10]))
        for t in found
    ]
    tables = [Table(("Id", "Topic", "Pages", "Trend", "Words"), rows)]
    if pages:
        main = workspace.topics.main_topics(hidden=hidden)
        data["pages"] = [{"url": url, "topic": topic} for url, topic in main.items()]
        tables.append(Table(("Page", "Topic"), main.items()))
    if trace:
        data["trace"] = steps = workspace.topics.trace()
        tried = [
            (s.topics, f"{s.cosine:.3f}", s.isolated, f"{s.cost:.3f}", "chosen" * s.chosen)
            for s in steps
        ]
        tables.append(Table(("Topics", "Mean cosine", "Isolated", "Cost", ""), tried))
    if not found:
        return Reply(data, "There are no topics. Import pages or holdings, then `ontoshelf build`.")
    return Reply(data, *tables)


@app.group("topic")
def topic_group() -> None:
    """Rename or hide a topic. Changes outlast builds, and can be undone."""


@topic_group.command()
@TOPIC
@click.argument("label")
@by_option
@in_workspace
def rename(workspace: Workspace, topic: int, label: str, by: str | None) -> Reply:
    """Give the topic with the id TOPIC another label."""
    edit = workspace.topics.rename(topic, label, by=by)
    return Reply(edit, f"Topic {topic} is now {edit.label} (edit {edit.id}).")


@topic_group.command()
@TOPIC
@by_option
@in_workspace
def hide(workspace: Workspace, topic: int, by: str | None) -> Reply:
    """Leave a topic out of listings, the graph and the crawl's steering."""
    edit = workspace.topics.hide(topic, by=by)
    return Reply(edit, f"Topic {topic} is hidden (edit {edit.id}).")


@topic_group.command()
@TOPIC
@by_option
@in_workspace
def show(workspace: Workspace, topic: int, by: str | None) -> Reply:
    """Bring back a hidden topic."""
    edit = workspace.topics.show(topic, by=by)
    return Reply(edit, f"Topic {topic} is shown again (edit {edit.id}).")


@topic_group.command()
@click.argument("edit", type=int, required=False)
@by_option
@in_workspace
def undo(workspace: Workspace, edit: int | None, by: str | None) -> Reply:
    """Take back the edit numbered EDIT, or else the last one."""
    undone = workspace.topics.undo(edit, by=by)
    return Reply(undone, f"Undid edit {undone.id}: {undone.action} topic {undone.topic}.")


@topic_group.command()
@in_workspace
def history(workspace: Workspace) -> Reply:
    """List who changed which topic, and when."""
    edits = workspace.topics.history()
    rows = [(e.id, e.action, e.topic, e.label, e.made_by, e.made_at, e.undone_by) for e in edits]
    table = Table(("Edit", "Action", "Topic", "Label", "By", "When", "Undone by"), rows)
    return Reply({"edits": edits}, table if edits else "No topic has been edited.")


@app.command()
@click.option("--rising", is_flag=True, help="Only those that the newest pages use more.")
@click.option("--topic", type=int, help="Only those of the topic with this id.")
@click.option("--find", default="", help="Only those whose name, or other name, holds this text.")
@click.option("--limit", type=click.IntRange(0), default=50, help="The most to list; 0 for all.")
@in_workspace
def terms(workspace: Workspace, rising: bool, topic: int | None, find: str, limit: int) -> Reply:
    """List the terms learned from pages and holdings, surest first."""
    found = workspace.topics.find_terms(find, topic=topic, rising=rising)
    shown = found[: limit or None]
    data = {"terms": shown, "total": len(found)}
    if not found:
        return Reply(data, "No term fits. " + (_RISING if rising else _LEARNED))
    rows = [
        (t.label, f"{t.score:.2f}", t.frequency, t.topic, _signed(t.trend), "; ".join(t.synonyms))
        for t in shown
    ]
    table = Table(("Term", "Score", "Uses", "Topic", "Trend", "Also called"), rows)
    return Reply(data, table, f"{len(shown):,} of {len(found):,} terms.")


def _signed(trend: float) -> str:
    return f"{trend:+.2f}" if trend else ""
