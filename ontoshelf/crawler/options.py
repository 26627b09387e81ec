"""What a caller may set on a crawl topic, and how it is read into a `Plan`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypedDict

from ontoshelf.crawler.plan import Plan, read_domains, read_seed
from ontoshelf.crawler.plans import Sample
from ontoshelf.errors import InputError


class Options(TypedDict, total=False):
    """`Plan` describes them. One that is None or left out keeps its remembered value."""

    seeds: Iterable[str] | None
    keywords: Iterable[str] | None
    samples: Iterable[Sample | str | os.PathLike[str]] | None  # a str is a file's path
    subject: str | None
    domains: Iterable[str] | None
    network: str | None
    port: int | None
    threshold: float | None
    keep_all: bool | None
    order: str | None
    depth: int | None
    max_pages: int | None
    delay: float | None
    revisit: float | None


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are set, with each list as a tuple."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"A crawl has no option {min(unknown)}.")
    values = {name: value for name, value in options.items() if value is not None}
    for name in values.keys() & {"seeds", "keywords", "samples", "domains"}:
        alone = isinstance(values[name], str | os.PathLike)  # not a list of its characters
        values[name] = tuple(filter(None, [values[name]])) if alone else tuple(values[name])
    return values


def revised(old: Plan, values: Mapping[str, Any]) -> Plan:
    plan = replace(old, **{name: value for name, value in values.items() if name != "samples"})
    plan = replace(
        plan, seeds=tuple(map(read_seed, plan.seeds)), domains=read_domains(plan.domains)
    )
    if not plan.starts():
        raise InputError(f"The topic {plan.name} has nowhere to start. Give a page with --seed.")
    return plan
