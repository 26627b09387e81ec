"""Reads a request's values into a model, whether from a query string, a form or JSON."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.datastructures import MultiDict

from ontoshelf.errors import InputError

LARGEST_ID = 2**53 - 1
Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]
# What a form can get wrong, by pydantic's name for it, in words that the workbench can translate.
_FAULTS = {
    "missing": "must be filled in",
    "int_parsing": "must be a whole number",
    "float_parsing": "must be a number",
    "finite_number": "must be a number",
    "greater_than": "must be above {gt:.15g}",
    "greater_than_equal": "must be at least {ge:.15g}",
    "less_than_equal": "must be at most {le:.15g}",
    "string_too_long": "must have at most {max_length} characters",
    "literal_error": "must be one of {expected}",
    "enum": "must be one of {expected}",
}


class Values(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Window(Values):
    """A part of a long list."""

    limit: int = Field(default=50, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=10**9)


V = TypeVar("V", bound=Values)


def from_form(model: type[V], form: "MultiDict[str, str]", **more: object) -> V:
    """A blank field is an absent one, and a name that the model lacks is passed over."""
    values: dict[str, object] = {}
    for name, field in model.model_fields.items():
        key = field.alias or name
        if given := [text for text in form.getlist(key) if text.strip()]:
            values[key] = given if get_origin(field.annotation) is list else given[0]
    with _plain_errors():
        return model.model_validate(values | more)


def from_json(model: type[V], body: bytes) -> V:
    with _plain_errors():
        return model.model_validate_json(body, strict=True)


def lines(text: str) -> list[str]:
    """The entries of a text area."""
    return [line.strip() for line in text.splitlines() if line.strip()]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"])) or "The body"
        wording = _FAULTS.get(first["type"])
        fault = wording.format(**first.get("ctx", {})) if wording else first["msg"].rstrip(".")
        raise InputError(f"{name}: {fault}.") from None
