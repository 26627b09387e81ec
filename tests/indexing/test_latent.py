import numpy as np
import pytest
from scipy import sparse

from ontoshelf.indexing import latent, pooling
from ontoshelf.indexing.classifier import Classifier
from ontoshelf.indexing.features import Vectorizer, text_fields
from ontoshelf.indexing.latent import LatentSpace

FIELDS = [
    ["orbit comet", "comet nebula", "nebula quasar", "quasar orbit"],
    ["tariff wage", "wage credit", "credit market", "market tariff"],
    ["enzyme gene", "gene tissue", "tissue virus", "virus enzyme"],
]
TEXTS = [text for field in FIELDS for text in field]
EXAMPLES = [np.array([row]) for row in range(len(TEXTS))]
VECTORIZER = Vectorizer.fit(text_fields(TEXTS))
VECTORS = VECTORIZER.transform(text_fields(TEXTS))


@pytest.fixture
def classifier(monkeypatch, tmp_path):
    """Saved and loaded, and with no weights, so that only the latent space speaks."""
    monkeypatch.setattr(latent, "DIMENSIONS", 3)
    size, space = len(TEXTS), LatentSpace.fit(VECTORS, EXAMPLES)
    columns = np.array(TEXTS), np.ones(size, int), np.empty(0, int)
    weights = sparse.csr_array((len(VECTORIZER.keys), size), dtype=np.float32)
    Classifier(*columns, VECTORIZER, weights, -np.ones(size), space).save(tmp_path)
    return Classifier.load(tmp_path)


def test_a_book_is_near_the_subjects_of_its_field_that_share_no_word_with_it(classifier):
    [chances] = classifier.chances(text_fields(["comet"]))
    assert set(classifier.iris[chances > 0]) == set(FIELDS[0])
    assert chances.max() < 0.5


def test_a_book_with_no_known_word_is_near_nothing(classifier):
    assert not classifier.chances(text_fields(["sonnet", ""])).any()


def test_few_subjects_have_no_latent_space():
    assert LatentSpace.fit(VECTORS, EXAMPLES) is None


def pages_classifier():
    taught = text_fields([field[0] for field in FIELDS])
    vectorizer = Vectorizer.fit(taught)
    weights = vectorizer.transform(taught).T.tocsr()
    return Classifier(np.arange(3), np.ones(3), np.empty(0, int), vectorizer, weights, np.zeros(3))


def test_offers_pool_what_the_pages_say_through_a_latent_space(monkeypatch):
    monkeypatch.setattr(pooling, "DIMENSIONS", 3)
    pages = pages_classifier()
    chances = pooling.pooled(TEXTS * 3, pages)
    assert chances.argmax(axis=1).tolist() == np.repeat([0, 1, 2], 4).tolist() * 3


def test_a_book_with_no_known_word_takes_the_subject_of_those_close_in_meaning():
    pages = pages_classifier()
    texts, books = [*TEXTS, "sonnet"], np.eye(3)[[*np.repeat([0, 1, 2], 4), 1]]
    meanings = pooling.Meanings(books, subjects=np.zeros((3, 3)))
    assert pooling.pooled(texts, pages)[-1].max() < 0.1
    assert pooling.pooled(texts, pages, meanings)[-1, 1] > 0.5


def test_a_book_like_no_other_takes_the_subject_whose_name_is_close_in_meaning():
    books = np.eye(4)[[*np.repeat([0, 1, 2], 4), 3]]
    meanings = pooling.Meanings(books, subjects=np.eye(4)[[0, 1, 3]])
    chances = pooling.pooled([*TEXTS, "sonnet"], pages_classifier(), meanings)
    assert chances[-1, 2] > 0.5
