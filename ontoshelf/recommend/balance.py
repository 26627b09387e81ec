"""Orders relevant books so that the first ones are also recent, and unlike one another."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ontoshelf.catalog.book import Book
from ontoshelf.indexing.arrays import Array, find
from ontoshelf.indexing.index import Index
from ontoshelf.indexing.keys import grams
from ontoshelf.indexing.vectors import unit_rows

POOL = 100  # how many of the most relevant are reordered; fixed, so that pages agree
AGE, HALF_LIFE = 0.3, 8  # the most that age can cost; in years
LIKENESS = 0.7  # what being a copy of a book already listed costs
OPENING = 200  # characters of a summary


def recency(years: Array) -> Array:
    """1 for the newest of these books, halving with age. An unknown year is in between."""
    fresh: Array = np.where(years > 0, 0.5 ** ((years.max(initial=0) - years) / HALF_LIFE), 0.5)
    return fresh


def balanced(relevance: Array, years: Array, vectors: sparse.csr_array) -> list[int]:
    """Maximal marginal relevance: at each step, the book that adds the most."""
    worth = relevance * (1 - AGE + AGE * recency(years))
    likeness = (vectors @ vectors.T).toarray()
    nearest, order = np.zeros(len(worth)), list[int]()
    for _ in worth:
        gain = worth * (1 - LIKENESS * nearest**2)
        gain[order] = -1
        order.append(int(gain.argmax()))
        nearest = np.maximum(nearest, likeness[order[-1]])
    return order


def content_vectors(books: Sequence[Book], index: Index) -> sparse.csr_array:
    """Unit TF-IDF vectors of what books are about. Columns are the same in every call."""
    titles = [" / ".join((book.full_title, *book.subjects)) for book in books]
    bag = grams(titles) + grams(titles) + grams([book.summary[:OPENING] for book in books])
    known, places = np.unique(bag.keys, return_inverse=True)
    columns, width = np.full(len(known), -1), 0
    for shelf in index.shelves:
        found, spots = find(shelf.words.keys, known)
        columns[found] = width + spots
        width += len(shelf.words.keys)
    used = columns[places] >= 0
    cells = (bag.rows[used], columns[places][used])
    return unit_rows(sparse.csr_array((index.idf(known)[places][used], cells), (len(books), width)))
