"""Reads a search from a query string."""

import math
from collections.abc import Callable
from typing import TypeVar

from werkzeug.datastructures import MultiDict

from ontoshelf.errors import InputError
from ontoshelf.recommend.expansion import Expansion
from ontoshelf.recommend.filters import Filters
from ontoshelf.recommend.paging import Paging

N = TypeVar("N", int, float)
Values = MultiDict[str, str]


def search(values: Values) -> tuple[Paging, Filters, Expansion, str | None]:
    """The arguments that `recommend` and `similar` share."""
    if (include := values.get("include") or "available") not in ("available", "all"):
        raise InputError(f"include is available or all, not {include}.")
    paging = Paging(
        limit=number_or(values, "limit", Paging().limit),
        offset=number_or(values, "offset", 0),
        order=values.get("order") or Paging().order,
        include_all=include == "all",
    )
    filters = Filters(
        kind=values.get("kind") or Filters().kind,
        year_from=number(values, "year_from", int),
        year_to=number(values, "year_to", int),
        min_price=number(values, "min_price", float),
        max_price=number(values, "max_price", float),
        publisher=values.get("publisher", ""),
        vendor=values.get("vendor", ""),
        language=values.get("language", ""),
        classes=values.get("class", ""),
    )
    expansion = Expansion(
        depth=number(values, "depth", int),
        off=frozenset(filter(None, values.getlist("off"))),
        without=frozenset(values.getlist("without")),
    )
    return paging, filters, expansion, values.get("lang") or None


def number(values: Values, name: str, kind: Callable[[str], N]) -> N | None:
    """None if absent or blank. Werkzeug's own `type=` would pass a mistake off as absent."""
    if not (text := values.get(name, "").strip()):
        return None
    try:
        if math.isfinite(found := kind(text)) and abs(found) < 1e15:
            return found
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a {'whole ' * (kind is int)}number, not {text[:40]}.")


def number_or(values: Values, name: str, default: N) -> N:
    found = number(values, name, type(default))
    return default if found is None else found
