"""What a topic knows of one URL."""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from ontoshelf.crawler.revisit import Visit


class Kind(enum.StrEnum):
    LEAF = "leaf"
    HUB = "hub"  # watched for its links
    LISTING = "listing"  # a feed or a sitemap


class Status(enum.StrEnum):
    QUEUED = "queued"
    FETCHED = "fetched"
    MOVED = "moved"
    FAILED = "failed"
    GONE = "gone"
    BLOCKED = "blocked"


@dataclass(slots=True, eq=False)
class Entry:
    """A row of crawl_urls."""

    id: int
    url: str
    depth: int
    anchor: str = ""
    kind: Kind = Kind.LEAF
    status: Status = Status.QUEUED
    detail: str = ""
    position: int | None = None
    membership: float | None = None
    page: int | None = None
    crawled_at: float | None = None
    due_at: float | None = None
    etag: str = ""
    last_modified: str = ""
    digest: str = ""
    history: list[Visit] = field(default_factory=list)
    failures: int = 0


class Lesson(NamedTuple):
    """What a fetched page teaches the frontier."""

    url: int
    membership: float
    terms: dict[str, int]
    links: list[tuple[int, str]]  # each URL's id, and the terms around the link
