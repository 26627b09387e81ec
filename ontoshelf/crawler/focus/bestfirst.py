"""The frontier that learns. It gathers evidence, and ranks all its URLs again as that grows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ontoshelf.crawler import urls
from ontoshelf.crawler.entry import Entry, Lesson
from ontoshelf.crawler.focus.frontier import Frontier
from ontoshelf.crawler.focus.promise import Evidence, Numbers, Vector, promise
from ontoshelf.crawler.focus.target import Target
from ontoshelf.crawler.focus.wording import terms_of

MEMORY = 2000  # the latest pages, from which it learns
FAMILY = 4  # letters


class _Page(NamedTuple):
    membership: float
    terms: Numbers
    counts: Numbers
    targets: Numbers
    context_terms: Numbers  # of all its links, end to end
    context_lengths: Numbers


class BestFirst(Frontier):
    def __init__(self, target: Target, topic_words: Mapping[str, float]) -> None:
        super().__init__()
        self._columns: defaultdict[str, int] = defaultdict(count().__next__)
        self._folder_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._family_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._families: list[int] = []
        self._rows: dict[Entry, int] = {}
        self._anchors: list[Numbers] = []
        self._folders: list[int] = []
        self._pages: dict[int, _Page] = {}
        self._waiting: dict[Entry, int] = {}
        self._ranking: list[Entry] = []  # those that wait and are not yet queued
        self._news = 0  # pages learned from since the last ranking
        self._phrases = self._weighted(_by_term(target.phrases()))
        examples = [{t: math.log1p(n) for t, n in terms.items()} for terms in target.examples()]
        self._hints = [self._weighted(terms) for terms in (*examples, _by_term(topic_words))]

    def add(self, entries: Sequence[Entry]) -> None:
        self._waiting.update((entry, self._row(entry)) for entry in entries)

    def pop(self, host: str) -> Entry:
        entry = super().pop(host)
        del self._waiting[entry]
        return entry

    def keep_only(self, wanted: Callable[[Entry], bool]) -> None:
        super().keep_only(wanted)
        self._waiting = {entry: row for entry, row in self._waiting.items() if wanted(entry)}
        self._ranking = list(filter(wanted, self._ranking))

    def learn(self, page: Entry, lesson: Lesson, linked: Sequence[Entry]) -> None:
        contexts = [context.split() for _, context in lesson.links]
        self._pages.pop(self._row(page), None)
        self._pages[self._row(page)] = _Page(
            lesson.membership,
            self._terms(lesson.terms),
            _numbers(lesson.terms.values()),
            _numbers(map(self._row, linked)),
            self._terms(term for context in contexts for term in context),
            _numbers(map(len, contexts)),
        )
        if len(self._pages) > MEMORY:
            del self._pages[next(iter(self._pages))]
        self._news += 1

    def prepare(self, budget: int) -> None:
        """Ranks again when 5% of the pages that it remembers are new."""
        dry = not any(self.queues.values())
        if self._waiting and (self._news > len(self._pages) // 20 or (dry and not self._ranking)):
            self._ranking, self._news = self._ranked(), 0
            self.queues.clear()
        if self._ranking and not any(self.queues.values()):
            # Only what the budget can reach is queued, or a host with nothing good to offer would
            # spend it while the better ones wait out their delays.
            super().add([self._ranking.pop() for _ in range(min(budget, len(self._ranking)))])

    def _ranked(self) -> list[Entry]:
        """The best last, and of equals the first found."""
        waiting, rows = list(self._waiting), _numbers(self._waiting.values())
        scores = promise(self._evidence())[rows] if self._pages else np.zeros(len(rows))
        return [waiting[place] for place in np.argsort(-scores, kind="stable")[::-1]]

    def _evidence(self) -> Evidence:
        new_terms = islice(self._columns, len(self._families), None)
        self._families += [self._family_numbers[term[:FAMILY]] for term in new_terms]
        pages = list(self._pages.values())
        terms, counts, targets, context_terms, context_lengths = (
            np.concatenate(arrays) for arrays in list(zip(*pages, strict=True))[1:]
        )
        return Evidence(
            pages=self._matrix(terms, [len(page.terms) for page in pages], counts),
            memberships=np.array([page.membership for page in pages]),
            page_urls=_numbers(self._pages),
            anchors=self._matrix(np.concatenate(self._anchors), list(map(len, self._anchors))),
            folders=_numbers(self._folders),
            families=_numbers([*self._families, 0]),
            sources=np.repeat(np.arange(len(pages)), [len(page.targets) for page in pages]),
            targets=targets,
            contexts=self._matrix(context_terms, context_lengths),
            phrases=self._vector([self._phrases]),
            hints=self._vector(self._hints),
        )

    def _row(self, entry: Entry) -> int:
        if entry not in self._rows:
            self._rows[entry] = len(self._rows)
            self._anchors.append(self._terms(entry.anchor.split()))
            self._folders.append(self._folder_numbers[urls.folder(entry.url)])
        elif len(self._anchors[self._rows[entry]]) <= entry.anchor.count(" "):  # a fuller one came
            self._anchors[self._rows[entry]] = self._terms(entry.anchor.split())
        return self._rows[entry]

    def _terms(self, terms: Iterable[str]) -> Numbers:
        return _numbers(map(self._columns.__getitem__, terms))

    def _weighted(self, weights: Mapping[str, float]) -> tuple[Numbers, Vector]:
        values = np.array(list(weights.values()), float)
        return self._terms(weights), values / (np.linalg.norm(values) or 1)

    def _vector(self, parts: Iterable[tuple[Numbers, Vector]]) -> Vector:
        vector = np.zeros(len(self._columns) + 1)
        for columns, weights in parts:
            vector[columns] += weights
        return vector

    def _matrix(
        self, columns: Numbers, lengths: Sequence[int] | Numbers, values: Numbers | None = None
    ) -> sparse.csr_array:
        data = np.ones(len(columns)) if values is None else values.astype(float)
        starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        return sparse.csr_array((data, columns, starts), (len(lengths), len(self._columns) + 1))


def _by_term(phrases: Mapping[str, float]) -> dict[str, float]:
    lightest_first = sorted(phrases, key=phrases.__getitem__)
    return {term: phrases[phrase] for phrase in lightest_first for term in terms_of(phrase)}


def _numbers(values: Iterable[int]) -> Numbers:
    return np.fromiter(values, np.int64)
