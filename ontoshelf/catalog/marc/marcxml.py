"""MARC as XML, whatever the namespace: MARCXML, MarcXchange, or an SRU reply that holds them."""

from collections.abc import Iterable
from typing import Any

from ontoshelf.catalog.marc.record import LEADER, SUBFIELD, Field, Record, clean
from ontoshelf.catalog.readers import xml

NAMESPACES = {"marc21": "http://www.loc.gov/MARC21/slim", "cnmarc": "info:lc/xmlns/marcxchange-v1"}


def parse(element: Any) -> Record:
    """Empty for an element that only wraps a record, as SRU's own <record> does."""
    fields = []
    for child in element:
        name, tag = xml.name(child), child.get("tag", "").zfill(3)[:3]
        if name in ("leader", "controlfield"):
            fields.append(Field(LEADER if name == "leader" else tag, clean(child.text or "")))
        elif name == "datafield":
            indicators = "".join((child.get(each) or " ")[0] for each in ("ind1", "ind2"))
            parts = (SUBFIELD + (part.get("code") or " ")[0] + xml.text(part) for part in child)
            fields.append(Field(tag, indicators + "".join(parts)))
    return Record(fields)


def serialise(records: Iterable[Record], format_: str) -> bytes:
    from lxml import etree
    from lxml.builder import ElementMaker

    make = ElementMaker(namespace=NAMESPACES[format_], nsmap={None: NAMESPACES[format_]})
    root = make.collection(*(make.record(*(_element(make, f) for f in each)) for each in records))
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _element(make: Any, field: Field) -> Any:
    if field.tag == LEADER:
        return make.leader(clean(field.body))
    if SUBFIELD not in field.body:
        return make.controlfield(clean(field.body), {"tag": clean(field.tag)})
    indicators = clean(field.body.partition(SUBFIELD)[0]).ljust(2)
    parts = (make.subfield(clean(value), code=clean(code)) for code, value in field.subfields)
    return make.datafield(*parts, {"tag": clean(field.tag)}, ind1=indicators[0], ind2=indicators[1])
