"""A page's words, in the forms that relevance and the frontier work on."""

from collections import Counter
from dataclasses import dataclass

from ontoshelf.crawler.document import Document
from ontoshelf.text.segment import words


@dataclass(frozen=True, slots=True)
class Wording:
    counts: dict[str, int]


def wording_of(document: Document) -> Wording:
    return Wording(Counter(words(document.text)))
