"""Learns terms, topics and trends from the corpus."""

import datetime
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from scipy import sparse

from ontoshelf.messages import Message
from ontoshelf.progress import Progress
from ontoshelf.storage import Database
from ontoshelf.text import phrase_parts
from ontoshelf.topics import modelling, vocabulary
from ontoshelf.topics.corpus import Document
from ontoshelf.topics.model_store import ModelStore, describe
from ontoshelf.topics.phrase_cache import PhraseCache
from ontoshelf.topics.settings import TopicSettings
from ontoshelf.topics.store import TermStore
from ontoshelf.topics.terms.counts import CorpusCounts
from ontoshelf.topics.terms.mining import MinedTerm, mine
from ontoshelf.topics.terms.published import still_used
from ontoshelf.topics.trends import trends
from ontoshelf.topics.values import Term


def learn(
    db: Database,
    phrases: PhraseCache,
    known: Collection[str],
    settings: TopicSettings,
    progress: Progress,
    *,
    full: bool,
) -> None:
    """Mines the terms, models the topics, and stores both in one transaction."""
    store = TermStore(db)
    published = store.published(settings)
    labels = {term.key: term.label for term in published}
    texts, corpus, tagger = phrases.refresh(known, labels, full=full)
    classes = [text.class_number for text in texts if not text.url]
    terms = mine(
        corpus,
        tagger,
        settings,
        known=known,
        published=labels,
        classes=classes,
        workers=phrases.workers,
    )
    mined = {term.key for term in terms}
    uncounted = still_used(
        [term for term in published if term.key not in mined],
        phrases.corpus.whole_pages(),
        phrases.corpus.whole_books(),
    )

    progress.start(Message("Modelling topics"))
    rows = _to_model(texts)
    modelled, counts = [texts[row] for row in rows], corpus.counts[rows]
    words = vocabulary.choose(corpus, counts, terms)
    weighted = vocabulary.weighted(counts[:, words.columns], words.idf)

    models = ModelStore(db)
    last = models.load() if not full and models.made_by(settings) else None
    updated = last and modelling.update(last, modelled, weighted, words)
    model = updated or modelling.fit(modelled, weighted, words, settings)

    topics = describe(model, words, mined, modelled, weighted)
    members = modelling.members(model, texts)
    with db.transaction():
        ids = models.save(model, settings, modelled, topics)
        store.replace([*_placed(terms, corpus, texts, members, ids), *uncounted], settings)


def _to_model(texts: Sequence[Document]) -> list[int]:
    """The rows of the pages, since topics steer the crawl; else of the holdings; else all."""
    pages = [row for row, text in enumerate(texts) if text.url]
    holdings = [row for row, text in enumerate(texts) if not text.is_offer]
    return pages or holdings or list(range(len(texts)))


def _placed(
    terms: Sequence[MinedTerm],
    corpus: CorpusCounts,
    texts: Sequence[Document],
    members: sparse.csr_array,
    topic_ids: Sequence[int],
) -> Iterator[tuple[Term, list[int]]]:
    """Each term in its topic, with its trend and the ids of its pages."""
    uses = corpus.counts[:, [term.column for term in terms]]
    term_trends = trends(uses, [text.date for text in texts])
    by_topic = (uses.T @ members).toarray()
    by_term = uses.tocsc()
    ids = np.array([text.id for text in texts])
    for at, mined in enumerate(terms):
        using = ids[by_term.indices[by_term.indptr[at] : by_term.indptr[at + 1]]]
        term = Term(
            key=mined.key,
            label=mined.label,
            parts=phrase_parts(mined.key),
            synonyms=mined.synonyms,
            doubtful_synonyms=mined.doubtful_synonyms,
            score=mined.score,
            frequency=mined.frequency,
            topic=topic_ids[by_topic[at].argmax()] if by_topic[at].any() else None,
            trend=term_trends[at],
            first_seen=datetime.date.today(),
        )
        yield term, using[using > 0].tolist()
