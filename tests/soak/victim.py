"""Runs the real command line in a process that is killed at a chosen step of its work.

A step is an SQL statement, a change to a file, or the start of a program. Counting steps, and not
seconds, keeps a kill out of Python's start-up, and in the same place on a slow machine.
"""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "subprocess.Popen"}
FEW = 10  # of a kind of step, all count; then one in so many, or rows would draw every kill
GRACE = 20  # seconds for children to notice that their parent has gone


@dataclass(frozen=True)
class Ending:
    was_cut_short: bool  # by the kill, after its first step and before its last was done
    steps: int
    seconds: float  # from the first step on
    place: str  # the step that the kill was aimed at
    errors: str
    status: int


def run(folder, words, kill_at=0, drift=0.0):
    """With no `drift` the process dies just before step `kill_at`; else that many seconds on."""
    reading, writing = os.pipe()
    options = [writing, kill_at, int(not drift), "-w", folder, *words]
    process = subprocess.Popen(
        [sys.executable, "-m", "tests.soak.victim", *map(str, options)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=ROOT,
        pass_fds=[writing],
        start_new_session=True,
    )
    os.close(writing)
    with process, os.fdopen(reading) as channel:
        place = channel.readline()
        if place.startswith("at "):
            time.sleep(drift)
            os.kill(process.pid, signal.SIGKILL)
        process.wait()
        _require_no_orphans(process.pid)
        last = (place + channel.read()).splitlines()[-1]
        errors = process.stderr.read()
    if last.startswith("done "):
        _, steps, seconds = last.split()
        return Ending(False, int(steps), float(seconds), "", errors, process.returncode)
    return Ending(True, kill_at, 0, place.strip(), errors, process.returncode)


def _require_no_orphans(session):
    deadline = time.monotonic() + GRACE
    while (left := list(_members(session))) and time.monotonic() < deadline:
        time.sleep(0.1)
    commands = [orphan.cmdline() for orphan in left]
    for orphan in left:
        orphan.kill()
    assert not left, f"processes outlived their parent: {commands}"


def _members(session):
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == session and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                yield psutil.Process(pid)


class _Steps:
    """The victim's side."""

    def __init__(self, channel, kill_at, waits):
        self._channel, self._kill_at, self._waits = channel, kill_at, waits
        self._count, self._seen, self._started = 0, Counter(), None

    def on_statement(self, sql):
        if self._count or not sql.startswith("PRAGMA"):
            self._step(" ".join(sql.split()[:3]))

    def on_event(self, event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_write or event in CHANGES) and "__pycache__" not in str(arguments[0]):
            self._step(event, str(arguments[0]))

    def end(self):
        self._kill_at = 0
        self._say(f"done {self._count} {time.monotonic() - (self._started or time.monotonic())}")

    def _step(self, kind, detail=""):
        self._seen[kind] += 1
        self._started = self._started or time.monotonic()
        if self._seen[kind] <= FEW or self._seen[kind] % FEW == 0:
            self._count += 1
            if self._count == self._kill_at:
                self._say(f"at step {self._count}, {kind} {detail}")
                while self._waits:
                    signal.pause()

    def _say(self, line):
        os.write(self._channel, line.encode("ascii", "replace") + b"\n")


def _main():
    from ontoshelf.cli import load

    steps, connect = _Steps(*map(int, sys.argv[1:4])), sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(steps.on_statement)
        return connection

    command, sqlite3.connect = load(), traced
    sys.addaudithook(steps.on_event)
    try:
        command(sys.argv[4:])
    finally:
        steps.end()


if __name__ == "__main__":
    _main()
