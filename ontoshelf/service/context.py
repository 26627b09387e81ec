"""What a view knows of the application that it runs in."""

from flask import current_app, g, request

from ontoshelf.accounts.settings import ServiceSettings
from ontoshelf.service.following import Follower
from ontoshelf.service.jobs.runner import Jobs
from ontoshelf.service.pinned import Pinned
from ontoshelf.service.uploads import Uploads
from ontoshelf.workspace import Workspace

# These refuse a snapshot that is older than the books, so they wait for one that is opening.
NEED_THE_LATEST = (
    "api_selection.make_draft",
    "api_selection.gaps",
    "selection.draft",
    "topics.gaps",
)


def workspace() -> Workspace:
    """It stays on one snapshot for the whole request."""
    if "workspace" not in g:
        if request.endpoint in NEED_THE_LATEST:
            _follower().catch_up()
        else:
            _follower().catch_up_if_first()
    return served()


def served() -> Pinned:
    """As `workspace`, but it never waits for a new snapshot."""
    if "workspace" not in g:
        g.workspace = _follower().borrow()
    found: Pinned = g.workspace
    return found


def give_back(_error: BaseException | None) -> None:
    if "workspace" in g:
        _follower().give_back(g.pop("workspace"))


def live() -> Workspace:
    """For what needs no snapshot."""
    found: Workspace = current_app.extensions["workspace"]
    return found


def settings() -> ServiceSettings:
    return live().settings[ServiceSettings]


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found


def uploads() -> Uploads:
    return Uploads(live().folder)


def account() -> str | None:
    """Who is signed in. Nobody is, in a workspace without accounts."""
    name: str | None = g.get("account")
    return name


def _follower() -> Follower:
    found: Follower = current_app.extensions["follower"]
    return found
