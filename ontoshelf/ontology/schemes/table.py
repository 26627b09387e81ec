"""Reads a scheme from a table of labels, with or without notations and broader classes."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ontoshelf.errors import InputError
from ontoshelf.ontology.ids import mint
from ontoshelf.ontology.model import Origin, Subject, Text, label_of, tidy
from ontoshelf.ontology.schemes.outline import outline
from ontoshelf.ontology.schemes.resources import first_of_each_language
from ontoshelf.ontology.schemes.scheme import Scheme
from ontoshelf.text.folding import fold
from ontoshelf.text.table import sheets

HEADINGS = {
    "label": "label preflabel caption name term 类名 类目 类目名称 名称 主题词 学科名称 标签",
    "notation": "notation code classnumber 分类号 类号 代码 编号 学科代码",
    "broader": "broader parent 上位类 上位类号 上位词 上级 上级代码 父类",
    "english": "english labelen 英文 英文名 英文名称",
    "synonyms": "synonyms altlabel altlabels 同义词 别名 入口词",
    "note": "note definition scopenote 注释 说明 定义",
}
_FIELDS = {heading: name for name, headings in HEADINGS.items() for heading in headings.split()}
_SEVERAL = re.compile(r"[;；|]")
TITLE_ROWS = 10  # at most, above the headings


class Entry(NamedTuple):
    row: int
    label: str = ""
    notation: str = ""
    broader: str | None = None  # None in a table without the column
    english: str = ""
    synonyms: str = ""
    note: str = ""


def read_entries(path: Path) -> list[Entry]:
    found = [entries for sheet in sheets(path) if (entries := _entries(sheet.rows)) is not None]
    if not found:
        raise InputError(
            f"{path.name} has no column headed label. Add a first row with the heading label "
            "and, if you have them, notation and broader."
        )
    return [entry for entries in found for entry in entries]


def to_scheme(entries: Sequence[Entry], name: str) -> Scheme:
    scheme = Scheme(name)
    firsts: dict[str, Entry] = {}
    placed: list[tuple[str, Entry]] = []
    for entry in entries:
        if not entry.label:
            scheme.problems.append(f"Row {entry.row} has no label.")
            continue

        id = mint("scheme", name, *_key(entry))
        if (first := firsts.setdefault(id, entry)) is not entry:
            scheme.problems += _clash(first, entry)
        _add(scheme, id, entry)
        placed.append((id, entry))
    finder = _Finder(scheme)
    for id, entry in placed:
        if entry.broader is None:
            scheme.links += [(id, parent) for parent in finder.by_prefix(entry.notation)]
        for written in _split(entry.broader or ""):
            found = finder.named(written, id)
            if len(found) != 1:
                count = "several classes" if found else "no class"
                scheme.problems.append(f"Row {entry.row}: its broader {written} names {count}.")
                found = [] if found else finder.by_prefix(written)  # a copy with gaps
            scheme.links += [(id, parent) for parent in found]
    return scheme


def _key(entry: Entry) -> tuple[str, ...]:
    return (fold(entry.notation),) if entry.notation else ("", fold(entry.label))


def _clash(first: Entry, entry: Entry) -> list[str]:
    """Rows with one key make one class, which is not always what was meant."""
    rows = f"Rows {first.row} and {entry.row}"
    if fold(first.label) != fold(entry.label):
        return [f"{rows} share the notation {entry.notation}, and so are one class with two names."]
    if not entry.notation and first.broader != entry.broader:
        return [f"{rows} make {entry.label} one class with two parents. Notations would part them."]
    return []


def _entries(rows: Iterable[Sequence[str]]) -> list[Entry] | None:
    numbered = enumerate(rows, 1)
    for _, headings in itertools.islice(numbered, TITLE_ROWS):
        fields = [_FIELDS.get(re.sub(r"[\W_]|^skos:", "", fold(cell))) for cell in headings]
        if "label" in fields:
            columns = {name: fields.index(name) for name in fields if name}
            return [_entry(number, row, columns) for number, row in numbered if any(map(tidy, row))]
    return None


def _entry(number: int, row: Sequence[str], columns: dict[str, int]) -> Entry:
    cells = {name: tidy(row[at]) if at < len(row) else "" for name, at in columns.items()}
    return Entry(number, **cells)


def _split(cell: str) -> list[str]:
    return [part.strip() for part in _SEVERAL.split(cell) if part.strip()]


def _add(scheme: Scheme, id: str, entry: Entry) -> None:
    """A class may take several rows, one for each broader class or further label."""
    known = scheme.subjects.get(id, Subject(id, (), Origin.SCHEME))
    names = [*known.labels, label_of(entry.label)]
    names += [Text(entry.english, "en")] if entry.english else []
    labels = first_of_each_language(names)
    synonyms = {*names, *known.synonyms, *map(label_of, _split(entry.synonyms))}.difference(labels)
    notes = (label_of(entry.note),) if entry.note else known.notes
    scheme.subjects[id] = Subject(
        id, labels, Origin.SCHEME, tuple(sorted(synonyms)), entry.notation, scheme.name, notes=notes
    )


class _Finder:
    """Finds a broader class in the table or, failing that, in the outline."""

    def __init__(self, scheme: Scheme) -> None:
        self._indexes: list[dict[str, list[str]]] = []
        for subjects in (scheme.subjects.values(), outline().subjects.values()):
            notations, labels = defaultdict(list), defaultdict(list)
            for subject in subjects:
                notations[fold(subject.notation)].append(subject.id)
                labels[fold(subject.label)].append(subject.id)
            self._indexes += [notations, labels]

    def named(self, written: str, child: str) -> list[str]:
        key = fold(written)
        for index in self._indexes:
            if found := [id for id in index.get(key, ()) if id != child]:
                # A category and a discipline of the outline may share a label; take the latter.
                return found[-1:] if index is self._indexes[-1] else found
        return []

    def by_prefix(self, notation: str) -> list[str]:
        """The class with the longest notation that begins this one."""
        key, (own, _, built_in, _) = fold(notation), self._indexes
        found = next((own[key[:end]] for end in range(len(key) - 1, 0, -1) if key[:end] in own), [])
        is_second_level = re.fullmatch(r"\d{4}[\dz]\d", key)
        return found or (built_in.get(key[:4], []) if is_second_level else [])
