"""Commit an order, and look after past ones."""

from flask import Blueprint, render_template, request, url_for
from werkzeug.wrappers import Response

from ontoshelf.service.api import imports, orders
from ontoshelf.service.api.routing import uploaded
from ontoshelf.service.context import settings, uploads
from ontoshelf.service.pages.language import _
from ontoshelf.service.pages.links import back, go
from ontoshelf.service.parameters import Window, from_form

blueprint = Blueprint("orders", __name__, url_prefix="/orders")


@blueprint.get("")
def index() -> str:
    found = orders.list_orders()[::-1]
    return render_template("orders/list.html", orders=found, megabytes=settings().upload_megabytes)


@blueprint.post("")
def commit() -> Response:
    return _commit(None)


@blueprint.post("/edited")
def commit_edited() -> Response:
    upload = imports.upload(uploaded()).id
    try:
        return _commit(upload)
    finally:
        uploads().remove(upload)


@blueprint.get("/<id:order>")
def show(order: int) -> str:
    return render_template(
        "orders/order.html",
        order=orders.get_order(order),
        lines=orders.order_lines(order),
        window=from_form(Window, request.args),
    )


@blueprint.post("/<id:order>/cancel")
def cancel(order: int) -> Response:
    orders.cancel(order, from_form(orders.Cancellation, request.form))
    return back(_("Cancelled. Those books can be selected again."))


def _commit(upload: str | None) -> Response:
    order = orders.commit(from_form(orders.Commitment, request.form, upload=upload))
    return go(url_for(".show", order=order.id), _("The order is committed."))
