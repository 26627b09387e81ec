"""The commands that choose books: select, why, drafts, profiles and gaps."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontoshelf.cli.app import PATH, app, in_workspace
from ontoshelf.cli.output import Reply, Table, file_reply, plain
from ontoshelf.errors import InputError
from ontoshelf.messages import Message

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ontoshelf.catalog import Totals
    from ontoshelf.orders import Draft, Event, Row
    from ontoshelf.selection import BrokenSet, ExtraCopies
    from ontoshelf.workspace import Workspace

VERDICTS = {
    "selected": Message.within("verdict", "selected"),
    "review": Message.within("verdict", "review"),
    "passed": Message.within("verdict", "passed"),
    "duplicate": Message.within("verdict", "duplicate"),
    "excluded": Message.within("verdict", "excluded"),
}
_STATES = {
    "open": Message.within("draft", "open"),
    "committed": Message.within("draft", "committed"),
    "discarded": Message.within("draft", "discarded"),
}

# Not the login name: a lone librarian has the same drafts here as in a workbench with no accounts.
by_option = click.option(
    "--by",
    default="",
    show_default=False,
    metavar="NAME",
    help="Who you are, if colleagues use this workspace too.",
)
draft_option = click.option(
    "--draft", metavar="DRAFT", help="A draft's name or number, if you have several."
)
revision_option = click.option(
    "--revision",
    type=click.IntRange(1, 10**12),
    help="The draft's revision as you last saw it. If it has changed since, nothing is done.",
)


def _subjects(_context: object, _option: object, values: tuple[str, ...]) -> dict[str, float]:
    return dict(_weighted(value) or (value, 1.0) for value in values)


def _classes(_context: object, _option: object, values: tuple[str, ...]) -> list[str] | None:
    return [value for value in values if value] if values else None


def _weights(_context: object, _option: object, values: tuple[str, ...]) -> dict[str, float]:
    pairs = [_weighted(value) for value in values]
    if not all(pairs):
        raise click.BadParameter(plain(Message("write it as AIM=NUMBER, such as recency=2")))
    return dict(filter(None, pairs))


def _weighted(text: str) -> tuple[str, float] | None:
    """The two sides of NAME=NUMBER, if the text has that form."""
    name, _, weight = text.rpartition("=")
    return (name, float(weight)) if name and weight.replace(".", "", 1).isdecimal() else None


@app.command()
@click.option(
    "--subject",
    "subjects",
    multiple=True,
    metavar="SUBJECT[=WEIGHT]",
    callback=_subjects,
    help="A subject to buy for. With none: the profile's, or else more of what the library has.",
)
@click.option(
    "--class",
    "classes",
    multiple=True,
    metavar="RANGE",
    callback=_classes,
    help="A class to buy in, such as J8-J9, instead of the profile's. '' means none.",
)
@click.option(
    "--broader/--no-broader",
    default=None,
    help="Where little is offered on a subject, buy on the broader one too.",
)
@click.option(
    "--budget",
    help="The most to pay, after discounts: 20000, 2万 or 'USD 5000'. "
    "Without it, what the profile's fund has available.",
)
@click.option("--discount", help="For offers that state none: 0.75, 75% or 75折.")
@click.option("--profile", help="The profile to follow, instead of the one in the settings.")
@click.option("--copies", type=click.IntRange(1, 1000), help="Copies of each book.")
@click.option(
    "--weight",
    "weights",
    multiple=True,
    metavar="AIM=NUMBER",
    callback=_weights,
    help="Move relevance, recency, variety, novelty, publisher, thrift, level, history or demand "
    "from its usual 1.",
)
@click.option("--language", type=click.Choice(["zh", "en"]), help="The language of the reasons.")
@click.option("--out", type=PATH, help="Write the director's .xlsx, or a .csv, .mrc or .xml.")
@click.option("--name", default="", help="The draft's name. Without one, the profile's.")
@click.option("--draft", metavar="DRAFT", help="A draft to make again, on the same terms.")
@revision_option
@by_option
@in_workspace
def select(workspace: Workspace, /, out: Path | None, **options: Any) -> Reply:
    """Draft an order within a budget. Nothing is ordered until `orders commit`.

    If you have an open draft of the same name, it is made again, and keeps your changes by hand.
    """
    draft = workspace.selection.draft(**options)
    reply, written = draft_reply(draft), []
    if out:
        workspace.selection.write(draft, out)
        written.append(Message("Wrote {file}.", file=out))
    what = out if out and out.suffix == ".xlsx" else f"--draft {draft.id}"
    following = Message("Next: `why BOOK`, or `orders commit {what}`.", what=what)
    if not draft.selected and any(row.verdict == "review" for row in draft.rows):
        following = Message("Next: `drafts show --verdict review`, which says why each book waits.")
    return Reply(reply.data, *reply.parts, Message.joined([*written, following]))


def draft_reply(draft: Draft) -> Reply:
    """The draft's selected books and totals. Its data holds every row."""
    data = {field.name: getattr(draft, field.name) for field in dataclasses.fields(draft)}
    data |= {"list_total": draft.totals.list_total, "net_total": draft.totals.net_total}
    rows = [(row.title, row.isbn, row.price, row.copies, _reason(row)) for row in draft.selected]
    headings = (Message("Title"), "ISBN", Message("Price"), Message("Copies"), Message("Reason"))
    counts = [
        Message("{count:,} {verdict}", count=count, verdict=VERDICTS[verdict])
        for verdict, count in draft.counts.items()
    ]
    return Reply(
        data,
        *([Table(headings, rows)] if rows else []),
        Message("Of {total:,} offers: {counts}.", total=sum(draft.counts.values()), counts=counts),
        *_shares_table(draft),
        _standing(draft),
        *draft.notes,
    )


def totals_line(totals: Totals) -> Message:
    line = Message(
        "{titles:,} titles, {sets:,} sets, {volumes:,} volumes: "
        "list {currency} {list_total:,}, net {net_total:,}",
        titles=totals.titles,
        sets=totals.sets,
        volumes=totals.volumes,
        currency=totals.currency,
        list_total=totals.list_total,
        net_total=totals.net_total,
    )
    if totals.unpriced:
        return Message("{totals} ({count:,} have no price)", totals=line, count=totals.unpriced)
    return line


def history_table(events: Iterable[Event]) -> Table:
    rows = [(event.at, event.by, event.what) for event in events]
    return Table((Message("When"), Message("Who"), Message("What")), rows)


def _shares_table(draft: Draft) -> list[Table]:
    """Planned against actual shares, if the draft has any."""
    rows = [portion.cells for portion in draft.shares]
    return [Table(draft.shares[0].HEADINGS, rows)] if rows else []


def _standing(draft: Draft) -> Message:
    """Which draft this is, its totals, and how it stands to its budget."""
    left = draft.budget - draft.totals.net_total
    if left < 0:
        rest = Message("{over:,} over the budget of {budget:,}", over=-left, budget=draft.budget)
    else:
        rest = Message("{left:,} of {budget:,} is left", left=left, budget=draft.budget)
    return Message(
        "Draft {draft} ({name}), revision {revision}: {totals}; {rest}.",
        draft=draft.id,
        name=draft.name,
        revision=draft.revision,
        totals=totals_line(draft.totals),
        rest=rest,
    )


def _reason(row: Row) -> Message:
    if not row.also_in or row.verdict == "review":  # whose reason says so
        return row.reason
    return Message.joined([row.reason, Message("Also in {drafts}", drafts=row.also_in)], "clauses")


def _rows_table(rows: Iterable[Row]) -> Table:
    headings = (Message("Id"), Message("Title"), Message("Vendor"), Message("Verdict"))
    cells = [
        (row.id, row.title, row.vendor, VERDICTS[row.verdict], row.copies or "", _reason(row))
        for row in rows
    ]
    return Table((*headings, Message("Copies"), Message("Reason")), cells)


@app.command()
@click.argument("book")
@draft_option
@by_option
@in_workspace
def why(workspace: Workspace, /, book: str, **which: Any) -> Reply:
    """Say why your draft took or left a book, named by ISBN, id or part of its title."""
    rows = workspace.selection.why(book, **which)
    return Reply({"rows": rows}, _rows_table(rows))


@app.group()
def drafts() -> None:
    """Look over and change the drafts that `select` made."""


@drafts.command("list")
@click.option("--all", "closed", is_flag=True, help="List committed and discarded drafts too.")
@in_workspace
def list_drafts(workspace: Workspace, closed: bool) -> Reply:
    """List everyone's open drafts."""
    found = workspace.orders.drafts.all(closed)
    headings = (
        *(Message("Draft"), Message("Name"), Message("Selector"), Message("Fund")),
        *(Message("State"), Message("Revision"), Message("Titles"), Message("Net total")),
    )
    rows = [
        (d.id, d.name, d.owner, d.fund, _STATES[d.state], d.revision, d.totals.titles, net)
        for d in found
        for net in [f"{d.totals.currency} {d.totals.net_total:,}"]
    ]
    none = Message("There are no open drafts.")
    return Reply({"drafts": found}, Table(headings, rows) if rows else none)


@drafts.command("show")
@click.option(
    "--verdict", type=click.Choice(list(VERDICTS)), default="selected", help="Which books to list."
)
@click.option("--limit", type=click.IntRange(1, 10**9), default=1000, help="The most to list.")
@draft_option
@by_option
@in_workspace
def show_draft(workspace: Workspace, /, verdict: str, limit: int, **which: Any) -> Reply:
    """List a draft's books of one verdict, and its totals."""
    draft = workspace.orders.drafts.summary(**which)
    total, rows = workspace.orders.drafts.rows(draft.id, verdict, limit=limit)
    data = {"draft": draft, "total": total, "rows": rows}
    return Reply(data, _rows_table(rows), *_shares_table(draft), _standing(draft), *draft.notes)


@drafts.command("set")
@click.argument("offer")
@click.argument("copies", type=click.IntRange(0, 1000), required=False)
@click.option("--price", help="For an offer that states none.")
@draft_option
@revision_option
@by_option
@in_workspace
def set_copies(workspace: Workspace, /, offer: str, copies: int | None, **which: Any) -> Reply:
    """Select an offer, named by id or ISBN, or change its copies. 0 takes it out."""
    key = workspace.catalog.offer(offer).id
    draft = workspace.orders.drafts.amend(key, copies, any_vendor=offer != str(key), **which)
    return Reply(draft, _standing(draft))


@drafts.command("export")
@click.argument("file", type=PATH)
@draft_option
@by_option
@in_workspace
def export_draft(workspace: Workspace, /, file: Path, **which: Any) -> Reply:
    """Write the director's .xlsx, or the selected books as .csv, .mrc or .xml."""
    workspace.selection.write(workspace.orders.drafts.for_file(**which), file)
    return file_reply(file)


@drafts.command("history")
@draft_option
@by_option
@in_workspace
def draft_history(workspace: Workspace, /, **which: Any) -> Reply:
    """List who changed what in a draft."""
    events = workspace.orders.drafts.history(workspace.orders.drafts.summary(**which).id)
    return Reply({"history": events}, history_table(events))


@drafts.command()
@draft_option
@revision_option
@by_option
@in_workspace
def discard(workspace: Workspace, /, **which: Any) -> Reply:
    """Close a draft without ordering it."""
    draft = workspace.orders.drafts.discard(**which)
    return Reply(draft, Message("The draft {name} is discarded.", name=draft.name))


@app.group()
def profiles() -> None:
    """What each department or fund buys, and what it excludes."""


@profiles.command("list")
@in_workspace
def list_profiles(workspace: Workspace) -> Reply:
    """List the profiles, and check each."""
    found = [
        workspace.selection.profiles.get(name) for name in workspace.selection.profiles.names()
    ]
    rows = [
        (p.name, p.fund, p.budget, ", ".join([*p.subjects, *map(str, p.classes)])) for p in found
    ]
    headings = (Message("Profile"), Message("Fund"), Message("Budget"), Message("What is wanted"))
    return Reply({"profiles": found}, Table(headings, rows))


@profiles.command("new")
@click.argument("name")
@in_workspace
def new_profile(workspace: Workspace, name: str) -> Reply:
    """Copy the starting profile to a file to edit. Name it `default` to make it the usual one."""
    path = workspace.selection.profiles.create(name)
    return Reply(
        {"file": path},
        Message("Edit {file}, then run `ontoshelf select --profile {name}`.", file=path, name=name),
    )


@profiles.command("show")
@click.argument("name", default="default")
@in_workspace
def show_profile(workspace: Workspace, name: str) -> Reply:
    """Print a profile."""
    return Reply(workspace.selection.profiles.get(name), workspace.selection.profiles.text(name))


@profiles.command("preview")
@click.argument("name", required=False)
@click.option("--books", type=click.IntRange(0), default=3, help="How many offers for each.")
@in_workspace
def preview_profile(workspace: Workspace, name: str | None, books: int) -> Reply:
    """Show what each rule, tier and share of a profile catches among the offers."""
    found = workspace.selection.preview(name, limit=books)
    rows = [(c.name, c.effect, c.count, "; ".join(b.full_title for b in c.books)) for c in found]
    headings = (Message("Rule"), Message("Effect"), Message("Offers caught"), Message("Such as"))
    return Reply({"rules": found}, Table(headings, rows) if rows else Message("It has no rules."))


@app.command()
@click.option("--limit", type=click.IntRange(1), default=20, help="How many subjects to list.")
@click.option("--books", type=click.IntRange(1, 50), default=5, help="How many offers for each.")
@click.option(
    "--add", metavar="SUBJECT", help="Put this gap's books into your draft, or into a new one."
)
@click.option("--volumes", is_flag=True, help="List what held sets and yearbooks lack instead.")
@click.option("--copies", is_flag=True, help="List the held books that need more copies instead.")
@draft_option
@by_option
@in_workspace
def gaps(
    workspace: Workspace,
    *,
    limit: int,
    books: int,
    add: str | None,
    volumes: bool,
    copies: bool,
    draft: str | None,
    by: str,
) -> Reply:
    """List subjects that are rising, thin on the shelves, and on offer now."""
    from ontoshelf.selection import NO_GAP, NOT_RISING

    if bool(add) + volumes + copies > 1:
        raise InputError(Message("Give only one of --add, --volumes and --copies."))
    if volumes:
        return _missing_volumes(workspace.selection.missing_volumes())
    if copies:
        return _extra_copies(workspace.selection.extra_copies())
    if add:
        return added_reply(workspace.selection.fill_gap(add, books, draft=draft, by=by))
    if not (found := workspace.selection.gaps(limit, books)):
        return Reply({"gaps": found}, NO_GAP)
    rows = [
        (gap.subject, gap.reason, gap.held, gap.newest, gap.offered, gap.on_subject, titles)
        for gap in found
        for titles in ["; ".join(book.full_title for book in gap.books)]
    ]
    headings = (
        *(Message("Subject"), Message("Why"), Message("Held"), Message("Newest")),
        *(Message("Offered"), Message("Clearly on it"), Message("Books that would fill it")),
    )
    return Reply(
        {"gaps": found},
        *([] if found[0].trend else [NOT_RISING]),
        Table(headings, rows),
        Message("Next: `gaps --add SUBJECT` puts its books into a draft."),
    )


def _missing_volumes(found: list[BrokenSet]) -> Reply:
    rows = [
        (each.title, each.publisher, *map(", ".join, (each.held, each.missing, offers)))
        for each in found
        for offers in [[str(offer.id) for offer in each.offers]]
    ]
    headings = (
        *(Message("Title"), Message("Publisher"), Message("Held")),
        *(Message("Missing"), Message("Offers")),
    )
    none = Message("No held set or yearbook is known to lack a volume.")
    return Reply({"sets": found}, Table(headings, rows) if rows else none)


def _extra_copies(found: list[ExtraCopies]) -> Reply:
    rows = [
        (e.book.full_title, e.book.isbn, e.reason, e.offer.id if e.offer else "") for e in found
    ]
    headings = (Message("Title"), Message("ISBN"), Message("Why"), Message("Offers"))
    none = Message("No book needs more copies, by the loans and holds in the holdings export.")
    return Reply({"books": found}, Table(headings, rows) if rows else none)


def added_reply(draft: Draft) -> Reply:
    rows = [(row.title, VERDICTS[row.verdict], row.copies, _reason(row)) for row in draft.rows]
    headings = (Message("Title"), Message("Verdict"), Message("Copies"), Message("Reason"))
    return Reply(draft, Table(headings, rows), _standing(draft))
