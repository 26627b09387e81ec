"""What a name says of itself: 有机化学 is 化学, and the history of art is history."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontoshelf.text.folding import has_han
from ontoshelf.topics.terms import chinese_words, english_words
from ontoshelf.topics.terms.spelling import parts

IsSubject = Callable[[str], bool]

_CHINESE_AND = re.compile(r"以及|[与及、]|(?<![饱共调中缓])和(?![谐平声])")
_ENGLISH_AND = re.compile(r",? (?:and|&) |, ")
_PREPOSITION = re.compile(r" (?:of|in|for|on|with|by|to|from|at|as) (?:the )?")
_QUALIFIER = re.compile(r"\s*[(<\[].*")
# A thing so qualified is not what its head names.
_PRIVATIVE = re.compile(r"[非反无伪假准类前后抗]$|^(?:non|anti|pseudo|quasi|post|pre)$")
# Works on the theory or the history of a subject are works on that subject.
_ASPECT = re.compile(
    r"(?<=..)(?:基础理论|基本理论|理论|原理|方法论|方法|技术|应用|研究|基础|史)$"
    r"| (?:theory|research|method|technique)$"
)


class Reading(NamedTuple):
    kind: str
    parent: str  # a name key
    weight: float
    modifier: str = ""  # given when the name is just this and its head


def readings(key: str, is_subject: IsSubject) -> Iterator[Reading]:
    """The broader subjects that a name key holds."""
    name = _QUALIFIER.sub("", key)
    head = (_chinese_head if has_han(name) else _english_head)(name, is_subject)
    if head:
        yield head
    if (whole := _ASPECT.sub("", name)) != name and is_subject(whole):
        yield Reading("aspect", whole, 0.8)


def conjuncts(key: str) -> list[str]:
    """大气物理学与大气环境 covers both of those."""
    found = (_CHINESE_AND if has_han(key) else _ENGLISH_AND).split(key)
    return found if len(found) > 1 else []


def _chinese_head(name: str, is_subject: IsSubject) -> Reading | None:
    for cut in range(1, len(name) - 1):
        modifier, head = name[:cut], name[cut:]
        if is_subject(head) and _is_boundary(modifier, head, is_subject):
            if _PRIVATIVE.search(parts(modifier)[-1][:2]) and len(parts(modifier)[-1]) == 1:
                return None
            if _CHINESE_AND.search(modifier):
                return Reading("head", head, 0.3)
            return Reading("head", head, _chinese_weight(modifier, head), modifier.rstrip("的"))
    return None


def _is_boundary(modifier: str, head: str, is_subject: IsSubject) -> bool:
    """天文学 is no 文学, and 中国文化学 no 化学: the cut must not fall inside a word."""
    if modifier[-1].isascii() and head[0].isascii():
        return False
    if len(modifier) == 1:
        return len(head) > 2
    words = parts(modifier + head)
    at_a_word = any("".join(words[:count]) == modifier for count in range(len(words)))
    return at_a_word or (len(head) > 2 and is_subject(modifier)) or _ends_a_word(modifier, words)


def _ends_a_word(modifier: str, words: tuple[str, ...]) -> bool:
    last = parts(modifier)[-1]
    return len(last) > 1 and any(
        word.startswith(last) and len(word) > len(last) + 1 for word in words
    )


def _chinese_weight(modifier: str, head: str) -> float:
    """A short head has many senses: 神经网络 is not the 网络 of computing."""
    if head.endswith(chinese_words.FIELD_ENDINGS):
        return 0.9 if len(modifier) > 1 else 0.75
    return (0.85 if len(head) > 2 else 0.72) if len(modifier) > 1 else 0.6


def _english_head(name: str, is_subject: IsSubject) -> Reading | None:
    core, *rest = _PREPOSITION.split(name, maxsplit=1)
    words = core.split()
    for cut in range(0 if rest else 1, len(words)):
        head = " ".join(words[cut:])
        if not is_subject(head):
            continue
        if cut and (_PRIVATIVE.search(words[cut - 1]) or words[cut - 1] in ("and", "&", "or")):
            return None
        is_exact = cut + 1 < len(words) or head.endswith(english_words.FIELD_ENDINGS)
        modifier = " ".join(words[:cut]) if not rest else "" if cut else rest[0]
        return Reading("head", head, 0.9 if is_exact else 0.75, modifier)
    return None
