"""What a crawl topic remembers: where to look, for what, and how."""

import enum
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from ontoshelf.crawler import urls
from ontoshelf.crawler.focus.fuzzy import THRESHOLD
from ontoshelf.crawler.net.campus import address_range
from ontoshelf.errors import InputError


class Order(enum.StrEnum):
    BEST = "best"
    DEPTH = "depth"
    BREADTH = "breadth"


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    seeds: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()  # in scope with their subdomains, beside the seeds' hosts
    network: str = ""  # an address range
    port: int = 80  # of the servers in that range
    private: tuple[tuple[str, int], ...] = ()  # the private addresses that the seeds named
    keywords: tuple[str, ...] = ()
    subject: str = ""
    threshold: float = THRESHOLD
    keep_all: bool = False
    order: Order = Order.BEST
    depth: int | None = None
    max_pages: int = 200  # in one crawl
    delay: float = 1.0
    revisit: float = 0.0  # seconds between visits, or 0 to follow each page's rate of change

    def __post_init__(self) -> None:
        for holds, problem in (
            (self.name, "A crawl topic needs a name. Give one with --topic."),
            (self.order in tuple(Order), f"The order is one of {', '.join(Order)}."),
            (0 < self.threshold <= 1, "The threshold is above 0 and at most 1."),
            (self.max_pages >= 1, "The number of pages is at least 1."),
            (0 <= self.delay <= 300, "The delay is from 0 to 300 seconds."),
            (0 <= self.revisit < math.inf, "The time between visits cannot be negative."),
            ((self.depth or 0) >= 0, "The depth is 0, for the seeds alone, or more."),
            (0 < self.port < 2**16, "A port is from 1 to 65535."),
        ):
            if not holds:
                raise InputError(problem)

    @property
    def strategy(self) -> str:
        """WRAS's letter for where it looks and what it keeps."""
        return ("AC" if self.network else "BD")[not self.keep_all]

    @property
    def deepest(self) -> int:
        """How many links from a seed a page may be."""
        if self.depth is not None:
            return self.depth
        return 5 if self.order == Order.DEPTH else 15

    def range_seeds(self) -> list[str]:
        hosts = address_range(self.network) if self.network else []
        return [read_seed(f"http://{f'[{h}]' if ':' in h else h}:{self.port}/") for h in hosts]

    def starts(self) -> list[str]:
        return [*self.seeds, *self.range_seeds()]

    def sites(self) -> set[str]:
        return set(map(urls.site, self.starts()))


class Scope:
    """The sites that a crawl stays within."""

    def __init__(self, plan: Plan) -> None:
        self._sites = plan.sites()
        self._domains = tuple(f".{domain}" for domain in plan.domains)

    def __contains__(self, url: str) -> bool:
        return urls.site(url) in self._sites or f".{urls.host(url)}".endswith(self._domains)


def read_seed(text: str) -> str:
    """An address as a person types it, with or without its scheme."""
    written = text.strip()
    if re.match(r"[a-z]+://[^/]*@", written, re.I):
        raise InputError("A seed holds a user name or password. Only public pages are crawled.")
    url = urls.normalise(written if "://" in written else f"http://{written}")
    if url is None:
        raise InputError(f"{text} is not a web address. Write it like https://example.org/news/.")
    return url


def read_domains(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(urls.host(read_seed(text.strip().lstrip("*."))) for text in texts)
