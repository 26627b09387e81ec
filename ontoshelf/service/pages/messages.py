"""Rewords for the workbench what the packages beneath say, in English, for the terminal.

It goes sentence by sentence. One that no pattern knows stays in English.
"""

import functools
import re

from ontoshelf.service.pages import language
from ontoshelf.service.pages.labels import label

LONGEST_SENTENCE = 600
_BREAK = re.compile(r"(?<=[.?]) (?=[A-Z`]|http)")
_TERMINAL = re.compile(r"`ontoshelf | --[a-z]")
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def reworded(message: str) -> str:
    first, *rest = (_by("messages.en", sentence) for sentence in _BREAK.split(message))
    sentences = [first, *(sentence for sentence in rest if not _TERMINAL.search(sentence))]
    if language.current() == "en":
        return " ".join(sentences)
    return " ".join(_by("messages.zh", sentence) for sentence in sentences).replace("。 ", "。")


def _by(catalogue: str, sentence: str) -> str:
    if len(sentence) <= LONGEST_SENTENCE:
        for pattern, wording in _patterns(catalogue):
            if match := pattern.fullmatch(sentence):
                return wording.format(**_values(catalogue, match.groupdict()))
    return sentence


def _values(catalogue: str, found: dict[str, str]) -> dict[str, str]:
    """{cause} is a message, {field} a book's field and {control} a form's. The rest is users'."""
    if "control" in found:
        found["control"] = label("control", found["control"])
    if "cause" in found:
        found["cause"] = _cause(catalogue, found["cause"])
    if "field" in found:
        found["field"] = " / ".join(label("field", one) for one in found["field"].split(" or "))
    return found


def _cause(catalogue: str, cause: str) -> str:
    """A phrase that ends a sentence has gained a full stop, which its pattern lacks."""
    if (said := _by(catalogue, cause)) != cause or not cause.endswith("."):
        return said
    said = _by(catalogue, cause[:-1])
    return cause if said == cause[:-1] else f"{said}。"


@functools.cache
def _patterns(catalogue: str) -> list[tuple[re.Pattern[str], str]]:
    return [(_compiled(key), text) for key, text in language.catalogue(catalogue).items()]


def _compiled(key: str) -> re.Pattern[str]:
    parts = PLACEHOLDER.split(key)
    pieces = (_group(part) if at % 2 else re.escape(part) for at, part in enumerate(parts))
    return re.compile("".join(pieces), re.S)


def _group(name: str) -> str:
    return f"(?P<{name}>{'[a-z_]+' if name == 'control' else '.+?'})"
