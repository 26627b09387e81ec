"""A classifier of the subject, trained on the holdings or on the pages, finds the book likely."""

from functools import cached_property

import numpy as np

from ontoshelf.catalog import Book
from ontoshelf.indexing import Array, Source
from ontoshelf.recommend.linking import Step
from ontoshelf.recommend.signals.base import (
    Assigned,
    Features,
    Labeller,
    Reason,
    Signal,
    strongest_reason,
)

MOST_NARROWER = 60  # subjects, the nearest first


class LikeHoldings(Signal):
    FEATURES = ("class", "heading", "narrower_guess")
    CONTEXT = ("examples", "precision")

    def score(self) -> Features:
        query, named = self.query, self.query.named
        self._steps = {Source.CLASSES: self._highest_classes(), Source.HEADINGS: named}
        narrower = [step for step in query.within if step.before]
        self._groups = [
            *(Assigned(query, self.books, steps, source) for source, steps in self._steps.items()),
            Assigned(query, self.books, narrower[:MOST_NARROWER], *self._steps),
        ]
        return {name: each.peaks for name, each in zip(self.FEATURES, self._groups, strict=True)}

    def features(self, rows: Array) -> Features:
        """The context is that of the classifiers that read a book: none, if it is catalogued."""
        read = {source: np.zeros(len(rows)) for source in self._steps}
        for source in self._steps.keys() & self.query.limits.sources:
            counts = self.query.index.classifiers.examples(source)
            count = sum(counts[step.subject] for step in self._steps[source])
            read[source] = count * self.books.columns[f"guessed_{source}"][rows]
        examples = np.maximum(*read.values())
        precision = np.where(examples > 0, self._precision if examples.any() else 0, 1)
        return (
            super().features(rows)
            | {f"read_for_{source}": counts > 0 for source, counts in read.items()}
            | {"examples": examples, "precision": precision}
        )

    def reason(self, row: int, book: Book, labeller: Labeller) -> Reason | None:
        return strongest_reason(self._groups, row, labeller)

    def _highest_classes(self) -> list[Step]:
        """Those within the subject that have a classifier, and lie beneath no other that has.

        A named class that has one stands alone: 管理学 is C93 before it is a whole category of
        disciplines, whose classes then count as narrower.
        """
        examples = self.query.index.classifiers.examples(Source.CLASSES)
        return [step for step in self.query.named if examples[step.subject]] or [
            step
            for step in self.query.within
            if examples[step.subject] and not any(examples[up.subject] for up in step.path()[1:])
        ]

    @cached_property
    def _precision(self) -> float:
        """Of the holdings that name the query, the share that are catalogued on its subject."""
        held = self.query.index.held_sample
        on = Assigned(self.query, held, self.query.within, Source.CATALOGUED).peaks > 0
        naming = self.query.naming(held)
        return float((on[naming].sum() + 1) / (len(naming) + 2))


class LikePages(Signal):
    FEATURES = ("pages", "pages_lead", "pages_place")

    def score(self) -> Features:
        """By the pages on the subject or beneath it, or else on one that the query may mean."""
        query = self.query
        # 法学 is a discipline before it is a whole category of them, whose pages then do not count.
        steps = [*query.with_narrower(query.with_pages or query.named), *query.described]
        self._assigned = Assigned(query, self.books, steps, Source.PAGES)
        return {"pages": self._assigned.peaks}

    def features(self, rows: Array) -> Features:
        pages = self.scores["pages"][rows]
        # The more subjects the pages have, the less each can get, so this compares with the best.
        lead = pages / np.maximum(self.books.best_by_pages[rows], 1e-6)
        # And this compares its rank with the number of books that the chances add up to.
        ranked = np.sort(self.scores["pages"][self.scores["pages"] > 0])
        rank = len(ranked) - np.searchsorted(ranked, pages)
        place = (pages > 0) * ranked.sum() / np.maximum(ranked.sum() + rank, 1)
        has_pages = np.full(len(rows), bool(self.query.with_pages) and pages.any())
        return {"pages": pages, "pages_lead": lead, "pages_place": place, "has_pages": has_pages}

    def reason(self, row: int, book: Book, labeller: Labeller) -> Reason | None:
        return self._assigned.reason(row, labeller)
