"""A drafted order: one verdict, with its reason, for every offer."""

import dataclasses
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from ontoshelf.catalog.money import Totals
from ontoshelf.db.database import Database
from ontoshelf.errors import NotReadyError


class Verdict(StrEnum):
    SELECTED = "selected"
    REVIEW = "review"
    PASSED = "passed"
    DUPLICATE = "duplicate"
    EXCLUDED = "excluded"


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    id: int  # the offer's
    source_id: str
    title: str
    author: str
    isbn: str
    vendor: str
    verdict: Verdict
    reason: str
    relevance: float
    matched: int | None  # the record that it duplicates, or is related to
    price: Decimal | None
    currency: str
    discount: Decimal | None
    copies: int  # 0 unless selected
    net: Decimal  # 实洋 of those copies


@dataclass(frozen=True, kw_only=True)
class Draft:
    rows: tuple[Row, ...]  # by verdict; the selected in the order chosen, others by relevance
    totals: Totals
    budget: Decimal
    profile: str
    fund: str
    location: str
    subjects: tuple[str, ...]
    language: str
    notes: tuple[str, ...]

    @property
    def selected(self) -> list[Row]:
        return [row for row in self.rows if row.verdict is Verdict.SELECTED]

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(row.verdict for row in self.rows)
        return {verdict: counted[verdict] for verdict in Verdict}


_ROW = [field.name for field in dataclasses.fields(Row)]
_MONEY = ("price", "discount", "net", "list_total", "net_total", "budget")
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def save(db: Database, draft: Draft) -> None:
    """Keeps the draft as the latest. It orders nothing."""
    terms = dataclasses.asdict(dataclasses.replace(draft, rows=()))
    rows = ((row.id, _encode([getattr(row, name) for name in _ROW])) for row in draft.rows)
    with db.transaction():
        db.execute("DELETE FROM draft")
        db.execute("DELETE FROM draft_rows")
        db.execute("INSERT INTO draft VALUES (?)", (_encode(terms),))
        db.executemany("INSERT INTO draft_rows (offer, row) VALUES (?, ?)", rows)


def latest(db: Database) -> Draft:
    saved = db.value("SELECT terms FROM draft")
    if saved is None:
        raise NotReadyError("No order has been drafted. Run `ontoshelf select` first.")
    terms = _exact(json.loads(saved))
    terms |= {name: tuple(terms[name]) for name in ("subjects", "notes")}
    terms.update(rows=tuple(_rows(db)), totals=Totals(**_exact(terms["totals"])))
    return Draft(**terms)


def _rows(db: Database) -> Iterator[Row]:
    for (saved,) in db.execute("SELECT row FROM draft_rows ORDER BY position"):
        values = _exact(dict(zip(_ROW, json.loads(saved), strict=True)))
        yield Row(verdict=Verdict(values.pop("verdict")), **values)


def _exact(values: dict[str, Any]) -> dict[str, Any]:
    return values | {name: Decimal(values[name]) for name in _MONEY if values.get(name)}
