"""Decodes web pages, whose declared encoding is often wrong and whose bytes are often damaged."""

import codecs
import re

_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?\s*([\w-]+)""", re.I)
_COMMON_HAN = re.compile(rb"[\xa1-\xa3\xb0-\xf7][\xa1-\xfe]")  # and punctuation, in GB 2312
_DAMAGE = re.compile("[\ufffd\ue000-\uf8ff]")
_ASCII = bytes(range(128))
# What browsers read each label as. UTF-16 is only believed with a byte-order mark.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "utf-16": "utf-8"}
_SERVER_DEFAULTS = {"iso8859-1", "ascii", "cp1252", "utf-8"}


def decode_page(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The text, and the encoding that it was found to be in."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace"), "utf-8"
    body = body.removeprefix(codecs.BOM_UTF8)
    declared = _declared(content_type.encode("ascii", "ignore") + b" " + body[:4096])
    if body.isascii():
        return body.decode(), next(iter(declared), "utf-8")
    high = len(body.translate(None, _ASCII))
    for encoding in ("utf-8", *declared):
        text = body.decode(encoding, "replace")
        if len(_DAMAGE.findall(text)) <= 0.02 * high:
            return text, encoding
    encoding = "gb18030" if 2 * len(_COMMON_HAN.findall(body)) > 0.6 * high else "cp1252"
    if encoding == "cp1252" and 4 * text.count("\ufffd") < high:
        return text, "utf-8"  # damaged, yet mostly as declared
    return body.decode(encoding, "replace"), encoding


def _declared(head: bytes) -> list[str]:
    """The encodings named, less those that servers send without looking."""
    names = []
    for label in _DECLARED.findall(head):
        try:
            name = codecs.lookup(label.decode()).name
            b"a".decode(name, "replace")  # refuses base64 and its like
        except (LookupError, UnicodeError):
            continue
        names.append(_MEANT.get(name, name))
    return [name for name in names if name not in _SERVER_DEFAULTS]
