"""What is learned from text, as other packages read it."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    key: str  # folded, and the same in every build
    label: str  # as the texts write it
    parts: tuple[str, ...]  # its words, folded: ("医学", "影像", "分割")
    synonyms: tuple[str, ...] = ()  # abbreviations and translations that the texts give
    score: float  # 0 to 1: how surely it names a subject
    frequency: int
    topic: int | None = None  # the topic that uses it most
    trend: float = 0.0  # above 0 when rising
    first_seen: datetime.date


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    id: int  # the same in every build
    label: str
    words: tuple[str, ...]  # heaviest first
    weights: tuple[float, ...]
    pages: int  # how many pages have it as their main topic
    trend: float = 0.0
