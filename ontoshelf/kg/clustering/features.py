"""The feature values of a subject: where it is used, what it lies under, and its words."""

import functools
import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ontoshelf.catalog import Book, stem
from ontoshelf.ontology import Thesaurus, main_heading
from ontoshelf.text import has_han, words

SAMPLE = 50_000  # books of each kind that are read
OPENING = 200  # characters of a summary
LONGEST_NAME = 5  # words
Name = tuple[str, ...]


class FeatureKind(StrEnum):
    """What a feature value begins with."""

    USE = "in "  # a page, a book, or a book's class
    WORD = "word "
    PLACE = "under "  # a parent, or the subject itself, which its children share


@dataclass(frozen=True)
class Features:
    values: dict[str, Counter[str]]  # by IRI, only for subjects that a page or a book uses
    uses: dict[str, int]  # how many pages and books that is


def gather(
    subjects: Thesaurus,
    term_pages: Mapping[str, Sequence[int]],
    books: Iterable[Book],
) -> Features:
    """The feature values of each subject that is used. `books` come from `sample_books`."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    for subject in subjects:
        if pages := term_pages.get(subject.term):
            values[subject.id].update(f"{FeatureKind.USE}page {page}" for page in pages)
            uses[subject.id] += len(pages)
    names = _Names(subjects)
    for book in books:
        for iri in names.in_book(book):
            values[iri].update([f"{FeatureKind.USE}book {book.id}", *_class_prefixes(book)])
            uses[iri] += 1
    for subject in subjects:
        if subject.id in values:
            values[subject.id].update(
                FeatureKind.PLACE + iri
                for iri in (subject.id, *subjects.taxonomy.parents(subject.id))
            )
            values[subject.id].update(wording(subject.label))
    return Features(dict(sorted(values.items())), dict(uses))


def wording(label: str) -> set[str]:
    """The label's words, and the bigrams of Chinese ones, so that 古文字 is like 古文字学."""
    own = words(label)
    pairs = [word[at : at + 2] for word in own if has_han(word) for at in range(len(word) - 1)]
    return {FeatureKind.WORD + piece for piece in own + pairs}


def _class_prefixes(book: Book) -> set[str]:
    """The book's class, from broad to narrow: TP3, TP391 and TP391.4."""
    stems = filter(None, map(stem, book.classes))
    return {f"{FeatureKind.USE}class {found[:end]}" for found in stems for end in (3, 5, 7)}


class _Names:
    """Finds subjects in a book's headings, or else in its title and the start of its summary."""

    def __init__(self, subjects: Thesaurus) -> None:
        self._iris: dict[Name, list[str]] = defaultdict(list)
        for subject in subjects:
            # Clusters are of the names that the library uses, not of a whole classification.
            if subject.term or subject.origin in ("heading", "cataloguer") or not subject.notation:
                texts = (*subject.labels, *subject.synonyms)
                for name in {tuple(words(text.value)) for text in texts} - {()}:
                    self._iris[name].append(subject.id)
        self._first_words = {name[0] for name in self._iris}
        self._in_heading = functools.cache(self._match_heading)

    def in_book(self, book: Book) -> set[str]:
        if book.subjects:
            return {iri for heading in book.subjects for iri in self._in_heading(heading)}
        texts = (book.full_title, book.summary[:OPENING])
        return {iri for text in texts if text for iri in self._in_text(words(text))}

    def _match_heading(self, heading: str) -> list[str]:
        forms = {heading, main_heading(heading)}
        return [iri for form in forms for iri in self._iris.get(tuple(words(form)), ())]

    def _in_text(self, text: list[str]) -> Iterator[str]:
        for start, word in enumerate(text):
            if word in self._first_words:
                for end in range(start + 1, min(start + LONGEST_NAME, len(text)) + 1):
                    yield from self._iris.get(tuple(text[start:end]), ())


def sample_books(ids: Iterable[int]) -> list[int]:
    """Up to `SAMPLE` of the ids, chosen by their hashes, so that each build reads much the same."""
    return heapq.nsmallest(SAMPLE, ids, key=lambda id: zlib.crc32(b"%d" % id))
