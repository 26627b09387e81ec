"""A job as its watchers see it."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"


@dataclass(frozen=True, kw_only=True)
class Job:
    id: int
    task: str  # "build", "crawl", or the kind of import
    name: str  # of the file or the crawl topic
    by: str | None
    created: str
    state: State = State.WAITING
    step: str = ""
    done: int = 0  # within the step
    total: int | None = None
    notes: tuple[str, ...] = ()
    error: str = ""
    ended: str | None = None
    build: int | None = None  # the job that builds what this one brought

    @property
    def is_active(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)
