"""Where each name is used: in the books, captions, pages and sentences of which classes."""

import heapq
import itertools
import operator
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from ontoshelf.crawler import Page
from ontoshelf.ontology import captions
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.classifier import CentroidClassifier
from ontoshelf.ontology.resolving import Context, Resolver
from ontoshelf.text import SHORT_TEXT, Encoder, fold, is_generic, phrase_parts, sentences
from ontoshelf.workers import chunks

IN_SUMMARY = 0.3  # of a use in the title
NAMING = 3  # what a caption counts for if it names the subject, and does not merely hold its name
A_SENTENCE = 0.25  # of a book or a page, in a name's context
FEWEST_USES = 1.5  # a single book is no context, for its title may use the word in passing
MOST_PAGES, MOST_SENTENCES = 8, 5  # that vote for a name; the second, from one page
MOST_CAPTIONS = 20
ENCODED, NEAREST = 3000, 10  # classes whose names are compared with a name; and those that vote
FEWEST_ENCODED = 100  # among fewer, such as the main classes alone, the nearest are not near
SENTENCE_LENGTHS = range(12, 300)
ONE_SITE = 0.25  # of a site's sentences, whose votes scatter more
MOST = 0.5  # of them, where they agree only on a main class
NEXT_TO_NONE = 0.01  # of the pages that use a name
ONE_FIELD = 0.4  # a name whose books are more scattered tells nothing of a page
_PAGES_AT_ONCE, _NAMES_AT_ONCE = 50, 5000

Weights = dict[str, float]  # by class


class ClassedBook(NamedTuple):
    title: str
    summary: str
    class_id: str


def _no_weights() -> Weights:
    return defaultdict(float)


@dataclass
class Uses:
    """How much of a name's use lies in each class, by the kind of use."""

    books: Weights = field(default_factory=_no_weights)  # in their headings, titles or summaries
    captions: Weights = field(default_factory=_no_weights)  # that hold it
    modifier: Weights = field(default_factory=_no_weights)  # captions that hold its first word
    pages: Weights = field(default_factory=_no_weights)  # by what each is on
    crawls: Weights = field(default_factory=_no_weights)  # by what those were crawled for
    sentences: Weights = field(default_factory=_no_weights)  # by the classifier's vote on each
    wording: Weights = field(default_factory=_no_weights)  # its vote on the name itself
    meaning: Weights = field(default_factory=_no_weights)  # captions that the encoder puts near it

    @property
    def in_library(self) -> float:
        """How many books and captions use the name."""
        return sum(self.books.values()) + sum(self.captions.values())

    @property
    def context(self) -> Context:
        voted = Counter({id: A_SENTENCE * count for id, count in self.sentences.items()})
        classes = Counter(self.books) + Counter(self.pages) + voted
        is_telling = self.pages or classes.total() >= FEWEST_USES
        return Context(classes if is_telling else {})


class Usage(defaultdict[str, Uses]):
    """By name key."""

    def __init__(
        self, resolver: Resolver, classification: Classification, books: Sequence[ClassedBook]
    ) -> None:
        super().__init__(Uses)
        self._resolver = resolver
        self._classification = classification
        self._books = books
        subjects = resolver.taxonomy.subjects
        self._captions = [(subjects[id].label, id) for id in sorted(classification.classes)]
        self._classifier = None
        # Main classes alone, with no books in them, teach nothing.
        if books or any(len(classification.path(id)) > 1 for _, id in self._captions):
            described = ((f"{book.title} {book.summary}", book.class_id) for book in books)
            self._classifier = CentroidClassifier([*described, *self._captions], classification)

    def read_names(self, keys: Collection[str]) -> None:
        """Finds the names in the books and the captions, and has the classifier read them."""
        if not keys:
            return
        find = finder(keys)
        for title, summary, id in self._books:
            for key, weight in (
                dict.fromkeys(find(summary), IN_SUMMARY) | dict.fromkeys(find(title), 1)
            ).items():
                self[key].books[id] += weight
        modifiers = {key: word for key in keys if (word := _modifier(key))}
        find, holding = finder({*keys, *modifiers.values()}), defaultdict[str, Weights](_no_weights)
        for caption, id in self._captions:
            for key in find(caption):
                holding[key][id] += NAMING if key in keys and self._is_named_by(key, id) else 1
        for key in keys:
            self[key].captions = holding[key]
            self[key].modifier = _sample(holding[modifiers.get(key, "")])
        for some in chunks(sorted(keys), _NAMES_AT_ONCE):
            votes = self._classifier.votes(some) if self._classifier else [None] * len(some)
            for key, vote in zip(some, votes, strict=True):
                self[key].wording = {vote: 1} if vote else {}

    def read_meanings(self, keys: Collection[str], encoder: Encoder) -> None:
        """Compares the names with those of the broadest classes, and of those with most books."""
        if not keys:
            return
        classification, subjects = self._classification, self._resolver.taxonomy.subjects
        usable = sorted(filter(classification.can_be_parent, classification.classes))
        books = classification.totals(Counter(book.class_id for book in self._books))
        ids = heapq.nlargest(ENCODED, usable, lambda id: (books[id], -len(classification.path(id))))
        if len(ids) <= FEWEST_ENCODED:
            return
        vectors = encoder.encode([subjects[id].name for id in ids], SHORT_TEXT)
        for some in chunks(sorted(keys), _NAMES_AT_ONCE):
            cosines = encoder.encode(some, SHORT_TEXT) @ vectors.T
            nearest = np.argpartition(-cosines, NEAREST)[:, :NEAREST]
            weights = np.take_along_axis(cosines, nearest, axis=1).clip(1e-3) ** 3
            for key, columns, own in zip(some, nearest.tolist(), weights.tolist(), strict=True):
                self[key].meaning = dict(zip(map(ids.__getitem__, columns), own, strict=True))

    def catalogue(self, key: str, numbers: Mapping[str, int]) -> None:
        """A heading's books are those that carry it, whatever their titles say."""
        self[key].books = books = _no_weights()
        for number, count in numbers.items():
            if id := self._classification.class_of(number):
                books[id] += count

    def read_subjects_of_pages(
        self,
        used: Mapping[str, Sequence[int]],
        places: Mapping[int, tuple[str, ...]],
        crawls: Mapping[int, tuple[str, ...]],
    ) -> None:
        """`used` gives each name's pages; the others, each page's own names and its crawl's."""
        classes_of = cache(self._classes_of)
        spread = cache(lambda own: _mean([found for name in own if (found := classes_of(name))]))
        for key, pages in used.items():
            names = Counter((places.get(page, ()), crawls.get(page, ())) for page in pages)
            for (own, crawl), count in names.items():
                others = tuple(name for name in own if name_key(name) != key)
                for id, share in spread(others + crawl).items():
                    self[key].pages[id] += count * share
                for id, share in spread(crawl).items():
                    self[key].crawls[id] += count * count / len(pages) * share

    def read_sentences(
        self,
        used: Mapping[str, Sequence[int]],
        get: Callable[[list[int]], Mapping[int, Page]],
        addresses: Mapping[int, str],
    ) -> None:
        """Has the classifier vote on sentences that use each name."""
        if not self._classifier:
            return
        # Every name draws its pages in one order, so that few pages need be read for all.
        rank = {page: zlib.crc32(url.encode()) for page, url in addresses.items()}
        wanted: dict[int, set[str]] = defaultdict(set)
        for key, pages in used.items():
            for page in sorted(rank.keys() & pages, key=rank.__getitem__)[:MOST_PAGES]:
                wanted[page].add(key)
        sites = {page: urlsplit(url).netloc for page, url in addresses.items()}
        by_site: dict[str, Weights] = defaultdict(_no_weights)
        for ids in chunks(sorted(wanted), _PAGES_AT_ONCE):
            found = [(id, *x) for id, page in get(ids).items() for x in _using(page, wanted[id])]
            votes = self._classifier.votes([text for _, text, _ in found], [id for id, *_ in found])
            for (page, _, keys), vote in zip(found, votes, strict=True):
                if vote:
                    by_site[sites[page]][vote] += 1
                    for key in keys:
                        self[key].sentences[vote] += 1
        self._read_sites(used, sites, by_site)

    def _read_sites(
        self,
        used: Mapping[str, Sequence[int]],
        sites: Mapping[int, str],
        votes: Mapping[str, Weights],
    ) -> None:
        """Pages that do not say what they are on are on their site's field, if it has just one.

        If it has none, the few pages that do say count for as little as they are few.
        """
        fields = {
            site: self._in_main_field(own, ONE_SITE) or self._in_main_field(own, MOST, depth=1)
            for site, own in votes.items()
        }
        for key, pages in used.items():
            own = Counter(sites[page] for page in pages if page in sites)
            silent = 1 - sum(self[key].pages.values()) / max(len(pages), 1)
            if not any(map(fields.get, own)):
                self[key].pages.update({id: x * (1 - silent) for id, x in self[key].pages.items()})
            for site, count in own.items() if silent > NEXT_TO_NONE else ():
                for id, share in fields.get(site, {}).items():
                    self[key].pages[id] += silent * count * share

    def _is_named_by(self, key: str, id: str) -> bool:
        """Whether a caption that stands alone lists the name, or adds only a word such as 理论."""
        subject = self._resolver.taxonomy.subjects[id]
        parts = captions.conjuncts(subject.label) or [captions.bare(subject.label)]
        rests = [name.removeprefix(key) for name in map(name_key, parts) if name.startswith(key)]
        is_whole = any(not rest or captions.is_generic(rest) for rest in rests)
        return is_whole and len(key) > captions.SHORT and not subject.full_name

    def _classes_of(self, name: str) -> Weights:
        """The shares of the classes that a name means or else of its books in their main field."""
        meant = self._resolver.meanings(name)
        if classes := max(map(self._classification.classes_for, meant), key=len, default=[]):
            return dict.fromkeys(classes, 1 / len(classes))
        uses = self.get(name_key(name), Uses())
        # The scheme's word outranks the books, which may all be on the subject's applications.
        naming = Counter({id: weight for id, weight in uses.captions.items() if weight >= NAMING})
        weights = naming or Counter(uses.books) + Counter(uses.captions)
        return self._in_main_field(weights, ONE_FIELD)

    def _in_main_field(self, weights: Mapping[str, float], least: float, depth: int = 2) -> Weights:
        """The shares within the heaviest class at a depth. Empty if it has under `least` of all."""
        path, within = self._classification.path, self._classification.totals(weights)
        fields = {id: weight for id, weight in within.items() if len(path(id)) == depth}
        main = max(sorted(fields), key=fields.__getitem__, default="")
        if fields.get(main, 0) < max(FEWEST_USES, least * sum(weights.values())):
            return {}
        return {id: weight / fields[main] for id, weight in weights.items() if main in path(id)}


def finder(keys: Iterable[str]) -> Callable[[str], Iterator[str]]:
    """A function that gives the name keys which a text holds, English ones as whole words."""
    by_opening: dict[str, list[str]] = defaultdict(list)
    for key in sorted(keys):
        by_opening[key[:2]].append(key)
    whole_word = cache(lambda key: re.compile(rf"(?<![a-z]){re.escape(key)}s?(?![a-z+#])"))

    def find(written: str) -> Iterator[str]:
        text = fold(written)
        openings = sorted(by_opening.keys() & map(operator.add, text, text[1:]))
        held = (key for opening in openings for key in by_opening[opening] if key in text)
        return (key for key in held if not key.isascii() or whole_word(key).search(text))

    return find


def _modifier(key: str) -> str:
    """药物, of 药物动力学, and 冶金, of 冶金学. Empty if the first word tells nothing."""
    word = phrase_parts(key)[0] if key else ""
    word = word.removesuffix("学") if len(word) > captions.SHORT else word
    return word if word != key and len(word) > 1 and not is_generic(word) else ""


def _sample(weights: Weights) -> Weights:
    """Some of a common word's many classes, evenly spread, which tell as much as all."""
    return dict(itertools.islice(weights.items(), 0, None, len(weights) // MOST_CAPTIONS + 1))


def _using(page: Page, keys: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """The page's first sentences that use each of the names, with the names that they vote for."""
    find, seen = finder(keys), Counter[str]()
    for sentence in sentences(page.text):
        named = find(sentence) if len(sentence) in SENTENCE_LENGTHS else ()
        if held := [key for key in named if seen[key] < MOST_SENTENCES]:
            seen.update(held)
            yield sentence, held


def _mean(distributions: Sequence[Weights]) -> Weights:
    mean: Weights = defaultdict(float)
    for id, share in itertools.chain.from_iterable(one.items() for one in distributions):
        mean[id] += share / len(distributions)
    return mean
