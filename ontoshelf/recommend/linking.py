"""Links a query to subjects: by name, by meaning, and by the books that have its words."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ontoshelf.catalog import Book
from ontoshelf.indexing import (
    Array,
    BookIndex,
    Index,
    Source,
    best,
    compete,
    fields,
    names_of,
    text_fields,
)
from ontoshelf.ontology import SURE, Composition, Via, name_key
from ontoshelf.recommend.words import Words, stands_in
from ontoshelf.text import is_vague

MOST_LINKS = 8  # of each kind
MOST_BOOKS = 500  # that have the query's words, and are asked where they are catalogued
UNCONFIRMED = 0.8  # the weight of a caption that leans on its ancestors
AGREEING = 0.1  # the share of the books with its words that must lie in its class
NEAREST = 60  # names that the encoder is asked for
UNLIKE, MISTRANSLATED, TRANSLATED, SAME = 0.2, 0.62, 0.72, 0.85  # cosines
TEMPERATURE = 0.07  # of the softmax over cosines
LONGEST_TEXT = 2000  # characters of a description that a classifier reads
TOPIC_NAME, TOPIC_WORD = 0.6, 0.15
MOST_OF_QUERY = 0.55  # of its weight, without which a name does not resemble it
FILLED = 20  # books, with which a subject counts as half filled
MOST_QUALIFIED = 3  # names that end in the query; with more, it is an aspect of each of them


class Relation(StrEnum):
    """How a subject was reached."""

    NAMED = "named"  # the query is its label, a synonym or its class number
    WORDED = "worded"  # its label holds the query, or most of it
    SIMILAR = "similar"  # its name is close in meaning, by the encoder
    ASSOCIATED = "associated"  # the holdings that have the query's words are catalogued there
    TOPIC = "topic"  # it belongs to the topic that the query names
    DESCRIBED = "described"  # a classifier finds the query's text to be on it
    NARROWER = "narrower"
    BROADER = "broader"
    RELATED = "related"  # by skos:related, or beneath a subject that is only near the query
    CLUSTER = "cluster"


_WITHIN = (Relation.NAMED, Relation.NARROWER)


class Step(NamedTuple):
    subject: int
    weight: float
    relation: Relation
    before: "Step | None" = None  # None for a link from the query itself

    @property
    def is_within(self) -> bool:
        """Whether this is the subject that the query names, or beneath it."""
        return self.relation in _WITHIN

    def path(self) -> list["Step"]:
        """From this subject back to the one that the query was linked to."""
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps


def named_by(text: str, index: Index) -> list[int]:
    """The subjects with this label, synonym, IRI or class number."""
    # C and R alone are programming languages more often than classes.
    return [] if len(text) == 1 and text.isascii() else index.subjects.named(text)


def catalogued_at(books: BookIndex, rows: Array) -> Counter[int]:
    """How many of these books a cataloguer gave each subject. Many books are sampled."""
    found = books.assigned.gather(rows[:: 1 + len(rows) // MOST_BOOKS])
    return Counter(found.rows[found.values == 1].tolist())


def by_name(text: str, index: Index, usage: Counter[int]) -> list[Step]:
    """The subjects that a text names. `usage` says where the books with its words are catalogued.

    A caption that leans on its ancestors needs those books to agree: 经济理论 is not F590.
    """
    subjects, named = index.subjects, named_by(text, index)
    senses = subjects.senses(text) if named else []
    found = [Step(n, 1.0, Relation.NAMED) for n, score, _ in senses if n in named and score >= SURE]
    captioned = [n for n, score, via in senses if score < SURE and via <= Via.CAPTION]
    classes = {subjects[n].id: count for n, count in usage.items() if subjects[n].notation}
    # Where few books have the words, the likeliest class is the one that the library fills.
    sizes = {n: index.sizes[n] + 1 for n in (*captioned, *(step.subject for step in found))}
    is_open = not is_vague(name_key(text)) and sizes.keys() <= index.catalogued.all_classes
    for number in captioned:
        prior = is_open * (sizes[number] / sum(sizes.values())) ** 2
        top = subjects[number].id
        inside = sum(count for id, count in classes.items() if subjects.taxonomy.within(id, top))
        if (inside + prior) / (sum(classes.values()) + 1) >= AGREEING:
            is_confirmed = inside > 1 and 2 * inside >= sum(classes.values())
            found.append(Step(number, 1.0 if is_confirmed else UNCONFIRMED, Relation.NAMED))
    return found


def broader_than(words: Words, composition: Composition | None, index: Index) -> list[int]:
    """For a text that names no subject, those that are broader by their names alone.

    电影 is one thing that 电影、电视艺术 lists, 海洋考古学 ends in 考古学,
    and 阿根廷小说 is I783.4.
    """
    subjects = index.subjects
    if composition and (nearest := subjects.class_of(composition.number)) is not None:
        return [nearest]
    if listing := [n for n, _, via in subjects.senses(words.text) if via >= Via.CONJUNCT]:
        return listing[:1]
    joint = " " * words.text.isascii()
    heads = (joint.join(words.words[at:]) for at in range(1, len(words.words)))
    found = (subjects.meaning(head) for head in heads if 2 * len(head) > len(words.text))
    return [number for number in found if number is not None][:1]


def by_wording(words: Words, index: Index) -> list[Step]:
    """The subjects whose names hold the query, weighed by how little else they say.

    工业经济理论 and many like it end in 经济理论, which then means none of them.
    """
    labels, count = index.labels, len(words.keys)
    shared = labels.postings.sums(words.keys, np.ones(count), len(labels.lengths))
    weights = (shared == count) * shared / np.maximum(labels.lengths, 1)
    found, qualified, ending = list[Step](), list[Step](), name_key(words.text)
    for row in best(weights, 4 * MOST_LINKS).tolist():
        subject = index.subjects[number := int(labels.subjects[row])]
        names = " / ".join(names_of(subject))
        if not subject.full_name and all(stands_in(word, names) for word in words.words):
            is_qualified = subject.notation and weights[row] < 1 and names.endswith(ending)
            step = Step(number, float(weights[row]), Relation.WORDED)
            (qualified if is_qualified else found).append(step)
    return found + qualified * (len(qualified) <= MOST_QUALIFIED)


def by_resemblance(words: Words, index: Index) -> Iterator[Step]:
    """The subjects whose labels have most of the query, as 无线通信 has of 无线电通信.

    Many captions are 数据处理, so those that the library fills count for more.
    """
    labels, size = index.labels, len(index.labels.lengths)
    of_query = labels.postings.sums(words.keys, words.weights, size)
    rows = np.flatnonzero(of_query >= MOST_OF_QUERY)
    shared = labels.postings.sums(words.keys, np.ones(len(words.keys)), size)[rows]
    numbers, likeness = labels.subjects[rows], of_query[rows] ** 2 * shared / labels.lengths[rows]
    books = index.sizes[numbers]
    weights = np.sqrt(likeness * books / (books + FILLED))
    for place in best(weights, MOST_LINKS).tolist():
        yield Step(int(numbers[place]), float(weights[place]), Relation.WORDED)


def by_topic(text: str, index: Index) -> Iterator[Step]:
    name = name_key(text)
    for topic in index.labels.topics:
        if name == topic.name or name in topic.words:
            weight = TOPIC_NAME if name == topic.name else TOPIC_WORD
            yield from (Step(number, weight, Relation.TOPIC) for number in topic.subjects)


def by_meaning(numbers: Array, cosines: Array, sizes: Array) -> list[Step]:
    """The likeliest meanings among the nearest names. `sizes` is how many books each one has.

    The weights sum to how close the names are, so many near misses are no surer than one.
    """
    odds = np.exp((cosines - 1) / TEMPERATURE) * np.sqrt(sizes)
    kept = best(odds, MOST_LINKS)
    weights = odds[kept] / (odds[kept].sum() or 1) * closeness(cosines[kept])
    pairs = zip(numbers[kept].tolist(), weights.tolist(), strict=True)
    return [Step(number, weight, Relation.SIMILAR) for number, weight in pairs]


def by_translation(numbers: Array, cosines: Array, uses: Array) -> Step | None:
    """The likeliest of the names that are close enough to be the query in another language."""
    odds = (
        np.exp(2 * (cosines - 1) / TEMPERATURE) * np.sqrt(np.log1p(uses)) * (cosines >= TRANSLATED)
    )
    chances = np.interp(cosines, (MISTRANSLATED, SAME), (0, 1))
    steps = (Step(int(numbers[at]), float(chances[at]), Relation.SIMILAR) for at in best(odds, 1))
    return next(steps, None)


def closeness(cosines: Array) -> Array:
    """From 0 for unrelated names to 1 for translations."""
    scaled: Array = np.clip((cosines - UNLIKE) / (SAME - UNLIKE), 0, 1)
    return scaled


def by_usage(usage: Counter[int], matches: int, index: Index) -> list[Step]:
    """The subjects whose holdings overlap most with those that name the query, by cosine."""
    counts = Counter[int]()
    for number, count in usage.items():
        counts.update(dict.fromkeys(index.catalogued.lineage(number), count))
    numbers = np.array([number for number, count in counts.items() if count > 1], np.int64)
    shared = np.array([counts[n] for n in numbers.tolist()]) * (1 + matches // MOST_BOOKS)
    sizes = sum(index.classifiers.examples(s)[numbers] for s in (Source.CLASSES, Source.HEADINGS))
    weights = np.minimum((sizes > 0) * shared / np.sqrt((sizes + 3) * (matches + 1)), 1)
    return [
        Step(int(numbers[place]), float(weights[place]), Relation.ASSOCIATED)
        for place in best(weights, MOST_LINKS).tolist()
    ]


def by_classifiers(words: Words, index: Index) -> Iterator[Step]:
    """The classes and headings that a book would get, if the text were its title."""
    if 2 * words.weights @ (index.holdings.words.counts(words.keys) > 0) < words.weights.sum():
        return  # some class always wins, even for words that no holding has
    described = fields([Book(title=words.text[:LONGEST_TEXT])])
    for source in index.classifiers.by_source.keys() - {Source.PAGES}:
        [chances] = index.classifiers.by_source[source].most_specific(described)
        for column in best(chances, MOST_LINKS).tolist():
            if (number := int(index.classifiers.numbers[source][column])) >= 0:
                yield Step(number, float(chances[column]), Relation.DESCRIBED)


def by_pages(words: Words, index: Index) -> Iterator[Step]:
    """The subjects whose pages have a phrase's every word: 大语言模型 is not 外国语言文学."""
    if not (classifier := index.classifiers.by_source.get(Source.PAGES)):
        return
    each = [word for word in words.words if len(word) > 1] if words.is_phrase else []
    evidence = classifier.evidence(text_fields([words.text, *each]))
    # Some subject always wins, so the evidence must be strong as well.
    weights = compete(evidence[:1])[0] * np.clip(evidence[0], 0, 1) * (evidence > 0).all(axis=0)
    for column in best(weights, MOST_LINKS).tolist():
        if (number := int(index.classifiers.numbers[Source.PAGES][column])) >= 0:
            yield Step(number, float(weights[column]), Relation.DESCRIBED)
