import numpy as np
import pytest
from scipy import sparse

from ontoshelf.topics.lda import density
from ontoshelf.topics.lda.clusters import membership

# Topics 0 and 1 overlap, 2 is close to 1, and 3 stands apart.
COSINES = np.array([[0, 0.8, 0.1, 0], [0.8, 0, 0.3, 0], [0.1, 0.3, 0, 0], [0, 0, 0, 0]])


def test_cosines_leave_out_each_text_s_product_with_itself():
    texts = sparse.csr_array([[2.0, 1, 0], [2, 0, 0], [1, 0, 3], [0, 0, 3]])
    # The sums are (4, 1, 0) and (1, 0, 6); within them, the products are 2·4 and 2·9.
    found = density.cosines(membership(np.array([0, 0, 1, 1])), texts)
    assert found == pytest.approx(np.array([[0, 4 / 12], [4 / 12, 0]]))


def test_mean_cosine_and_densities():
    assert density.mean_cosine(COSINES) == pytest.approx(1.2 / 6)
    assert density.densities(COSINES).tolist() == [1, 2, 1, 0]


def test_cost():
    crowding = 0.4 * 0.8 + 0.3 * 0.8 + 0.2 * 0.3
    lumping = 0.16 + 0.09 + 0.04 + 0.01
    expected = crowding + density.LUMPING * lumping + 4 * density.PRICE
    assert density.cost(COSINES, np.array([0.4, 0.3, 0.2, 0.1])) == pytest.approx(expected)


def test_the_step_is_damped_and_never_nothing():
    assert density.next_count(20, 4, -1, damping=1) == 4
    assert density.next_count(20, 4, -1, damping=0.25) == 16
    assert density.next_count(20, 4, 1, damping=0.25) == 24
    assert density.next_count(5, 5, -1) == 4


def test_the_densest_topic_goes_first():
    assert density.least_dense(COSINES, 3) == [0, 2, 3]
    assert density.least_dense(COSINES, 6) == [0, 1, 2, 3]
