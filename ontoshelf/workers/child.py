"""A worker process. It reads a task, then answers each item, until its input ends."""

import contextlib
import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from typing import IO, Any

import psutil

START_UP = 30  # seconds more for the first item, which loads dictionaries
OUT_OF_TIME = 1  # exit codes; this one is faulthandler's
OUT_OF_MEMORY = 3
FAILED = 4


def send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve(items: IO[bytes], answers: IO[bytes], seconds: float) -> None:
    task, allowance = pickle.load(items), START_UP
    while items.peek(1):  # type: ignore[attr-defined]
        item = pickle.load(items)
        if seconds:  # the one timer that needs neither signals nor the GIL
            faulthandler.dump_traceback_later(seconds + allowance, exit=True)
        answer = attempt(task, item)
        faulthandler.cancel_dump_traceback_later()
        send(answer, answers)
        allowance = 0


def attempt(task: Any, item: object) -> tuple[object, Exception | None]:
    """The result or the error, to be sent back."""
    try:
        return task(item), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _watch(parent_id: int, megabytes: float) -> None:
    """Ends this process when it outgrows its limit, or outlives a parent that was killed."""
    with contextlib.suppress(psutil.Error):
        parent, process = psutil.Process(parent_id), psutil.Process()
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            if megabytes and process.memory_info().rss > megabytes * 2**20:
                os._exit(OUT_OF_MEMORY)
            time.sleep(0.1)
    os._exit(FAILED)


def main(parent_id: str, seconds: str, megabytes: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=_watch, args=(int(parent_id), float(megabytes)), daemon=True).start()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    try:
        serve(sys.stdin.buffer, answers, float(seconds))
    except Exception:  # in loading the task or an item, or in sending an answer
        send((None, RuntimeError(f"A worker failed:\n{traceback.format_exc()}")), answers)
    finally:
        os._exit(FAILED)


if __name__ == "__main__":
    main(*sys.argv[1:])
