"""The rows of a spreadsheet as text, whichever way it was saved."""

import csv
import datetime
import io
import itertools
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontoshelf import limits
from ontoshelf.errors import InputError
from ontoshelf.text import workbooks
from ontoshelf.text.decode import decode

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DELIMITERS = "\t,;|"
MOST_COLUMNS = 1024
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|head|meta|body|table|style|div|!--)", re.I)
_is_wrapped = re.compile(r"""="(.*)"|'([=+@-].*|\d{5,}[Xx]?)""", re.S).fullmatch
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\x00\x1a"


@dataclass(frozen=True)
class Sheet:
    name: str  # "" in a text file
    rows: Iterator[list[str]]  # every row from the first, empty ones too; cells are stripped


def sheets(path: Path) -> Iterator[Sheet]:
    """Reads xlsx, xls, ods, CSV, TSV and HTML tables. The content decides, not the name."""
    limits.check_size(path, limits.WHOLE_FILE)
    data = path.read_bytes()
    if data.startswith((ZIP, OLE)):
        return _workbook(data, path.name)
    text = decode(data, path.name)
    if _MARKUP.match(text):
        return _markup(text, path.name)
    return iter([Sheet("", _delimited(text))])


def _workbook(data: bytes, name: str) -> Iterator[Sheet]:
    import python_calamine

    try:
        if data.startswith(ZIP):
            workbooks.check(zipfile.ZipFile(io.BytesIO(data)), name, len(data))
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.iter_rows() if sheet.height else ()
            yield Sheet(title, (_texts(row) for row in rows))
    except python_calamine.PasswordError:
        raise InputError(f"{name} has a password. Save a copy without one.") from None
    except (python_calamine.CalamineError, *_DAMAGED_ZIP) as error:
        raise InputError(
            f"{name} is damaged, or is not a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None


def _texts(row: list[Any]) -> list[str]:
    return [cell.strip(_PADDING) if type(cell) is str else _text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that Excel shows: 58, not 58.0 or 57.99999999999999
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds")
    return str(cell)


def _delimited(text: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="").readlines()
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        lines[0], delimiter = "", stated[1]
    else:
        delimiter = max(DELIMITERS, key=lambda each: _regularity(lines[:200], each))
    for row in _records(lines, delimiter):
        cells = [cell.strip(_PADDING) for cell in row]
        joined = "\n".join(("", *cells))
        yield list(map(_unwrapped, cells)) if "\n=" in joined or "\n'" in joined else cells


def _unwrapped(cell: str) -> str:
    """Exports write ="0123" or '0123 to keep Excel from making a number, or a formula, of it."""
    found = _is_wrapped(cell)
    return found[1] or found[2] or "" if found else cell


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int, bool]:
    """How many rows this delimiter cuts into one width, and that width. Commas win a tie."""
    widths = Counter(len(row) for row in _records(lines, delimiter) if any(row))
    count, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))
    is_chance = count < 2 <= widths.total() or 4 * count < widths.total()
    return (0, 0, delimiter == ",") if is_chance else (count, width, delimiter == ",")


def _records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """A stray quotation mark spoils its own line at most, and never swallows later ones."""
    done = 0
    while done < len(lines):
        start = done
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                done = start + reader.line_num
                yield row
        except csv.Error:
            yield _loosely(lines[done], delimiter)
            done += 1


def _loosely(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:^|{mark})(?: *"((?:[^"]|"")*)"\s*?(?={mark}|$)|([^{mark}]*))', line)
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def _markup(text: str, file: str) -> Iterator[Sheet]:
    """HTML tables, and Excel 2003's XML: library systems export both under the name .xls."""
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = lxml.etree.fromstring(text.encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise limits.too_deep(file)  # the parser would leave out the rest
    tables = [] if root is None else list(root.iter("table"))
    for number, table in enumerate(tables, 1):
        name = table.getparent().get("ss:name") or (f"table {number}" if len(tables) > 1 else "")
        yield Sheet(name, _grid(table.xpath("tr | */tr | row")))


def _grid(rows: list[Any]) -> Iterator[list[str]]:
    """A cell that spans others stands in the first of them, as in a workbook."""
    covered: dict[int, int] = {}  # column: the last row that a cell from above reaches
    for number, row in enumerate(rows):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th", "cell"):
            while covered.get(len(cells), -1) >= number or len(cells) + 1 < _span(cell, "ss:index"):
                cells.append("")
            width = max(_span(cell, "colspan"), _span(cell, "ss:mergeacross") + 1)
            reach = number + _span(cell, "rowspan") - 1
            covered |= dict.fromkeys(range(len(cells), len(cells) + width), reach)
            cells += [_cell_text(cell), *itertools.repeat("", width - 1)]
            if len(cells) > MOST_COLUMNS:
                break
        yield cells


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "")
    return min(int(value[:9]), MOST_COLUMNS) if value.isdecimal() else 0


def _cell_text(cell: Any) -> str:
    for line_break in cell.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    return _unwrapped(" ".join(cell.text_content().split()))
