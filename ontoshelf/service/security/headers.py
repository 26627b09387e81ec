"""What every response tells the browser."""

from flask import Response, request

from ontoshelf.service.security import access

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)


def add(response: Response) -> Response:
    # OpenRefine shows a subject's page, which has no controls, in a frame.
    framing = "" if request.blueprint == "resolve" else "; frame-ancestors 'none'"
    response.headers["Content-Security-Policy"] = POLICY + framing
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if access.is_public():
        response.access_control_allow_origin = "*"
        response.headers["Access-Control-Allow-Headers"] = "Content-Type"
    elif request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
