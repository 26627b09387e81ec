"""Assembles the Flask application."""

from flask import Flask
from werkzeug.exceptions import HTTPException

from ontoshelf.errors import OntoshelfError
from ontoshelf.service import problems
from ontoshelf.workspace import Workspace


def create_app(workspace: Workspace) -> Flask:
    app = Flask(__name__)
    app.extensions["workspace"] = workspace
    app.register_error_handler(OntoshelfError, problems.from_ours)
    app.register_error_handler(HTTPException, problems.from_http)
    return app
