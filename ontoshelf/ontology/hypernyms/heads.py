"""What a name says of itself: 有机化学 is 化学, and the history of art is history."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontoshelf.text import (
    has_han,
    in_dictionary,
    is_field,
    is_generic,
    join_words,
    phrase_parts,
    word_role,
)

IsSubject = Callable[[str], bool]

_CHINESE_AND = re.compile(r"以及|[与及、]|(?<![饱共调中缓])和(?![谐平声])")
_ENGLISH_AND = re.compile(r",? (?:and|&) |, ")
_PREPOSITION = re.compile(r" (?:of|in|for|on|with|by|to|from|at|as) (?:the )?")
_QUALIFIER = re.compile(r"\s*[(<\[].*")
# A thing so qualified is not what its head names.
_PRIVATIVE = re.compile(r"[非反无半伪假准类前后抗]|non|anti|pseudo|quasi|post|pre")
# Works on the theory or the history of a subject are works on that subject.
_ASPECT = re.compile(
    r"(?<=..)(?:基础理论|基本理论|理论|原理|方法论|方法|技术|应用|研究|基础|史)$"
    r"| (?:theory|research|method|technique|history)$|^(?:history|theory) of (?:the )?"
)
_CHINESE_STUDIES = ("{}科学与工程", "{}科学与技术", "{}学", "{}科学")
_ENGLISH_STUDIES = ("{} science", "{} study")
# Greek and Latin forms that English joins to a head without a space.
_COMBINING = re.compile(r"(?!pseudo)[a-z]{2,}o|tele|ultra|super|sub|hyper")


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
    elif not is_field(name) and (study := _study(name, is_subject)):
        yield Reading("study", study, 0.75)
    elif study := _study_of_modifier(name, is_subject):
        yield Reading("modifier", study, 0.75) if is_field(name) else Reading("theme", study, 0.7)


def conjuncts(key: str) -> list[str]:
    """The parts of a name that 与 or "and" joins, if it has any."""
    found = (_CHINESE_AND if has_han(key) else _ENGLISH_AND).split(key)
    return found if len(found) > 1 else []


def covered(key: str) -> list[str]:
    """The conjuncts that stand alone. In 海洋数据与信息科学, the last still leans on 海洋."""
    found = conjuncts(key) if has_han(key) else []  # English's share too much to tell
    return found if all(map(is_field, found)) else found[:1]


def _study(thing: str, is_subject: IsSubject) -> str | None:
    """The field that studies a thing: 教育学 for 教育, and soil science for soil."""
    patterns = _CHINESE_STUDIES if has_han(thing) else _ENGLISH_STUDIES
    return next(filter(is_subject, (pattern.format(thing) for pattern in patterns)), None)


def _study_of_modifier(name: str, is_subject: IsSubject) -> str | None:
    """教育心理学 belongs to 教育学 as well, and soil chemistry to soil science."""
    words = phrase_parts(name)
    if len(conjuncts(name)) or _PREPOSITION.search(name):
        return None
    for count in range(len(words) - 1, 0, -1):
        modifier = join_words(words[:count])
        if modifier.endswith("学") and is_subject(modifier):
            return modifier
        # Social psychology is a social science, but natural gas is no natural science.
        is_apt = has_han(name) or is_field(name) or word_role(words[count - 1]) == "n"
        is_apt = is_apt and len(modifier) > 1 and not is_generic(modifier)
        if is_apt and (study := _study(modifier, is_subject)) and study != name:
            return study
    return None


def _chinese_head(name: str, is_subject: IsSubject) -> Reading | None:
    *others, last = conjuncts(name) or [name]
    for cut in range(1, len(last) - 1):
        modifier, head = last[:cut], last[cut:]
        if not is_subject(head) or not _is_boundary(modifier, head, is_subject):
            continue
        if _PRIVATIVE.fullmatch(phrase_parts(modifier)[-1]):
            return None
        if not others:
            return Reading("head", head, _chinese_weight(modifier, head), modifier.rstrip("的"))
        # 灾害与风险地理学 shares its head, and 生物化学与分子生物学 does not.
        is_shared = head.endswith("学") and not any(map(is_field, others))
        return Reading("head", head, 0.75 if is_shared else 0.3)
    return None


def _is_boundary(modifier: str, head: str, is_subject: IsSubject) -> bool:
    """天文学 is no 文学, and 中国文化学 no 化学: the cut must not fall inside a word."""
    if modifier[-1].isascii() and head[0].isascii():
        return False
    if len(modifier) == 1:
        return len(head) > 2 and not any(in_dictionary(modifier + head[:n]) for n in (1, 2))
    if modifier in itertools.accumulate(phrase_parts(modifier + head)):
        return True
    is_whole = is_subject(modifier) or in_dictionary(modifier)
    return is_whole and (len(head) > 2 or not in_dictionary(modifier[-1] + head[0]))


def _chinese_weight(modifier: str, head: str) -> float:
    """A short head has many senses: 神经网络 is not the 网络 of computing."""
    if is_field(head):
        return 0.9 if len(modifier) > 1 else 0.75
    return (0.85 if len(head) > 2 else 0.72) if len(modifier) > 1 else 0.6


def _english_head(name: str, is_subject: IsSubject) -> Reading | None:
    if name.count(",") == 1 and not re.search(r" (?:and|&) ", name):
        name = " ".join(reversed(name.split(", ")))  # an inverted heading: Chemistry, Organic
    core, *rest = _PREPOSITION.split(name, maxsplit=1)
    words = core.split()
    for cut in range(0 if rest else 1, len(words)):
        head = " ".join(words[cut:])
        if not is_subject(head):
            continue
        if cut and (_PRIVATIVE.fullmatch(words[cut - 1]) or words[cut - 1] in ("and", "&", "or")):
            return None
        is_exact = cut + 1 < len(words) or is_field(head)
        modifier = " ".join(words[:cut]) if not rest else "" if cut else rest[0]
        return Reading("head", head, 0.9 if is_exact else 0.75, modifier)
    return None if rest else _joined_head(name, is_subject)


def _joined_head(word: str, is_subject: IsSubject) -> Reading | None:
    """Biochemistry is chemistry."""
    for cut in range(3, len(word) - 6):
        if _COMBINING.fullmatch(word[:cut]) and is_subject(head := word[cut:]):
            return Reading("head", head, 0.8 if is_field(head) else 0.6)
    return None
