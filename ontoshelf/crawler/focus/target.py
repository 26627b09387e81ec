"""What a crawl looks for, and how far a page belongs to it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ontoshelf.crawler.focus import keywords as grammar
from ontoshelf.crawler.focus.fuzzy import closeness, rank_weight, term_membership
from ontoshelf.crawler.focus.wording import MOST_TERMS, Wording, spell_terms, spelling, terms_of

SAMPLE_TERMS = 15  # with more, the words that every text uses drown the sample's own


@dataclass(frozen=True)
class Subject:
    """An existing subject or topic, as weighted terms. Weights are from 0 to 1."""

    names: Mapping[str, float] = field(default_factory=dict)  # any one puts a page on the subject
    words: Mapping[str, float] = field(default_factory=dict)  # these count together


class Steering(Protocol):
    """What the last build knows. It comes from packages above this one."""

    def subject(self, name: str) -> Subject:
        """Raises an `OntoshelfError` if there is no such subject or topic."""

    def topic_words(self, phrases: Sequence[str]) -> Mapping[str, float]:
        """The words of the learned topics in which `phrases` stand out, if there are any."""


class Target:
    """A page's membership is its greatest closeness to a keyword, a sample or the subject."""

    def __init__(
        self, keywords: Sequence[str], samples: Sequence[str] = (), subject: Subject | None = None
    ) -> None:
        subject = subject or Subject()
        parsed = [grammar.parse(keyword) for keyword in keywords]
        wanted = [keyword for keyword in parsed if any(keyword.wanted())]
        self._vetoes = [keyword for keyword in parsed if keyword not in wanted]
        self._keywords = [(keyword, rank_weight(rank)) for rank, keyword in enumerate(wanted)]
        for name, weight in subject.names.items():
            if (phrase := grammar.Phrase.of(name)).spelling:
                self._keywords.append((phrase, weight))
        self._samples = [Counter(terms_of(sample)) for sample in samples]
        self._words = subject.words
        self._sets = [_fuzzy_set(counts) for counts in self._samples]
        self._sets.append({spelling(word): weight for word, weight in subject.words.items()})

    def membership(self, page: Wording) -> float:
        degrees = [weight * keyword.degree(page) for keyword, weight in self._keywords]
        degrees += [closeness(terms, _among(terms, page)) for terms in self._sets]
        return min([max(degrees), *(veto.degree(page) for veto in self._vetoes)])

    def phrases(self) -> dict[str, float]:
        """The phrases asked for, with their weights."""
        named = {text: weight for keyword, weight in self._keywords for text in keyword.wanted()}
        return {**self._words, **named}

    def examples(self) -> list[dict[str, int]]:
        """Each sample's most frequent terms."""
        return [dict(counts.most_common(MOST_TERMS)) for counts in self._samples]


def _fuzzy_set(counts: Counter[str]) -> dict[str, float]:
    length = counts.total()
    leading = sorted(counts, key=lambda term: (-counts[term], -len(term)))[:SAMPLE_TERMS]
    return {spell_terms([term]): term_membership(counts[term], length) for term in leading}


def _among(terms: Iterable[str], page: Wording) -> dict[str, float]:
    """The page as a fuzzy set over these terms."""
    return {term: term_membership(page.spelling.count(term), page.length) for term in terms if term}
