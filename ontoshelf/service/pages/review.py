"""The review queue, and the log of decisions."""

from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response

from ontoshelf.service.api import review
from ontoshelf.service.pages.language import _
from ontoshelf.service.pages.links import back
from ontoshelf.service.parameters import Window, from_form

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def queue() -> str:
    kind = request.args.get("kind", "link")
    wanted = from_form(review.QueueFilter, request.args, kind=kind, limit=25)
    return render_template("subjects/queue.html", wanted=wanted, found=review.proposals(wanted))


@blueprint.get("/feedback")
def from_feedback() -> str:
    return render_template("subjects/feedback.html", proposals=review.wordings())


@blueprint.post("/feedback")
def settle() -> Response:
    review.settle_wording(from_form(review.Settlement, request.form))
    return back(_("The decision is kept. It counts from the next build on."))


@blueprint.get("/decisions")
def log() -> str:
    window = from_form(Window, request.args)
    return render_template("subjects/log.html", decisions=review.decisions()[::-1], window=window)


@blueprint.post("/decisions")
def decide() -> Response:
    review.decide(from_form(review.Choice, request.form))
    return back(_("The decision is kept. It counts from the next build on."))


@blueprint.post("/decisions/<id:decision>/undo")
def undo(decision: int) -> Response:
    review.undo(decision)
    return back(_("The decision is undone."))
