"""A book, as a library holds it, a vendor offers it or an order names it."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Kind(StrEnum):
    HOLDINGS = "holdings"
    OFFERS = "offers"
    ORDERS = "orders"


@dataclass(frozen=True, slots=True, kw_only=True)
class Book:
    title: str
    id: int = 0  # the workspace's key, never reused; 0 until stored
    kind: Kind = Kind.OFFERS
    source_id: str = ""  # the file's own id for the row
    subtitle: str = ""
    series: str = ""
    author: str = ""
    isbn: str = ""  # 13 digits
    publisher: str = ""
    year: int | None = None
    language: str = ""  # "zh", "en" and so on, where the file states it
    classes: tuple[str, ...] = ()  # class numbers, as the file writes them
    subjects: tuple[str, ...] = ()  # cataloguers' headings
    summary: str = ""
    vendor: str = ""
    price: Decimal | None = None  # the list price
    currency: str = ""
