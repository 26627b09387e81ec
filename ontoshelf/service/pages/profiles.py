"""Edit a profile in a form."""

import dataclasses
import re
from typing import Annotated, Any

from flask import Blueprint, render_template, request, url_for
from pydantic import BeforeValidator, Field
from werkzeug.wrappers import Response

from ontoshelf.errors import InputError
from ontoshelf.service.api import selection
from ontoshelf.service.context import workspace
from ontoshelf.service.pages import weights
from ontoshelf.service.pages.language import _
from ontoshelf.service.pages.links import go
from ontoshelf.service.parameters import Values, from_form

blueprint = Blueprint("profiles", __name__, url_prefix="/profiles")


def _entries(text: str) -> list[str]:
    """A comma may be part of a publisher's name, unless it is a Chinese one."""
    return [entry.strip() for entry in re.split(r"[;；，、\n]", text) if entry.strip()]


Entries = Annotated[tuple[str, ...], BeforeValidator(_entries)]


class _Wanted(Values):
    budget: str | None = None
    discount: str | None = None
    fund: str | None = None
    location: str | None = None
    copies: int | None = None
    single_copy_above: str | None = None
    least_relevance: float | None = None
    classes: Entries = ()
    publishers: Entries = ()


class _Excluded(Values):
    words: Entries = ()
    audience: Entries = ()
    unless: Entries = ()
    bindings: Entries = ()
    publishers: Entries = Field(default=(), alias="excluded_publishers")
    classes: Entries = Field(default=(), alias="excluded_classes")
    min_pages: int | None = None
    min_height: int | None = None
    max_price: str | None = None
    max_age: int | None = None


@blueprint.get("/<name>")
def edit(name: str) -> str:
    """With `copy`, the form saves under a new name."""
    profile = workspace().selection.profiles.get(name)
    return render_template(
        "selection/profile.html",
        name=name,
        is_copy="copy" in request.args,
        values=selection.get_profile(name),
        subjects=profile.subjects,
        weights=dataclasses.asdict(profile.weights),
    )


@blueprint.post("/<name>")
def save(name: str) -> Response:
    if "new_name" in request.form:
        name = request.form["new_name"].strip()
        if name.casefold() in map(str.casefold, selection.profiles()):
            raise InputError(
                _("The profile {name} exists already. Choose another name.", name=name)
            )
    values = _filled(_Wanted) | {
        "subjects": weights.subjects(request.form),
        "weights": weights.aims(request.form),
        "exclude": _filled(_Excluded),
    }
    selection.save_profile(name, selection.ProfileValues(values=values))
    return go(url_for("selection.show", profile=name), _("The profile is saved."))


def _filled(model: type[Values]) -> dict[str, Any]:
    return from_form(model, request.form).model_dump(mode="json", exclude_unset=True)
