"""Assembles the Flask application."""

from flask import Flask, Response, jsonify
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import HTTPException

from ontoshelf import jsonable
from ontoshelf.errors import OntoshelfError
from ontoshelf.service import api, context, problems, reconcile, resolve, sparql
from ontoshelf.workspace import Workspace

# Any other name may be a web page's own, pointed at this machine to read from it.
LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"]
LARGEST_REQUEST = 8 * 2**20


class _Json(DefaultJSONProvider):
    default = staticmethod(jsonable.encode)
    ensure_ascii = False
    sort_keys = False


def create_app(workspace: Workspace) -> Flask:
    app = Flask(__name__)
    app.json = _Json(app)
    app.config.update(TRUSTED_HOSTS=LOOPBACK_NAMES, MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.extensions["workspace"] = workspace
    app.register_error_handler(OntoshelfError, problems.from_ours)
    app.register_error_handler(HTTPException, problems.from_http)
    app.add_url_rule("/healthz", view_func=healthz)
    for module in (api, sparql, resolve, reconcile):
        app.register_blueprint(module.blueprint)
    return app


def healthz() -> Response:
    latest = context.workspace().snapshots.latest()
    return jsonify(status="ok", snapshot=latest and latest.name)
