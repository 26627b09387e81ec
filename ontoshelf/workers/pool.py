"""What is asked of anything that works for a caller, and the threads that wait on it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Protocol, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")
T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)


class Resident(Protocol[T_contra, R_co]):
    """Lives on one machine while there is work, and answers items from any thread."""

    @property
    def size(self) -> int:
        """How many items keep it busy."""

    def __call__(self, item: T_contra, /) -> R_co: ...

    def close(self) -> None:
        """Also ends the calls under way."""


Maker = Callable[[int], Resident[T, R]]  # is given the `processes` setting


class LostError(Exception):
    """A worker vanished with an item, which may or may not have had its effect."""


class Pool(Generic[T, R]):
    def __init__(self, resident: Resident[T, R]) -> None:
        self._resident = resident
        self._threads = ThreadPoolExecutor(resident.size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._resident.close()
        self._threads.shutdown()

    def submit(self, item: T) -> Future[R]:
        return self._threads.submit(self._resident, item)

    def in_order(self, answers: Iterable[Future[R] | R]) -> Iterator[R]:
        """Takes from `answers` only as far ahead as keeps every worker busy."""
        waiting: deque[Future[R] | R] = deque()
        for answer in answers:
            waiting.append(answer)
            if len(waiting) > 2 * self._resident.size:
                yield _awaited(waiting.popleft())
        while waiting:
            yield _awaited(waiting.popleft())


def _awaited(answer: Future[R] | R) -> R:
    return answer.result() if isinstance(answer, Future) else answer
