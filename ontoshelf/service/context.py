"""What a view knows of the application that it runs in."""

from flask import current_app

from ontoshelf.workspace import Workspace


def workspace() -> Workspace:
    found: Workspace = current_app.extensions["workspace"]
    return found
