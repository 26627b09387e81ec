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
