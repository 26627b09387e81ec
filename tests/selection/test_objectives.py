import numpy as np
from pytest import approx

from ontoshelf.selection import gaps, objectives, taste


def test_recency_halves_from_the_newest_book():
    dates = np.array([2024, 2016, 2008, np.nan])
    assert objectives.recency(dates) == approx([1, 0.5, 0.25, 0.5 ** (3 / 8)])


def test_one_mistyped_year_does_not_age_the_list():
    assert objectives.recency(np.array([2024.0] * 50 + [2099]))[0] == 1


def test_novelty():
    assert objectives.novelty(np.array([0, 0.5, 1])) == approx([1, 0.8125, 0.25])


def test_variety():
    likeness, fresh = np.array([[0, 0.5, 0], [1, 1, 0]])
    assert objectives.variety(likeness, fresh) == approx([1, 0.5, 0.85])


def test_balance():
    assert objectives.balance(np.array([0, 1, 3])) == approx([1, 0.5, 0.25])


def test_thrift_only_holds_back_the_dear():
    assert objectives.thrift(np.array([10.0, 50, 100])) == approx([1, 1, 0.5**0.3])


def test_a_weight_is_a_power():
    assert np.exp(objectives.weighted(np.array([0.5, 0]), 2)) == approx([0.25, 1e-6])


def test_thinness():
    assert [gaps.thinness(*held) for held in ((0, 0), (5, 0), (0, 50))] == [1, 0.5, 0.5]


def test_strength():
    assert [taste.strength(count, 10) for count in (0, 5, 10)] == approx([0, 0.5, 2 / 3])
