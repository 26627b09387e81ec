"""Tasks that a worker can import."""

import os
import time
from pathlib import Path

from ontoshelf.errors import InputError


def whereabouts(item):
    print("a library's chatter", flush=True)
    return item, os.getpid(), os.environ.get("OPENBLAS_NUM_THREADS")


def refuse_seven(item):
    if item == 7:
        raise InputError("Not seven.")
    return item


def misbehave(item):
    if item == "hang":
        sum(range(10**15))  # without ever releasing the GIL
    if item == "swell":
        held = b"x" * 2**28
        time.sleep(60)
        return len(held)
    if item == "crash":
        os._exit(9)
    return item


def report_and_wait(folder):
    (Path(folder) / str(os.getpid())).touch()
    time.sleep(600)


class Counting:
    """Counts its calls, which a copy sent with each item could not."""

    calls = 0

    def __call__(self, item):
        self.calls += 1
        return os.getpid(), self.calls
