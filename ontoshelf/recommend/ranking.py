"""Scores every book on a shelf for a query, by its subjects, its words and its class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoshelf.indexing.arrays import Array, find
from ontoshelf.indexing.assigning import Source
from ontoshelf.indexing.index import Index
from ontoshelf.indexing.keys import key_of
from ontoshelf.indexing.postings import Entries
from ontoshelf.indexing.shelf import Shelf
from ontoshelf.recommend.expansion import Expansion, expand
from ontoshelf.recommend.linking import Relation, Step, class_number, link, taught
from ontoshelf.recommend.query import Words

# What other evidence is worth once a classifier of the named subject has weighed the book's text.
ALREADY_WEIGHED = {Source.CLASSES: 0.1, Source.HEADINGS: 0.1, Source.PAGES: 0.3}
CLASSMATES, CLASS_PRIOR = 1.5, 3.0
CERTAINTY = 1.5  # a full match of words alone is then a chance of about 0.7


@dataclass(frozen=True)
class Evidence:
    """What speaks for each book of a shelf. Each array runs from 0 to about 1."""

    words: Array
    subjects: dict[Source, Array]
    classmates: Array
    total: Array


def chance(total: Array) -> Array:
    """Independent pieces of evidence add up; their sum becomes a chance."""
    chances: Array = -np.expm1(-CERTAINTY * np.maximum(total, 0))
    return chances


class Ranking:
    """One query, linked and expanded."""

    def __init__(
        self, index: Index, text: str, limits: Expansion, known: list[Step] | None = None
    ) -> None:
        self.index = index
        self.limits = limits
        self.words = Words.of(text, index)
        links = link(self.words, index, limits.sources) + (known or []) if limits.sources else []
        self.steps = expand(links, index, limits)
        self._numbers = np.fromiter(self.steps, np.int64)
        self._weights = np.array([step.weight for step in self.steps.values()], np.float32)
        self._direct: dict[Shelf, Evidence] = {}

    def evidence(self, shelf: Shelf) -> Evidence:
        direct = self._direct_evidence(shelf)
        classmates = self._classmates(shelf)
        total = direct.total + CLASSMATES * classmates * self._unweighed(shelf)
        return Evidence(direct.words, direct.subjects, classmates, total)

    def assignments(self, shelf: Shelf, source: Source) -> Entries:
        """Books' subjects among those reached, each valued by its chance and its weight."""
        found = shelf.subjects[source].gather(self._numbers)
        return Entries(
            self._numbers[found.keys], found.rows, found.values * self._weights[found.keys]
        )

    def _direct_evidence(self, shelf: Shelf) -> Evidence:
        if shelf not in self._direct:
            words = self.words.match(shelf)
            subjects = {source: self._by_subject(shelf, source) for source in Source}
            catalogued = np.maximum(subjects[Source.CATALOGUED], self._by_number(shelf))
            # A mention of the subject named and a match of the words are one piece of evidence.
            text = np.maximum(words, subjects[Source.MENTIONED])
            guessed = np.max([subjects[source] for source in ALREADY_WEIGHED], axis=0)
            total = np.maximum(catalogued, guessed) + text * self._unweighed(shelf)
            self._direct[shelf] = Evidence(words, subjects, np.zeros_like(total), total)
        return self._direct[shelf]

    def _by_subject(self, shelf: Shelf, source: Source) -> Array:
        weights = self._weights * (source in self.limits.sources)
        if source in ALREADY_WEIGHED and self._taught:
            weights = weights * np.where(self._on_subject, 1, ALREADY_WEIGHED[source])
        return shelf.subjects[source].peaks(self._numbers, weights, len(shelf))

    def _by_number(self, shelf: Shelf) -> Array:
        """A class number finds its books even when no scheme goes that deep."""
        number = class_number(self.words.text)
        keys = np.array([key_of(f"class {number}")] if number else [], np.uint64)
        return shelf.classes.peaks(keys, np.ones(1), len(shelf))

    @cached_property
    def _taught(self) -> set[Source]:
        named = [step for step in self.steps.values() if step.relation is Relation.NAMED]
        return taught(named, self.index) & self.limits.sources

    @cached_property
    def _on_subject(self) -> Array:
        """Which of the subjects reached are the one named, or beneath it."""
        down = (Relation.NAMED, Relation.NARROWER)
        steps = self.steps.values()
        return np.array([all(s.relation in down for s in step.path()) for step in steps], bool)

    def _unweighed(self, shelf: Shelf) -> Array:
        worth = np.ones(len(shelf), np.float32)
        for source in self._taught:
            weighed = shelf.columns.get(f"guessed_{source}", shelf is self.index.offers)
            worth = np.where(weighed, np.minimum(worth, ALREADY_WEIGHED[source]), worth)
        return worth

    def _classmates(self, shelf: Shelf) -> Array:
        """How fully the books that match fill each of a book's classes."""
        if not len(shelf.classes.keys) or not self.limits.sources:
            return np.zeros(len(shelf), np.float32)
        matches, sizes = np.zeros(len(shelf.classes.keys)), np.full(1, CLASS_PRIOR)
        for other in self.index.shelves:
            if other is shelf or self.limits.uses("holdings"):
                direct = np.minimum(self._direct_evidence(other).total, 1.5)
                rows = np.flatnonzero(direct >= 0.2)
                found = other.classes_by_row.sums(rows, direct[rows] ** 2, len(other.classes.keys))
                shared, places = find(other.classes.keys, shelf.classes.keys)
                matches[shared] += found[places]
                sizes = sizes + other.classes.counts(shelf.classes.keys)
        filled = np.flatnonzero(matches)
        shares = (matches / sizes)[filled] / 1.5**2
        return np.sqrt(shelf.classes.sums(shelf.classes.keys[filled], shares**2, len(shelf)))
