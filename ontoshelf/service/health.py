"""Whether the service can recommend, for whatever watches it."""

from flask import Blueprint, Response, current_app, jsonify
from werkzeug.exceptions import ServiceUnavailable

from ontoshelf.service import context, problems

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> Response:
    served = context.served()
    try:
        served.check()
    except Exception:  # anyone may ask, so the cause stays in the log
        current_app.logger.exception("The snapshot cannot be searched")
        advice = "The last build does not open. See the log, and run `ontoshelf build --full`."
        return problems.from_http(ServiceUnavailable(advice))
    return jsonify(status="ok", snapshot=served.snapshot and served.snapshot.name)
