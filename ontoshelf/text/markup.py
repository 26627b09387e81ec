"""Measures XML, Turtle and JSON for parsers that have no limits of their own."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from ontoshelf import limits
from ontoshelf.errors import LimitError

_ENTITY = re.compile(r"""<!ENTITY[\s%]*+([^\s"'<]++)\s*+("[^"<]*+|'[^'<]*+)""")
_REFERENCE = re.compile(r"&([^\s&;]++);")
# Nothing needs its end, so that a file with none is still read in one pass.
_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<(?![!?])(?:[^<>"']++|"[^"]*+"?|'[^']*+'?)*+>?""",
    re.S,
)
_STRING = r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\]++|\\.)*+"?'''
_OPAQUE = "|".join([_STRING, _STRING.replace('"', "'"), r"<(?!<)[^<>\s]*+>?", r"#[^\r\n]*+"])
_NEXT_BRACKET = re.compile(
    rf"""(?:[^][(){{}}<>"'#\\]++|{_OPAQUE}|\\.?|>(?!>))*+([][(){{}}]|<<|>>|\Z)""", re.S
)
_STEPS = {**dict.fromkeys(("[", "(", "{", "<<"), 1), **dict.fromkeys(("]", ")", "}", ">>"), -1)}


def check_xml(text: str, name: str) -> None:
    _check_entities(text, name)
    _check_depth((_step(tag[0]) for tag in _TAG.finditer(text)), name)


def check_brackets(text: str, name: str) -> None:
    """For Turtle and JSON."""
    _check_depth((_STEPS.get(found[1], 0) for found in _NEXT_BRACKET.finditer(text)), name)


def _check_depth(steps: Iterable[int], name: str) -> None:
    if any(depth > limits.NESTING for depth in accumulate(steps)):
        raise limits.too_deep(name)


def _step(tag: str) -> int:
    return -1 if tag.startswith("</") else 0 if tag.startswith("<!") or tag.endswith("/>") else 1


def _check_entities(text: str, name: str) -> None:
    sizes: Counter[str] = Counter()
    for entity, quoted in _ENTITY.findall(text):
        size = len(quoted) - 1 + sum(sizes[inner] for inner in _REFERENCE.findall(quoted))
        sizes[entity] = max(sizes[entity], size)
        if size > limits.ENTITY:
            raise LimitError(
                f"{name} has an entity of over {limits.ENTITY:,} characters. Export it without."
            )
    if sizes:
        added = sum(sizes[used[1]] for used in _REFERENCE.finditer(text))
        limits.check_expansion(name, len(text), len(text) + added)
