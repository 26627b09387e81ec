"""What a view knows of the application that it runs in."""

from flask import current_app, g

from ontoshelf.accounts.settings import ServiceSettings
from ontoshelf.service.jobs.runner import Jobs
from ontoshelf.service.uploads import Uploads
from ontoshelf.workspace import Workspace


def workspace() -> Workspace:
    found: Workspace = current_app.extensions["workspace"]
    return found


def settings() -> ServiceSettings:
    return workspace().settings[ServiceSettings]


def jobs() -> Jobs:
    found: Jobs = current_app.extensions["jobs"]
    return found


def uploads() -> Uploads:
    return Uploads(workspace().folder)


def account() -> str | None:
    """Who is signed in. Nobody is, in a workspace without accounts."""
    name: str | None = g.get("account")
    return name
