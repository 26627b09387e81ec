"""Whether the service can recommend, for whatever watches it."""

from flask import Blueprint, Response, jsonify
from werkzeug.exceptions import ServiceUnavailable

from ontoshelf.service import context, problems

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def healthz() -> Response:
    served = context.served()
    try:
        served.warm_search()
    except Exception:  # anyone may ask, so the cause stays in the log
        advice = "The last build does not open. See the log, and run `ontoshelf build --full`."
        return problems.from_http(ServiceUnavailable(advice))
    snapshot = served.snapshots.latest()
    return jsonify(status="ok", snapshot=snapshot and snapshot.name)
