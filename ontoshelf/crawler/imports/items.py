"""What a file of pages holds, besides finished documents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Body:
    """A page that has yet to be read."""

    url: str
    content: bytes
    content_type: str


@dataclass(frozen=True)
class Rejection:
    where: str
    reason: str
    whole: bool = True  # False when only a value is left out, and its page is kept
