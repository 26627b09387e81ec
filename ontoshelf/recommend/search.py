"""One query over one shelf: every book's score, after feedback, and the grounds for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoshelf.indexing.arrays import Array
from ontoshelf.indexing.assigning import Source
from ontoshelf.indexing.shelf import Shelf
from ontoshelf.recommend.feedback import Judgement
from ontoshelf.recommend.linking import Step
from ontoshelf.recommend.query import Words
from ontoshelf.recommend.ranking import Ranking, chance

APPROVED = 3.0
LIKE_APPROVED, LIKE_REJECTED = 0.8, 0.5
LATEST = 20  # verdicts of each kind that teach about other books


@dataclass(frozen=True, slots=True)
class Grounds:
    """Why one book has its score. Each strength runs from 0 to about 1."""

    words: float
    subjects: tuple[tuple[float, Source, Step], ...]  # the best from each source, strongest first
    classmates: float
    like_approved: float
    approved: bool


class Search:
    def __init__(self, ranking: Ranking, shelf: Shelf, judgements: Sequence[Judgement] = ()):
        self.ranking = ranking
        self.shelf = shelf
        self._evidence = ranking.evidence(shelf)
        latest = {judgement.book: judgement for judgement in judgements}.values()
        approved = [judgement for judgement in latest if judgement.approves]
        rejected = [judgement for judgement in latest if not judgement.approves]
        self._approved = shelf.rows(judgement.book for judgement in approved)
        self._like_approved, like_rejected = self._like(approved), self._like(rejected)
        # Books on one query share its words, so only a greater likeness to the rejected counts.
        doubt = LIKE_REJECTED * np.maximum(like_rejected - self._like_approved, 0)
        total = (self._evidence.total + LIKE_APPROVED * self._like_approved) * (1 - doubt)
        total[self._approved] += APPROVED
        total[shelf.rows(judgement.book for judgement in rejected)] = 0
        self.scores = chance(total)

    def grounds(self, rows: Array) -> list[Grounds]:
        subjects: dict[int, list[tuple[float, Source, Step]]] = {row: [] for row in rows.tolist()}
        for source in Source:
            found = self.ranking.assignments(self.shelf, source)
            found = found.where(np.isin(found.rows, rows))
            found = found.where(np.argsort(found.values, kind="stable"))
            for row, number in dict(
                zip(found.rows.tolist(), found.keys.tolist(), strict=True)
            ).items():
                strength = float(self._evidence.subjects[source][row])
                subjects[row].append((strength, source, self.ranking.steps[number]))
        approved = set(self._approved.tolist())
        return [
            Grounds(
                float(self._evidence.words[row]),
                tuple(sorted(subjects[row], key=lambda found: -found[0])),
                float(self._evidence.classmates[row]),
                float(self._like_approved[row]),
                row in approved,
            )
            for row in rows.tolist()
        ]

    def _like(self, judgements: list[Judgement]) -> Array:
        likeness = np.zeros(len(self.shelf), np.float32)
        for judgement in judgements[-LATEST:]:
            words = Words.of(judgement.text, self.ranking.index)
            likeness = np.maximum(likeness, words.match(self.shelf))
        return likeness
