"""The index of some books, which can be cut down, joined with others, and saved."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ontoshelf.indexing import arrays
from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.assigning import Source
from ontoshelf.indexing.postings import Postings

TABLES = ("words", "wholes", "class_numbers", *Source)
NAMES = "names.json"


@dataclass(frozen=True)
class Section:
    """Books are rows, in the order of their ids."""

    tables: dict[str, Postings]
    columns: dict[str, Array]
    names: dict[str, list[str]]  # of publishers and the like, whose columns hold places in these

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = {name: Postings.load(folder / name) for name in TABLES}
        columns = {name: saved for name, saved in arrays.load(folder).items() if name != "revision"}
        return cls(tables, columns, json.loads((folder / NAMES).read_bytes()))

    def save(self, folder: Path) -> None:
        arrays.save(folder, **self.columns)
        for name, table in self.tables.items():
            table.save(folder / name)
        (folder / NAMES).write_text(json.dumps(self.names), "utf-8")

    @classmethod
    def join(cls, sections: Sequence["Section"]) -> Self:
        """Of different books. It empties their tables as it goes, which halves the memory."""
        ids = np.concatenate([section.columns["id"] for section in sections])
        order = np.argsort(ids)
        ends = np.cumsum([len(section.columns["id"]) for section in sections])
        rows = np.split(np.argsort(order).astype(np.int32), ends[:-1])
        names = {
            facet: sorted({name for section in sections for name in section.names[facet]})
            for facet in sections[0].names
        }
        columns = {
            name: np.concatenate([section._column(name, names) for section in sections])[order]
            for name in sections[0].columns
        }
        tables = {
            name: Postings.merged([section.tables.pop(name) for section in sections], rows)
            for name in TABLES
        }
        return cls(tables, columns, names)

    def only(self, kept: Array) -> "Section":
        """With the rows that a mask keeps."""
        tables = {name: table.only(kept) for name, table in self.tables.items()}
        columns = {name: column[kept] for name, column in self.columns.items()}
        names = {}
        for facet, known in self.names.items():
            used, columns[facet] = np.unique(columns[facet], return_inverse=True)
            names[facet] = [known[place] for place in used.tolist()]
        return Section(tables, columns, names)

    def _column(self, name: str, names: dict[str, list[str]]) -> Array:
        """With a facet's places taken from `names`."""
        if name not in names:
            return self.columns[name]
        places = [bisect_left(names[name], own) for own in self.names[name]]
        renumbered: Array = np.array(places, np.int32)[self.columns[name]]
        return renumbered
