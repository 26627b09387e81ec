import math

import pytest

from ontoshelf.kg.clustering.formulas import credibility, distance, entropies, entropy, smoothed


def test_entropy():
    assert entropy([3, 1]) == pytest.approx(0.5623, abs=5e-5)
    assert entropy([2, 2, 0]) == pytest.approx(math.log(2))
    assert entropy([7]) == 0


def test_a_value_seen_once_is_not_perfect_evidence():
    assert smoothed([1], math.log(2)) == 1 / 2
    assert smoothed([9], math.log(2)) == 1 / 10
    assert smoothed([5, 5], math.log(2)) == pytest.approx(1)
    assert smoothed([3], 0) == 1 / 4


def test_a_values_entropy_is_over_the_classes_of_those_who_have_it():
    values = {"a": {"own", "common"}, "b": {"own"}, "c": {"common"}, "d": set()}
    found = entropies(values, {"a": 1, "b": 1, "c": 2, "d": 2})
    assert found == pytest.approx({"own": 1 / 3, "common": 1})


def test_distance_is_the_mean_entropy_of_shared_values():
    known = {"a": 0.2, "b": 0.6, "c": 1.0}
    assert distance({"a", "b", "c"}, {"a", "b"}, known) == pytest.approx(0.4)


def test_credibility():
    found = credibility([("x", 0.2), ("x", 0.4), ("x", 0.6), ("y", 0.2)])
    assert found == pytest.approx({"x": 1 / 4 * 0.4, "y": 3 / 4 * 0.2})
