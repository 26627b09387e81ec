"""Home: what is loaded, and the next thing to do."""

import datetime

from flask import Blueprint, render_template

from ontoshelf.service.api import jobs, status, topics
from ontoshelf.service.api.status import Status
from ontoshelf.service.pages.selection import is_spent, latest_draft

blueprint = Blueprint("home", __name__)
FRESH_DAYS = 90  # older holdings let duplicates through


@blueprint.get("/")
def show() -> str:
    found, draft = status.status(), latest_draft()
    imported = found.holdings_imported
    age = (datetime.date.today() - imported).days if imported else None
    return render_template(
        "home.html",
        status=found,
        age=age,
        step=next_step(found, age, has_draft=bool(draft) and not is_spent(draft)),
        draft=draft,
        rising=topics.terms(topics.TermFilter(rising=True, limit=8)).terms,
        jobs=jobs.list_jobs()[:5],
    )


def next_step(status: Status, holdings_age: int | None, has_draft: bool) -> str:
    steps = {
        "start": not (status.holdings or status.offers or status.pages),
        "offers": not status.offers,
        "build": status.needs_build,
        "holdings": not status.holdings,
        "refresh": (holdings_age or 0) > FRESH_DAYS,
        "draft": not has_draft,
    }
    return next((step for step, is_due in steps.items() if is_due), "select")
