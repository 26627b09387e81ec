"""Chooses a corpus's terms from the scores of its phrases, and gives each its other names."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ontoshelf.text import phrase_key
from ontoshelf.topics.settings import TopicSettings
from ontoshelf.topics.terms.counts import CorpusCounts
from ontoshelf.topics.terms.synonyms import Names, is_abbreviation, judged
from ontoshelf.topics.terms.tagging import Tagger
from ontoshelf.topics.terms.termhood import Termhood
from ontoshelf.workers import Workers


@dataclass(frozen=True, slots=True)
class MinedTerm:
    column: int  # in the corpus counts
    key: str
    label: str
    score: float
    frequency: int
    synonyms: tuple[str, ...]
    doubtful_synonyms: tuple[str, ...]


def mine(
    corpus: CorpusCounts,
    tagger: Tagger,
    settings: TopicSettings,
    *,
    known: Collection[str] = (),
    published: Mapping[str, str],
    classes: Sequence[str] = (),
    workers: Workers | None = None,
) -> list[MinedTerm]:
    """The terms, surest first.

    `known` are the ontology's labels, and `classes` the books' class numbers. `published` has the
    label of each earlier term by its key: one that is still used stays, whatever its score.
    """
    keys = {phrase_key(label) for label in known}
    frequency = corpus.pages.frequency + corpus.books.frequency
    staying = {at for at, key in enumerate(corpus.keys) if key in published and frequency[at]}
    scores = dict.fromkeys(staying, 0.0)
    for kind, numbers in (("pages", ()), ("books", classes)):
        scorer = Termhood(corpus, kind, tagger, numbers, workers)
        own = scorer.scores(keys, settings.term_threshold, staying)
        unknown = (column for column in own if corpus.keys[column] not in keys)
        surest = set(heapq.nlargest(settings.max_terms, unknown, key=own.__getitem__))
        for column, score in own.items():
            if column in surest or column in staying or corpus.keys[column] in keys:
                scores[column] = max(score, scores.get(column, 0))

    names, terms = judged(corpus.synonyms), []
    for column, score in scores.items():
        key = corpus.keys[column]
        label, (sure, doubtful) = (
            published.get(key) or corpus.label_of(column),
            names.get(key, Names()),
        )
        others = tuple(dict.fromkeys((*_variants(key, corpus.spellings_of(column)), *sure)))
        terms.append(MinedTerm(column, key, label, score, int(frequency[column]), others, doubtful))
    terms.sort(key=lambda term: (-term.score, -term.frequency, term.key))
    return _one_for_each_subject(terms, published)


def _variants(key: str, spellings: Mapping[str, int]) -> Iterable[str]:
    """The commonest spelling of each form that has been counted with the key."""
    used = sorted(filter(spellings.__getitem__, spellings), key=lambda one: (spellings[one], one))
    by_form = {phrase_key(spelling): spelling for spelling in used}
    return [by_form[form] for form in sorted(by_form) if form != key]


def _one_for_each_subject(terms: list[MinedTerm], published: Collection[str]) -> list[MinedTerm]:
    """Leaves out a new term that is another's synonym: the abbreviation, or else the weaker."""
    rank = {
        term.key: (term.key not in published, term.key.isascii(), is_abbreviation(term.label), at)
        for at, term in enumerate(terms)
    }
    taken: set[str] = set()
    kept: dict[str, MinedTerm] = {}
    for term in sorted(terms, key=lambda term: rank[term.key]):
        if term.key in published or term.key not in taken:
            names = [n for n in term.synonyms if phrase_key(n) not in kept]
            names = [n for n in names if phrase_key(n) not in published]
            taken.update(map(phrase_key, names))
            kept[term.key] = replace(term, synonyms=tuple(names))
    return [kept[term.key] for term in terms if term.key in kept]
