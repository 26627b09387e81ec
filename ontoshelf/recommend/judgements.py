"""Reads a file that says which offers are relevant to which queries."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ontoshelf.catalog import isbn
from ontoshelf.catalog.book import Book
from ontoshelf.errors import InputError
from ontoshelf.text.decode import read_text
from ontoshelf.text.folding import fold
from ontoshelf.text.table import sheets

QUERY, BOOK = {"query", "subject", "查询", "主题"}, {"id", "isbn", "编号", "书号"}


def read_judgements(path: Path, offers: Iterable[Book]) -> dict[str, set[int]]:
    """For each query, the ids of its relevant offers, which the file names by id or ISBN."""
    known = defaultdict(set)
    for offer in offers:
        for name in filter(None, (offer.source_id, offer.isbn)):
            known[name].add(offer.id)
    found: dict[str, set[int]] = defaultdict(set)
    for query, name in _from_json(path) if path.suffix.lower() == ".json" else _from_table(path):
        ids = known.get(name) or next(filter(None, map(known.get, isbn.parse(name))), None)
        if not ids:
            raise InputError(
                f"{path.name}: no offer has the id or ISBN {name!r}, given for {query}."
            )
        found[query] |= ids
    if not found:
        raise InputError(f"{path.name} holds no judgements.")
    return dict(found)


def _from_json(path: Path) -> list[tuple[str, str]]:
    try:
        listed = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path.name} is not JSON: {error}.") from None
    if not isinstance(listed, dict) or not all(isinstance(ids, list) for ids in listed.values()):
        raise InputError(f'{path.name} should read {{"query": ["id", "id"]}}.')
    return [(query, str(name).strip()) for query, names in listed.items() for name in names]


def _from_table(path: Path) -> list[tuple[str, str]]:
    pairs = []
    for sheet in sheets(path):
        columns = None
        for number, cells in enumerate(sheet.rows, 1):
            if not columns:
                columns = _columns(list(map(fold, cells)))
                continue
            query, name = (cells[at].strip() if at < len(cells) else "" for at in columns)
            if bool(query) != bool(name):
                raise InputError(f"{path.name}, row {number}: it needs both a query and an id.")
            pairs += [(query, name)] * bool(query)
    if not pairs:
        raise InputError(f"{path.name} needs a column headed query and one headed id or isbn.")
    return pairs


def _columns(headings: list[str]) -> tuple[int, int] | None:
    queries, books = ([at for at, cell in enumerate(headings) if cell in s] for s in (QUERY, BOOK))
    return (queries[0], books[0]) if queries and books else None
