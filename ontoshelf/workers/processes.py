"""Runs one task in child processes, which use every core and can be stopped at a limit.

They are plain subprocesses. multiprocessing would import the caller's script again, and neither
its pools nor loky's survive the loss of one process, or start inside a Dask worker.
"""

import contextlib
import os
import pickle
import queue
import subprocess
from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Any, Generic, TypeVar

from ontoshelf.errors import LimitError
from ontoshelf.workers import child
from ontoshelf.workers.starting import start

T = TypeVar("T")
R = TypeVar("R")

MOST_BY_DEFAULT = 8


class StoppedError(LimitError):
    """A process ended over an item. The next item starts another."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code

    def __str__(self) -> str:
        return (
            f"A worker process was stopped (exit code {self.code}), perhaps for lack of memory."
            " Try again, with fewer processes under [workers] in ontoshelf.toml."
        )


@dataclass(frozen=True)
class Limits:
    """For each item. 0 is no limit."""

    seconds: float = 0
    megabytes: float = 0


def usual_size() -> int:
    from joblib import cpu_count  # which knows of a container's share

    return min(int(cpu_count()), MOST_BY_DEFAULT)


class Processes(Generic[T, R]):
    """Any thread may call it. A process starts when the others are busy."""

    def __init__(self, task: Callable[[T], R], size: int = 0, limits: Limits | None = None) -> None:
        pickled = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
        self.size = size or usual_size()
        self._children = [_Child(pickled, limits or Limits()) for _ in range(self.size)]
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()
        for each in self._children:
            self._idle.put(each)

    def __call__(self, item: T) -> R:
        chosen = self._idle.get()
        try:
            result: R = chosen.ask(item)
        finally:
            self._idle.put(chosen)
        return result

    def close(self) -> None:
        """Also ends the calls under way."""
        for each in self._children:
            each.retire()
        for each in [self._idle.get() for _ in self._children]:
            each.stop()
            self._idle.put(each)


class _Child:
    def __init__(self, task: bytes, limits: Limits) -> None:
        self._task = task
        self._limits = limits
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False

    def ask(self, item: object) -> Any:
        try:
            result, error = self._exchange(item)
        except (OSError, EOFError, pickle.UnpicklingError):
            if not self._process and not self._retired:
                raise  # it could not start
            raise StoppedError(self.stop()) from None
        if error:
            raise error
        return result

    def retire(self) -> None:
        self._retired = True
        if process := self._process:
            process.kill()

    def stop(self) -> int:
        """Returns the exit code."""
        process, self._process = self._process, None
        if not process:
            return 0
        with contextlib.suppress(OSError), process:
            process.kill()
        return process.wait()

    def _exchange(self, item: object) -> Any:
        is_new = not self._process and not self._retired
        if is_new:
            self._process = start(child.__name__, os.getpid(), *astuple(self._limits))
        if self._retired:
            raise EOFError
        assert self._process and self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):  # it may have said why it ended
            if is_new:
                self._process.stdin.write(self._task)
            child.send(item, self._process.stdin)
        return pickle.load(self._process.stdout)
