"""Finds an xlsx file's formulas that have no value, which would be read as empty cells.

A program other than a spreadsheet saves a formula without working it out.
"""

import io
import re
import zipfile

MARK = "\ue000no value"  # begins with a private character, so that no cell holds it
_SIGNS = (b"</f>", b":f>", b' t="e"')  # quicker to look for
_CELL = re.compile(rb"<(\w+:|)c( [^<>]*+|)(?<!/)>((?:[^<]++|<(?!/?(?:\w+:)?c[ >/]))*+)</\1c>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ANY_VALUE = re.compile(rb"<(?:\w+:)?v[ >/]")
_VALUE = re.compile(rb"<(?:\w+:)?(?:v(?: [^<>/]*)?>[^<]|is>)")
_PLACE = re.compile(rb' r="\w+"')


def marked(data: bytes) -> bytes | None:
    """The workbook with `MARK` in each such cell; None if it has none."""
    archive, changed = zipfile.ZipFile(io.BytesIO(data)), {}
    for name in archive.namelist():
        sheet = archive.read(name) if "worksheets/" in name else b""
        if any(sign in sheet for sign in _SIGNS) and (new := _CELL.sub(_cell, sheet)) != sheet:
            changed[name] = new
    if not changed:
        return None
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as rewritten:
        for name in dict.fromkeys(archive.namelist()):
            rewritten.writestr(name, changed.get(name) or archive.read(name))
    return copy.getvalue()


def _cell(cell: re.Match[bytes]) -> bytes:
    prefix, attributes, content = cell.groups()
    if b' t="e"' in attributes:
        is_unknown = b"#N/A" not in content  # which is how a look-up says "none"
    else:  # the type `str` with an empty value is a formula that gives ""
        value = _ANY_VALUE if b' t="str"' in attributes else _VALUE
        is_unknown = bool(_FORMULA.search(content)) and not value.search(content)
    if not is_unknown:
        return cell[0]
    place, mark = b"".join(_PLACE.findall(attributes)), MARK.encode()
    return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (prefix, place, prefix, mark, prefix, prefix)
