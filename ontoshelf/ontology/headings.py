"""The subject headings that the library's cataloguers have given its books."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from ontoshelf.catalog.book import Book
from ontoshelf.catalog.classmark import stem
from ontoshelf.ontology.lexicon import name_key
from ontoshelf.ontology.model import tidy
from ontoshelf.text.folding import HAN

_SUBDIVISION = re.compile(rf"--|——| [-–—] |(?<=[{HAN}])[-－–—]")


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
        number = (stem(book.classes[0]) or book.classes[0]) if written and book.classes else ""
        for key, label in written.items():
            found[key].spellings[label] += 1
            found[key].books.add(book.id)
            if number:
                found[key].numbers[number] += 1
    return {key: found[key] for key in sorted(found) if len(found[key].books) >= at_least}


def _forms(heading: str) -> list[tuple[str, str]]:
    whole = tidy(heading)
    labels = (label for label in (whole, main_heading(whole)) if any(map(str.isalpha, label)))
    return [(name_key(label), label) for label in labels]
