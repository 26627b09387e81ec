import numpy as np
import pytest
from scipy import sparse

from ontoshelf.topics.lda import model
from ontoshelf.topics.lda.search import search


def planted(topics, each=25):
    """Texts drawn from 60 words of their own topic, and 100 that all topics share."""
    random = np.random.default_rng(topics)
    counts = np.zeros((topics * each, 100 + 60 * topics), np.float32)
    for row, text in enumerate(counts):
        text[random.integers(100, size=10)] = 1
        text[100 + 60 * (row // each) + random.integers(60, size=20)] = 1
    return sparse.csr_array(counts)


@pytest.mark.parametrize(
    ("topics", "start"), [(2, "clusters"), (5, "clusters"), (13, "clusters"), (5, "hdp")]
)
def test_it_finds_the_planted_topics(topics, start):
    texts = planted(topics)
    weights, steps = search(texts, 0, start)
    assert [step.topics for step in steps if step.chosen] == [topics]
    mains = np.reshape(model.main_topics(weights, texts), (topics, -1))
    assert sorted(map(set, mains.tolist()), key=min) == [{topic} for topic in range(topics)]


def test_a_fixed_count_is_not_searched():
    weights, steps = search(planted(5), 3, "clusters")
    assert (len(weights), len(steps)) == (3, 1)


@pytest.mark.parametrize("start", ["clusters", "hdp"])
def test_it_is_repeatable(start):
    first, second = (search(planted(4), 0, start) for _ in range(2))
    assert np.array_equal(first[0], second[0])
    assert first[1] == second[1]
