"""ISO 2709, the exchange format.

Fields are found by their terminators, not by the directory's lengths, which are wrong in every
file that an editor has converted to another encoding. What a record says of its own encoding is
as often wrong, so the bytes decide.
"""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ontoshelf.catalog.marc.record import LEADER, SUBFIELD, Field, Record
from ontoshelf.errors import InputError

FIELD_END, RECORD_END = b"\x1e", b"\x1d"
LONGEST_FIELD, LONGEST_RECORD = 9999, 99_999
BETWEEN_RECORDS = b"\r\n\x00\x1a \xef\xbb\xbf"
_HAN_BYTES = re.compile(rb"[\x81-\xfe]{4}")  # MARC-8 never has so many high bytes in a row


def is_iso2709(head: bytes) -> bool:
    return (
        re.match(rb"\d{5}[ -~]{19}[0-9A-Za-z]{12,}\x1e", head.lstrip(BETWEEN_RECORDS)) is not None
    )


def split(path: Path) -> Iterator[bytes]:
    """Each record's bytes. Only the last can lack its terminator."""
    rest = b""
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            *whole, rest = (rest[: 10 * LONGEST_RECORD] + chunk).split(RECORD_END)
            yield from (data.lstrip(BETWEEN_RECORDS) + RECORD_END for data in whole)
    if rest.strip(BETWEEN_RECORDS):
        yield rest


def parse(data: bytes) -> Record:
    if not data.endswith(RECORD_END):
        raise InputError("the record is cut short")
    head, *bodies = data[:-1].removesuffix(FIELD_END).split(FIELD_END)
    entries = [head[start : start + 12].decode("latin-1") for start in range(24, len(head), 12)]
    if not bodies or len(entries) != len(bodies):
        raise InputError("the record's directory does not match its fields")
    tags = [entry[:3] for entry in sorted(entries, key=lambda entry: entry[7:])]
    texts = _decoded(bodies, is_marc21="245" in tags)
    leader = Field(LEADER, head[:24].decode("latin-1"))
    return Record([leader, *map(Field, tags, texts)])


def _decoded(bodies: list[bytes], is_marc21: bool) -> list[str]:
    data = FIELD_END.join(bodies)
    encodings = ["utf-8", "gb18030"] if not is_marc21 or _HAN_BYTES.search(data) else ["utf-8"]
    for encoding in [] if is_marc21 and b"\x1b" in data else encodings:
        try:
            return unicodedata.normalize("NFC", data.decode(encoding)).split(FIELD_END.decode())
        except UnicodeDecodeError:
            continue
    if not is_marc21:
        raise InputError("the record is in neither UTF-8 nor GB18030")
    return [SUBFIELD.join(map(_marc8, body.split(SUBFIELD.encode()))) for body in bodies]


def _marc8(data: bytes) -> str:
    from pymarc import marc8_to_unicode

    try:
        return marc8_to_unicode(data, hide_utf8_warnings=True)
    except UnicodeDecodeError:
        raise InputError("the record is in neither UTF-8 nor MARC-8") from None


def serialise(record: Record, encoding: str) -> bytes:
    directory, data = b"", b""
    for tag, body in record[1:]:
        encoded = body.encode(encoding) + FIELD_END
        if len(encoded) > LONGEST_FIELD:
            raise InputError(f"field {tag} is too long for ISO 2709")
        directory += f"{tag}{len(encoded):04}{len(data):05}".encode()
        data += encoded
    base = 24 + len(directory) + 1
    if (length := base + len(data) + 1) > LONGEST_RECORD:
        raise InputError("the record is too long for ISO 2709")
    leader = f"{length:05}{record[0].body[5:12]}{base:05}{record[0].body[17:24]}"
    return leader.encode("ascii", "replace") + directory + FIELD_END + data + RECORD_END
