"""Abbreviations, both ways, as the library's own titles, names and summaries use them.

A short form takes characters from the long one in order, as 非遗 does from 非物质文化遗产, or its
words' initials. Many pairs do that by chance, so the books must also show that the two are one.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from ontoshelf.indexing import Index, spans
from ontoshelf.recommend.usage import Usage
from ontoshelf.text import HAN, cosine, has_han, is_chinese_word, join_words, short_words, tokens

MOST_WORDS = 6  # of a query that is searched for abbreviations
MOST_TRIED = 6  # long forms, those in most titles first
MOST_VARIANTS = 2
TOGETHER = 0.05  # of the books with the commoner form, the least share that has both
FEWEST = 2  # books that make such a share count
SAME_CLASSES, NEAR_CLASSES = 0.85, 0.2  # cosines between the classes of their books
FEWEST_CLASSED = 4  # books
CLASS_LENGTH = 4  # characters of a class number
_CHINESE = re.compile(f"[{HAN}]+")


def variants(text: str, index: Index) -> list[str]:
    """The text with one abbreviation spelt out, or one name cut short: the longest first."""
    words = short_words(text)
    if len(words) > MOST_WORDS:
        return []
    found: dict[str, None] = {}
    for start, end, phrase in sorted(spans(words, MOST_WORDS), key=lambda span: -len(span[2])):
        if other := _long_form(phrase, index) or _short_form(phrase, index):
            found[join_words([*words[:start], other, *words[end:]])] = None
    return list(found)[:MOST_VARIANTS]


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` could stand for `long`, by its spelling alone."""
    if not has_han(short):
        return short == _initials(long)
    rest = iter(long[1:])
    return (
        len(short) + 2 <= len(long) <= 4 * len(short)
        and short[0] == long[0]
        and short[-1] in long[-2:]
        and all(character in rest for character in short[1:])
        # 国际法 only omits a word of 国际经济法, which makes it broader.
        and short[:2] != long[:2]
        and short[-2:] != long[-2:]
        and short not in long
        and len(tokens(long)[-1]) > 1
    )


def _long_form(short: str, index: Index) -> str | None:
    if not 2 <= len(short) <= (3 if has_han(short) else 5):
        return None
    phrases = index.phrases
    fitting = _fitting(short, index)
    likeliest = sorted(fitting, key=lambda long: -phrases.titles(long))[:MOST_TRIED]
    used = cache(partial(Usage, index=index))
    return next((long for long in likeliest if _are_one(used(short), used(long), index)), None)


def _fitting(short: str, index: Index) -> list[str]:
    """The library's phrases that it could stand for. Thousands may begin as it does."""
    with_last = (long for long in index.phrases.starting(short[0]) if short[-1] in long)
    return [long for long in with_last if abbreviates(short, long)]


def _short_form(long: str, index: Index) -> str | None:
    known = [short for short in sorted(set(_cuts(long))) if short in index.phrases]
    fitting = [short for short in known if abbreviates(short, long)]
    used = cache(partial(Usage, index=index))
    return next((short for short in fitting if _are_one(used(short), used(long), index)), None)


def _cuts(long: str) -> Iterator[str]:
    if " " in long:
        yield _initials(long)
    elif _CHINESE.fullmatch(long):
        yield from (long[0] + mid + last for mid in ("", *long[1:-1]) for last in long[-2:])


def _initials(phrase: str) -> str:
    return "".join(word[0] for word in phrase.split())


def _are_one(short: Usage, long: Usage, index: Index) -> bool:
    """Whether books use the two together or, since many have only a title, in the same classes."""
    shared = short.shared(long)
    if shared >= max(FEWEST, TOGETHER * max(short.books, long.books)):
        return True
    ones, others = short.classes(CLASS_LENGTH), long.classes(CLASS_LENGTH)
    likeness = cosine(ones, others)
    if min(ones.total(), others.total()) >= FEWEST_CLASSED and likeness >= SAME_CLASSES:
        return True
    # With less to go by, it must hold no word in its own right, and fit just one name.
    is_possible = likeness >= NEAR_CLASSES if ones and others else True
    return (
        (not short.books or (short.books >= FEWEST and (shared > 0 or is_possible)))
        and has_han(short.phrase)
        and not any(map(is_chinese_word, (short.phrase, short.phrase[:2], short.phrase[-2:])))
        and _names(short.phrase, index) == [long.phrase]
    )


def _names(short: str, index: Index) -> list[str]:
    """The names and common phrases that it could stand for, without those that extend another."""
    names = [
        long
        for long in _fitting(short, index)
        if index.phrases.titles(long) >= FEWEST or index.subjects.meaning(long) is not None
    ]
    return [name for name in names if not any(other in name for other in set(names) - {name})]
