from contextlib import closing

import pytest

from ontoshelf.workers import child
from ontoshelf.workers.processes import Limits, Processes, StoppedError
from tests.workers import tasks


@pytest.mark.parametrize(
    ("item", "limits", "code"),
    [
        ("hang", Limits(seconds=0.2), child.OUT_OF_TIME),
        ("swell", Limits(megabytes=200), child.OUT_OF_MEMORY),
        ("crash", Limits(), 9),
    ],
)
def test_an_item_that_stops_its_process_spares_the_next(item, limits, code):
    with closing(Processes(tasks.misbehave, 1, limits)) as pool:
        assert pool("before") == "before"
        with pytest.raises(StoppedError) as raised:
            pool(item)
        assert raised.value.code == code
        assert pool("after") == "after"


def test_a_closed_pool_starts_no_process():
    pool = Processes(tasks.misbehave, 1)
    pool.close()
    with pytest.raises(StoppedError):
        pool("late")
