"""The subject headings that the library's cataloguers have given its books."""

import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

from ontoshelf.catalog.book import Book
from ontoshelf.catalog.classmark import stem
from ontoshelf.ontology.lexicon import name_key
from ontoshelf.ontology.model import tidy
from ontoshelf.text.folding import HAN, fold

MOST_TITLES = 200_000  # a sample tells as much
_SUBDIVISION = re.compile(rf"--|——| [-–—/,] |(?<=[{HAN}])[-－–—]")


@dataclass
class Heading:
    spellings: Counter[str] = field(default_factory=Counter)
    numbers: Counter[str] = field(default_factory=Counter)  # its books' class numbers
    books: set[int] = field(default_factory=set)

    @property
    def label(self) -> str:
        return min(self.spellings, key=lambda spelling: (-self.spellings[spelling], spelling))


def main_heading(heading: str) -> str:
    """人工智能 of 人工智能--研究."""
    return _SUBDIVISION.split(heading, maxsplit=1)[0].strip() or heading


def count_headings(books: Iterable[Book], at_least: int) -> dict[str, Heading]:
    """The headings of that many books or more, by name key."""
    found: dict[str, Heading] = defaultdict(Heading)
    forms = cache(_forms)
    for book in books:
        written = {key: label for subject in book.subjects for key, label in forms(subject)}
        number = _number(book) if written else ""
        for key, label in written.items():
            found[key].spellings[label] += 1
            found[key].books.add(book.id)
            if number:
                found[key].numbers[number] += 1
    return {key: found[key] for key in sorted(found) if len(found[key].books) >= at_least}


def numbers_by_title(books: Iterable[Book], keys: Collection[str]) -> dict[str, Counter[str]]:
    """For each name key, the class numbers of the books whose titles hold it."""
    by_opening: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        by_opening[key[:2]].append(key)
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for book in itertools.islice(books, MOST_TITLES) if keys else ():
        if number := _number(book):
            title = fold(book.title)
            openings = by_opening.keys() & map(operator.add, title, title[1:])
            for key in (key for opening in openings for key in by_opening[opening] if key in title):
                if not key.isascii() or re.search(
                    rf"(?<![a-z]){re.escape(key)}s?(?![a-z+#])", title
                ):
                    found[key][number] += 1
    return found


def _number(book: Book) -> str:
    return (stem(book.classes[0]) or book.classes[0]) if book.classes else ""


def _forms(heading: str) -> list[tuple[str, str]]:
    whole = tidy(heading)
    labels = (label for label in (whole, main_heading(whole)) if any(map(str.isalpha, label)))
    return [(name_key(label), label) for label in labels]
