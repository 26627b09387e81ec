"""Books from MARC records."""

from collections.abc import Iterator

from ontoshelf.catalog.marc import cnmarc, common, iso2709, marc21, marcxml
from ontoshelf.catalog.marc.record import LEADER, Record
from ontoshelf.catalog.readers import xml
from ontoshelf.catalog.readers.entry import Layout, Line, Reading
from ontoshelf.errors import InputError

CNMARC, MARC21 = Layout("cnmarc"), Layout("marc21")


def read_iso2709(reading: Reading) -> Iterator[Line]:
    for number, data in enumerate(iso2709.split(reading.path), 1):
        try:
            record = iso2709.parse(data)
        except InputError as error:
            reading.reject(number, str(error))
        else:
            yield from _line(record, number, reading)


def read_xml(reading: Reading) -> Iterator[Line]:
    records = filter(None, map(marcxml.parse, xml.elements(reading.path, "record")))
    for number, record in enumerate(records, 1):
        yield from _line(record, number, reading)


def _line(record: Record, number: int, reading: Reading) -> Iterator[Line]:
    layout, read = (MARC21, marc21.read) if record.tagged("245") else (CNMARC, cnmarc.read)
    texts = {name: text for name, text in read(record).items() if text}
    if record.control(LEADER)[5:6] == "d":
        reading.reject(number, "the record is marked as deleted")
    elif "title" not in texts:
        reading.reject(number, "the record has no title, in 200 $a or 245 $a")
    else:
        original = [tag + body for tag, body in record]
        yield Line("", number, texts | common.read_order(record), layout, original)
