import pytest

from ontoshelf.accounts.throttle import Throttle, TooManyTriesError, wait_after


def test_the_wait_doubles_up_to_a_quarter_of_an_hour():
    assert [wait_after(count) for count in (0, 4, 5, 6, 7, 10**6)] == [0, 0, 2, 4, 8, 900]


def test_either_key_holds_a_try_back_until_its_wait_is_over():
    now = 0
    throttle = Throttle(lambda: now)
    for address in range(5):
        throttle.attempt("lin", address)
    with pytest.raises(TooManyTriesError, match="in 2 seconds"):
        throttle.attempt("lin", "elsewhere")
    throttle.attempt("wu", "elsewhere")
    now = 2
    throttle.attempt("lin", "elsewhere")
    with pytest.raises(TooManyTriesError, match="in 4 seconds"):
        throttle.attempt("lin", "elsewhere")
    throttle.succeeded("lin")
    throttle.attempt("lin", "elsewhere")
