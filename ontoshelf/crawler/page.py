"""A kept page, as the rest of the product reads it."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Page:
    id: int  # never reused
    url: str
    title: str
    text: str  # the main text, one paragraph a line
    date: datetime.date | None  # when it was published, where that is known
    digest: str  # changes when the text does


@dataclass(frozen=True, slots=True, kw_only=True)
class PageFeatures:
    """What a person browsing the pages is shown."""

    id: int
    # Descriptive features
    url: str
    name: str
    media_type: str
    size: int
    fetched: datetime.date
    changed: datetime.date
    # Semantic features
    title: str
    author: str
    organisation: str
    date: datetime.date | None
    opening: str
    conclusion: str
    memberships: dict[str, float]  # by the name of each crawl topic that keeps it
