"""Crawls by topic. A topic remembers its settings, its URLs and what it has learned."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ontoshelf.crawler.focus.keywords import parse
from ontoshelf.crawler.focus.target import Steering, Target
from ontoshelf.crawler.net.guard import Resolver, named_by, system_resolver
from ontoshelf.crawler.pages import Pages
from ontoshelf.crawler.plan import Plan, read_domains, read_seed
from ontoshelf.crawler.plans import Plans, Sample
from ontoshelf.crawler.reports import HarvestPoint, TopicState, harvest_curve, topic_state
from ontoshelf.crawler.settings import CrawlSettings
from ontoshelf.crawler.summary import Summary
from ontoshelf.db.database import Database
from ontoshelf.errors import InputError, NotReadyError, OntoshelfError
from ontoshelf.files import locked
from ontoshelf.progress import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class Round:
    """A crawl of every topic."""

    crawls: tuple[Summary, ...]
    errors: dict[str, str]  # by topic, for those that could not start


class Crawler:
    def __init__(
        self,
        db: Database,
        pages: Pages,
        steering: Steering,
        settings: CrawlSettings,
        progress: Progress,
        resolver: Resolver = system_resolver,
    ) -> None:
        self._db = db
        self._pages = pages
        self._steering = steering
        self._settings = settings
        self._progress = progress
        self._resolver = resolver
        self._plans = Plans(db)

    def crawl(
        self,
        topic: str,
        *,
        seeds: Iterable[str] = (),
        keywords: Iterable[str] = (),
        samples: Iterable[Sample | str | os.PathLike[str]] = (),
        subject: str | None = None,
        domains: Iterable[str] = (),
        network: str | None = None,
        port: int | None = None,
        threshold: float | None = None,
        keep_all: bool | None = None,
        order: str | None = None,
        depth: int | None = None,
        max_pages: int | None = None,
        delay: float | None = None,
        revisit: float | None = None,
        refresh: bool = False,
        trust_seeds: bool = True,
    ) -> Summary:
        """Fetches what is due and what is new. Each value given replaces the one remembered.

        `Plan` describes the values. A `refresh` revisits every fetched page instead. Pass
        `trust_seeds=False` for values that are not the operator's own, such as those from a web
        form: they can then name no private address.
        """
        from ontoshelf.crawler.samples import read_sample

        changes = {
            "seeds": tuple(map(read_seed, _each(seeds))) or None,
            "keywords": tuple(_each(keywords)) or None,
            "domains": read_domains(_each(domains)) or None,
            "subject": subject,
            "network": network,
            "port": port,
            "threshold": threshold,
            "keep_all": keep_all,
            "order": order,
            "depth": depth,
            "max_pages": None if refresh else max_pages,
            "delay": delay,
            "revisit": revisit,
        }
        texts = [read_sample(sample) for sample in _each(samples)]
        with self._alone():
            given = {name: value for name, value in changes.items() if value is not None}
            plan = self._revised(topic.strip(), given, refresh, trust_seeds)
            texts = texts or self._plans.samples(plan.name)
            target = self._target(plan, texts)
            self._plans.save(plan, texts)
            if max_pages is not None:
                plan = replace(plan, max_pages=max_pages)
            unbounded = refresh and max_pages is None
            return self._run(plan, target, None if unbounded else plan.max_pages, refresh)

    def crawl_all(self) -> Round:
        """Crawls each topic with its remembered settings. One that fails stops no other."""
        crawls, errors = [], {}
        with self._alone():
            for plan in self._plans.all():
                try:
                    target = self._target(plan, self._plans.samples(plan.name))
                    crawls.append(self._run(plan, target, plan.max_pages, refresh=False))
                except OntoshelfError as error:
                    errors[plan.name] = str(error)
        return Round(tuple(crawls), errors)

    def topics(self) -> list[TopicState]:
        return [topic_state(self._db, plan) for plan in self._plans.all()]

    def harvest(self, topic: str, points: int = 100) -> list[HarvestPoint]:
        """Relevant pages against pages fetched, in at most `points` steps."""
        return harvest_curve(self._db, self._plans.find(topic) or Plan(name=topic), points)

    def forget(self, topic: str) -> None:
        """Stops crawling a topic. The pages that it kept stay."""
        with self._alone():
            self._plans.delete(topic)

    def _alone(self) -> AbstractContextManager[None]:
        """Two crawls at once, as cron may start, would fetch every page twice."""
        busy = NotReadyError("Another crawl is running here. Try again when it has ended.")
        return locked(self._db.path.with_name("crawl.lock"), busy)

    def _revised(self, name: str, given: dict[str, Any], refresh: bool, trusted: bool) -> Plan:
        if refresh:
            self._plans.id_of(name)
        old = self._plans.find(name) or Plan(name=name)
        plan = replace(old, **given)
        if not plan.starts():
            raise InputError(f"The topic {name} has nowhere to start. Give a page with --seed.")
        if trusted and "seeds" in given:
            return replace(plan, private=named_by(plan.seeds, self._resolver))
        if not trusted and (plan.private or plan.network) and _reach(plan) != _reach(old):
            raise InputError("Private addresses can only be named on the command line.")
        return plan

    def _target(self, plan: Plan, samples: list[Sample]) -> Target:
        """A topic that is given nothing to look for looks for its own name."""
        keywords = list(plan.keywords)
        if not (samples or plan.subject or any(any(parse(k).wanted()) for k in keywords)):
            keywords.append('"{}"'.format(plan.name.translate(dict.fromkeys(map(ord, '"“”')))))
        subject = self._steering.subject(plan.subject) if plan.subject else None
        return Target(keywords, [sample.text for sample in samples], subject)

    def _run(self, plan: Plan, target: Target, budget: int | None, refresh: bool) -> Summary:
        from ontoshelf.crawler.session import Session

        topic = self._plans.id_of(plan.name)
        session = Session(self._db, topic, plan, target, self._steering, refresh)
        store = self._pages.store
        return session.crawl(budget, store, self._resolver, self._settings, self._progress)


def _reach(plan: Plan) -> tuple[object, ...]:
    return plan.seeds, plan.domains, plan.network, plan.port


def _each(values: Iterable[T]) -> list[Any]:
    """One string or path stands for a list of one, not for its characters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)
