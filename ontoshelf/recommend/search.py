"""One query over the offers or the holdings: every book's score, and the reasons for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoshelf.catalog import Book
from ontoshelf.indexing import Array, BookIndex, Whole, best
from ontoshelf.messages import Message
from ontoshelf.recommend.expansion import ExpandedQuery
from ontoshelf.recommend.linking import Step
from ontoshelf.recommend.model import Model, fitted
from ontoshelf.recommend.query import Query
from ontoshelf.recommend.ranking import EVEN_ODDS, Ranking
from ontoshelf.recommend.signals.base import Labeller, Reason, Signal
from ontoshelf.recommend.signals.likeness import Likeness
from ontoshelf.recommend.signals.top_results import Reader
from ontoshelf.recommend.signals.verdicts import Verdicts
from ontoshelf.recommend.syllabus import is_outline

ENOUGH = 2.0  # sure books, or more that are less sure: with fewer, a broader subject is tried
MOST_BROADER = 2  # subjects
JUST_UNDER = 0.49  # the most that a book can score for a broader subject, or a whole syllabus
AT_LEAST = {Whole.ISBN: 1.0, Whole.AUTHOR: 0.9, Whole.TITLE: 0.6}  # for a query that is this field
MOST_REASONS = 3
WORTH_SAYING = 0.25  # of the strongest reason
_EXACT = {
    Whole.ISBN: Message("has this ISBN"),
    Whole.TITLE: Message("has this very title"),
}


@dataclass(frozen=True, slots=True)
class Explanation:
    reasons: tuple[Message, ...]
    words: tuple[str, ...]  # those of the query that the book has
    path: tuple[str, ...]  # from the book's subject to the query's
    broader: str  # the broader subject that the book is on, if it is listed for that


class Search:
    """The query is ranked whole, and so is each subject that it lists. A book has its best score.

    When little is on the subject, the books on the nearest broader one follow, under even odds.
    """

    def __init__(
        self,
        query: ExpandedQuery,
        books: BookIndex,
        read: Reader,
        verdicts: Verdicts | None = None,
        model: Model | None = None,
    ) -> None:
        self.query, self.books, self._verdicts = query, books, verdicts
        self._read, self._model = read, model or fitted()
        index, asked = query.index, query.query
        self._exact = asked.exact(books)
        parts = [
            (ExpandedQuery(Query.describing(part.text, index), index, query.limits), weight)
            for part, weight in asked.parts
        ]
        if translation := None if parts else query.translation:
            parts.append((query.moved_to(translation), translation.weight))
        self._rankings = [
            Ranking(query, books, read, self._model, has_one_pass=bool(translation)),
            *(Ranking(each, books, read, self._model) for each, _ in parts),
        ]
        # The whole of a syllabus is mostly of courses and weeks.
        whole = JUST_UNDER if asked.parts and is_outline(asked.typed) else 1
        weights = [whole, *(weight for _, weight in parts)]
        self._weighed = [r.scores * w for r, w in zip(self._rankings, weights, strict=True)]
        self.on_subject = self._overruled(np.maximum.reduce(self._weighed))
        self._broader: list[tuple[Step, Ranking]] = []
        self.on_broader = np.zeros_like(self.on_subject)  # for the books that are listed for that
        self.scores = self._with_broader()

    @cached_property
    def steps(self) -> dict[int, Step]:
        """The subjects that the query and its parts were linked or expanded to."""
        found: dict[int, Step] = {}
        for ranking in self._rankings:
            for number, step in ranking.query.steps.items():
                if number not in found or step.is_within > found[number].is_within:
                    found[number] = step
        return found

    @property
    def broader(self) -> list[Step]:
        """The broader subjects that were searched as well."""
        return [step for step, _ in self._broader]

    @property
    def other_wordings(self) -> tuple[str, ...]:
        """The query's abbreviation or full form, and its name in another language."""
        asked = self.query.query
        translated = [] if asked.parts else [each.query.words for each in self._rankings[1:]]
        return tuple(wording.text for wording in (*asked.variants, *translated))

    @property
    def sought(self) -> Array:
        """The rows whose ISBN or title the query is."""
        return np.union1d(self._exact[Whole.ISBN], self._exact[Whole.TITLE])

    def leave_out(self, book_id: int) -> None:
        for scores in (self.scores, self.on_subject, self.on_broader):
            scores[self.books.rows([book_id])] = 0

    def explain(self, rows: Array, books: Sequence[Book], labeller: Labeller) -> list[Explanation]:
        """For each of these rows and its book."""
        rankings = [*self._rankings, *(ranking for _, ranking in self._broader)]
        own = [weighed[rows] * (self.on_broader[rows] == 0) for weighed in self._weighed]
        above = [r.scores[rows] * (self.on_broader[rows] > 0) for _, r in self._broader]
        winners, found = np.argmax([*own, *above], axis=0), {}
        for winner in np.unique(winners).tolist():
            places, ranking = np.flatnonzero(winners == winner), rankings[winner]
            step = next((step for step, each in self._broader if each is ranking), None)
            strengths = [(s, p.tolist()) for s, p in ranking.strengths(rows[places])]
            for at, place in enumerate(places.tolist()):
                signals = [(values[at], signal) for signal, values in strengths if values[at]]
                reasons = self._reasons(ranking, signals, int(rows[place]), books[place], labeller)
                found[place] = _explanation(list(reasons), step, labeller)
        return [found[place] for place in range(len(rows))]

    def _rank_broader(self, step: Step) -> Ranking:
        """It has books or pages, beside which the encoder and feedback add only time."""
        query = self.query.moved_to(step, off={"encoder"})
        return Ranking(query, self.books, self._read, self._model, has_one_pass=True)

    def _overruled(self, scores: Array) -> Array:
        """With what is known outright: an ISBN, an author, a title, and librarians' verdicts."""
        for field, rows in self._exact.items():
            scores[rows] = np.maximum(scores[rows], AT_LEAST[field])
        return self._verdicts.applied(scores) if self._verdicts else scores

    def _with_broader(self) -> Array:
        own = self.on_subject
        scarcity = 1 - (own[best(own, 20)] ** 2).sum() / ENOUGH
        if scarcity <= 0 or self.query.query.parts or len(self._exact[Whole.ISBN]):
            return own
        steps = [step for step in self.query.broader if not self.query.leads_away_from(step)]
        steps.sort(key=lambda step: self.query.index.sizes[step.subject])
        self._broader = [(s, self._rank_broader(s)) for s in steps[:MOST_BROADER]]
        above = np.maximum.reduce([self.on_broader, *(r.scores for _, r in self._broader)])
        if self._verdicts:
            above[self._verdicts.rejected] = 0
        gain = np.maximum(JUST_UNDER - own, 0) * above * np.sqrt(scarcity)
        self.on_broader = above * ((above >= EVEN_ODDS) & (own < EVEN_ODDS) | (gain > own))
        return self._rankings[0].with_places_kept(own + gain)

    def _reasons(
        self,
        ranking: Ranking,
        signals: list[tuple[float, Signal]],
        row: int,
        book: Book,
        labeller: Labeller,
    ) -> Iterator[Reason]:
        """The strongest first. What a reader cannot check is said only when there is no more."""
        yield from (Reason(text) for field, text in _EXACT.items() if row in self._exact[field])
        verdict = self._verdicts.reason(row) if self._verdicts else None
        found = [verdict] if verdict else []
        strongest = max((strength for strength, _ in signals), default=0)
        vague = [signal for _, signal in signals if isinstance(signal, Likeness)]
        for strength, signal in signals:
            if signal not in vague and (reason := signal.reason(row, book, labeller)):
                found.append((strength, reason))
        # Words of the query are always worth quoting.
        found = [pair for pair in found if pair[0] >= WORTH_SAYING * strongest or pair[1].words]
        found = [pair for pair in found if not pair[1].is_broader] or found
        yield from (reason for _, reason in sorted(found, key=lambda pair: -pair[0]))
        if not found:
            last = [*vague, *filter(None, [ranking.top_results])]
            yield from filter(None, (signal.reason(row, book, labeller) for signal in last))


def _explanation(reasons: list[Reason], broader: Step | None, labeller: Labeller) -> Explanation:
    words = next((reason.words for reason in reasons if reason.words), ())
    steps = [reason.step for reason in reasons if reason.step]
    step = next((each for each in steps if each.is_within and each.before), next(iter(steps), None))
    # A mention of the very words searched for is said once, as words.
    said = [r.message for r in reasons if not (words and r.repeats_words)]
    path, label = labeller.path(step) if step else (), ""
    if broader:
        path, label = (*path[:-1], *labeller.path(broader)), labeller.label(broader.subject)
        said.insert(0, Message("on the broader subject {subject}", subject=label))
    said = said[:MOST_REASONS] or [Message("only faintly related")]
    return Explanation(
        tuple(message.translated(labeller.language) for message in dict.fromkeys(said)),
        () if broader else words,
        path,
        label,
    )
