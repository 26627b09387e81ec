"""Ranks the books of one index on one subject: signals, candidates, and two passes of the model."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from ontoshelf.indexing import Array, BookIndex, best, distinct, highest
from ontoshelf.ontology import name_key
from ontoshelf.recommend.expansion import PLAIN, ExpandedQuery
from ontoshelf.recommend.model import Curves, Model, Situation
from ontoshelf.recommend.signals.base import Features, Signal
from ontoshelf.recommend.signals.captions import Captions
from ontoshelf.recommend.signals.catalogued import Catalogued
from ontoshelf.recommend.signals.class_prior import ClassPrior
from ontoshelf.recommend.signals.classifiers import LikeHoldings, LikePages
from ontoshelf.recommend.signals.likeness import Likeness
from ontoshelf.recommend.signals.mentions import Mentions
from ontoshelf.recommend.signals.near_subjects import NearSubjects
from ontoshelf.recommend.signals.top_results import Reader, TopResults
from ontoshelf.recommend.signals.words import WordMatch
from ontoshelf.text import is_field

SIGNALS = (
    Catalogued,
    WordMatch,
    Mentions,
    LikeHoldings,
    LikePages,
    NearSubjects,
    Captions,
    ClassPrior,
    Likeness,
)
EVEN_ODDS = 0.5
# A catalogue's labels cannot teach what naming a subject is worth, since a book that plainly does
# often lacks the label. So it has a least score: a feature, the strength that it needs, that score.
ALWAYS = (("phrase", 0.78, 0.5), ("mention", 0.7, 0.5))  # in a title
WITHOUT_CLASSIFIER = (
    ("phrase", 0.78, 0.6),
    ("mention", 0.7, 0.6),
    ("phrase", PLAIN, 0.4),  # twice in a summary
    ("phrase", 0.4, 0.2),  # once
    ("mention", 0.4, 0.2),
    ("listed_phrase", 0.78, 0.2),  # 会计 in a title, for 会计学
)
# With a class, the name of a narrower subject is often in another sense: 形式语言 in a book on art.
WITHOUT_CLASS = (("narrower_mention", 0.7, 0.5),)
# Its class lifts the most typical books, and one that applies the subject elsewhere must keep up.
WITH_CLASS = (("phrase", 0.78, 0.7), ("mention", 0.7, 0.7))
FEW = 30  # books; when no more have a phrase, once in a summary is plain enough
KEPT_PLACES = 20  # so far down, pages cost none of those few its place
MARGIN = 0.02  # by which it then leads
MISLEADING = 0.3  # a name is, if a smaller share of the holdings that have it are on its subject
UNKNOWN = 0.35  # the most that a guess can score, for a phrase that next to nothing here has
OTHER_PAGES = 0.6  # what the pages on a narrower or guessed subject are worth, beside its own
STATED = 8.0  # log odds; so much, as a reason, is what a record says outright
MOST = 0.8  # of the candidates
POOL = 900  # of the first pass's best books, which the second pass scores again
MOST_ENCODED = 3000  # candidates; among more, the encoder costs much and adds little

_Kind = TypeVar("_Kind", bound=Signal)


class Ranking:
    def __init__(
        self,
        query: ExpandedQuery,
        books: BookIndex,
        read: Reader,
        model: Model,
        known: Iterable[Signal] = (),
        *,
        has_one_pass: bool = False,
    ) -> None:
        """`known` are signals that another ranking of the same words has worked out."""
        self.query, self.books = query, books
        self._read, self._model, self._has_one_pass = read, model, has_one_pass
        kept = {type(signal): signal for signal in known}
        self.signals = [kept.get(kind) or kind(query, books) for kind in SIGNALS]
        self.top_results: TopResults | None = None

    @cached_property
    def scores(self) -> Array:
        """Each book's probability of being on the subject; 0 if nothing speaks for it."""
        scores = np.zeros(len(self.books), np.float32)
        rows, features = self.first_pass()
        scores[rows] = probabilities(self._model, features)
        if len(rows) and self._wants_feedback(features):
            rows, features = self.second_pass(scores.copy())
            first, second = scores[rows], probabilities(self._model, features)
            # Feedback finds more books, but where the first pass knows much it blurs their order.
            is_mean = (features["has_class"] | features["is_description"]) & (first > 0)
            scores[rows] = np.where(is_mean, (first + second) / 2, second)
        scores = self._signal(Catalogued).overruled(scores)
        if self.query.is_unknown:
            plain, scores = scores[self._plain], UNKNOWN * scores**2
            scores[self._plain] = plain
        if self._before_pages is not None:
            scores[self._plain] = np.maximum(scores[self._plain], self._before_pages[self._plain])
        return self.with_places_kept(scores)

    def with_places_kept(self, scores: Array) -> Array:
        """Lifts the few books that name the subject, until no more are ahead of them than would
        be without the pages. Pages may be on another sense of the name."""
        if (before := self._before_pages) is None or len(self._plain) > FEW:
            return scores
        if is_field(name_key(self.query.words.text)):
            return scores  # books in every field mention 数学, and its pages tell better
        named = self._plain[before[self._plain] > 0]
        was, now = (np.delete(each, self._plain) for each in (before, scores))
        was, now = -was[best(was, KEPT_PLACES)], np.r_[now[best(now, KEPT_PLACES)], 0]
        ahead = np.searchsorted(was, -before[named])
        rivals = now[np.minimum(ahead, len(now) - 1)] * (ahead < KEPT_PLACES)
        scores[named] = np.maximum(scores[named], rivals + MARGIN * (1 - rivals) * before[named])
        return scores

    def first_pass(self) -> tuple[Array, Features]:
        """The candidates' rows, and their features."""
        rows = _candidates(self.signals)
        return rows, _features(self.signals, rows)

    def second_pass(self, first: Array) -> tuple[Array, Features]:
        """The same, with the feedback from the first pass's scores."""
        vectors = self.query.index.offer_vectors if self._signal(Likeness).scores else None
        top = self.top_results = TopResults(self.query, self.books, first, self._read, vectors)
        rows = distinct(np.concatenate([highest(first, POOL), *top.candidates]))
        return rows, _features([*self.signals, top], rows)

    def strengths(self, rows: Array) -> list[tuple[Signal, Array]]:
        """What each signal adds to these books' log odds; a trace, if it has any evidence."""
        features, found = _features(self.signals, rows), list[tuple[Signal, Array]]()
        terms = [(c.terms(features), mask) for c, mask in applicable(self._model, features)]
        stated = _floors(features) | {"catalogued": features["catalogued"]}
        for signal in self.signals:
            if own := [name for name in signal.FEATURES if name in features]:
                added = [mask * sum(each.get(name, 0) for name in own) for each, mask in terms]
                added += [STATED * stated[name] for name in own if name in stated]
                has = np.any([features[name] for name in own], axis=0)
                found.append((signal, has * np.max(added, axis=0, initial=1e-6)))
        return found

    def _wants_feedback(self, features: Features) -> bool:
        """It adds nothing where the query is a class, and most books say whether they are in it."""
        is_class = self.query.composition or self.query.has_classifier
        is_settled = is_class and features["has_class"].mean() > MOST
        return self.query.is_wording and not (is_settled or self._has_one_pass)

    def _signal(self, kind: type[_Kind]) -> _Kind:
        return next(signal for signal in self.signals if isinstance(signal, kind))

    @cached_property
    def _plain(self) -> Array:
        """The rows of the books that plainly name the subject."""
        phrase = self._signal(WordMatch).scores["phrase"]
        return np.flatnonzero(phrase >= PLAIN if np.count_nonzero(phrase) > FEW else phrase > 0)

    @cached_property
    def _before_pages(self) -> Array | None:
        """The scores without the pages' evidence, if that could have lowered any such book."""
        query = self.query
        if not (query.limits.uses("pages") and len(self._plain)):
            return None
        reached = query.steps if len(self._plain) <= FEW else [step.subject for step in query.named]
        is_learned = not query.index.subjects.learned.isdisjoint(reached)
        if not (is_learned or self._signal(LikePages).scores["pages"].any()):
            return None
        before = query.without_pages()
        is_alike = before.named == query.named and before.captions == query.captions
        same = (WordMatch, ClassPrior, *[Likeness] * (is_alike or not query.captions))
        if before.within == query.within:
            same += (Catalogued, Mentions, LikeHoldings)
        known = [signal for signal in self.signals if isinstance(signal, same)]
        ranking = Ranking(
            before, self.books, self._read, self._model, known, has_one_pass=self._has_one_pass
        )
        return ranking.scores


def situations(features: Features) -> dict[Situation, Array]:
    """Masks of the books in each situation. A book may be in two that have a classifier."""
    is_read, has_class = features["examples"] > 0, features["has_class"]
    has_pages = features.get("has_pages", np.zeros_like(is_read))
    is_phrase = ~features["is_description"]
    neither = is_phrase & ~is_read & ~has_pages
    return {
        Situation.CLASSES: features["read_for_classes"],
        Situation.HEADINGS: features["read_for_headings"],
        Situation.PAGES: has_pages,
        Situation.CLASSED: neither & has_class,
        Situation.UNCLASSED: neither & ~has_class,
        Situation.DESCRIPTION: ~is_phrase & ~is_read & ~has_pages,
    }


def applicable(model: Model, features: Features) -> Iterator[tuple[Curves, Array]]:
    """The curves that score any of these books, each with its weight for every book.

    A classifier adds to what a class number says, and cannot take from it. Nor can the pages on
    another subject take from anything.
    """
    masks = situations(features)
    masks[Situation.CLASSED] = features["has_class"] & ~features["is_description"]
    if "pages" in features:
        pages = np.maximum(masks[Situation.PAGES], OTHER_PAGES * (features["pages"] > 0))
        # Some subject of the pages always wins a book, which means less if it has a class already.
        trust = np.where(features["has_class"], np.minimum(0.5 + features["pages"], 1), 1)
        masks[Situation.PAGES] = pages * trust
    state = {"has_vectors": "cosine" in features, "is_second": "confidence" in features}
    return ((model.curves(each, **state), mask) for each, mask in masks.items() if mask.any())


def probabilities(model: Model, features: Features) -> Array:
    """The best of a book's situations. No classifier sinks a book that names the subject."""
    found = np.zeros(len(features["phrase"]))
    for curves, mask in applicable(model, features):
        found = np.maximum(found, mask * curves.probabilities(features, len(found)))
    floor = np.maximum.reduce(list(_floors(features).values()))
    found = np.maximum(found, floor + (1 - floor) * found**2)
    # The catalogue is what the model is fitted to, so its own word cannot be one of the curves.
    either: Array = 1 - (1 - found) * (1 - features["catalogued"])
    return either


def _floors(features: Features) -> Features:
    """The least score that each feature of naming gives."""
    is_unread = (features["examples"] == 0) & ~features.get("has_pages", np.False_)
    floors: Features = {}
    for rules, applies in (
        (ALWAYS, features["precision"] >= MISLEADING),
        (WITHOUT_CLASSIFIER, is_unread),
        (WITHOUT_CLASS, is_unread & ~features["has_class"]),
        (WITH_CLASS, is_unread & features["has_class"]),
    ):
        for name, least, floor in rules:
            floors[name] = np.maximum(
                floors.get(name, 0), floor * applies * (features[name] >= least)
            )
    return floors


def _candidates(signals: Iterable[Signal]) -> Array:
    found = (rows for signal in signals for rows in signal.candidates)
    return distinct(np.concatenate([np.empty(0, np.int64), *found]))


def _features(signals: Iterable[Signal], rows: Array) -> Features:
    return {
        name: values
        for signal in signals
        if len(rows) <= MOST_ENCODED or not isinstance(signal, Likeness)
        for name, values in signal.features(rows).items()
    }
