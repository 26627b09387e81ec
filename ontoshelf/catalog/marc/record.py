"""A MARC record: its fields in order, none interpreted and none dropped."""

import re
from collections.abc import Iterable
from typing import NamedTuple

SUBFIELD = "\x1f"
LEADER = "LDR"
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ufffe\uffff]")
_PUNCTUATION = re.compile(r"\s*[/:;,=]\s*$|(?<=\w\w\w)\.$|(?<=\))\.$")


class Field(NamedTuple):
    tag: str
    body: str  # as in ISO 2709: two indicators, then each subfield after its delimiter

    @property
    def subfields(self) -> list[tuple[str, str]]:
        return [(part[0], part[1:].strip()) for part in self.body.split(SUBFIELD)[1:] if part]

    def values(self, codes: str) -> list[str]:
        return [value for code, value in self.subfields if code in codes and value]


class Record(list[Field]):
    """The leader is a field too, tagged LDR."""

    def tagged(self, *tags: str) -> list[Field]:
        return [field for field in self if field.tag in tags]

    def control(self, tag: str) -> str:
        return next((field.body for field in self if field.tag == tag), "")

    def all(self, tag: str, codes: str) -> list[str]:
        return [value for field in self.tagged(tag) for value in field.values(codes)]

    def first(self, tag: str, codes: str) -> str:
        return next(iter(self.all(tag, codes)), "")


def field(tag: str, indicators: str, subfields: Iterable[tuple[str, object]]) -> list[Field]:
    """The field with those subfields that have a value; none if none has."""
    parts = [f"{SUBFIELD}{code}{clean(str(value))}" for code, value in subfields if value]
    return [Field(tag, indicators + "".join(parts))] if parts else []


def repeated(
    tag: str, indicators: str, values: Iterable[str], *more: tuple[str, str]
) -> list[Field]:
    """A field for each value, which goes in $a."""
    return [each for value in values for each in field(tag, indicators, [("a", value), *more])]


def clean(text: str) -> str:
    """Text must not pass for the delimiters of fields and records."""
    return _CONTROL.sub(" ", text)


def unpunctuated(text: str) -> str:
    """Without the mark that MARC 21 puts before the next subfield."""
    return _PUNCTUATION.sub("", text)
