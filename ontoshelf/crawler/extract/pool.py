"""Reads pages in other processes, which use every core and can be killed when a page hangs one.

They are plain subprocesses: multiprocessing would import the caller's script again, and one
crash would break its whole pool.
"""

import contextlib
import datetime
import json
import os
import queue
import subprocess
import sys
import threading
import time
from typing import Any, Self

from ontoshelf.crawler.document import Document, Link, SkippedError
from ontoshelf.crawler.focus.wording import Wording

START_UP = 30  # seconds more for a worker's first page


class ReaderPool:
    """Any thread may call it. A worker starts when the others are busy."""

    def __init__(self, seconds: float = 60) -> None:
        self.size = min(os.cpu_count() or 1, 8)
        self._workers = [_Worker(seconds) for _ in range(self.size)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _worker in self._workers:
            self._idle.get().stop()

    def read(self, url: str, body: bytes, content_type: str) -> Document:
        return _document(self._ask(url, body, content_type, segment=False)["document"])

    def study(self, url: str, body: bytes, content_type: str) -> tuple[Document, Wording]:
        reply = self._ask(url, body, content_type, segment=True)
        return _document(reply["document"]), Wording(**reply["wording"])

    def _ask(self, url: str, body: bytes, content_type: str, segment: bool) -> dict[str, Any]:
        worker = self._idle.get()
        try:
            line = worker.ask(url, body, content_type, segment)
        finally:
            self._idle.put(worker)
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise SkippedError(reply["error"])
        return reply


class _Worker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, url: str, body: bytes, content_type: str, segment: bool) -> bytes:
        header = json.dumps([url, len(body), content_type, segment]) + "\n"
        seconds = self._seconds + (0 if self._process else START_UP)
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        deadline, line = time.monotonic() + seconds, b""
        alarm = threading.Timer(seconds, process.kill)
        alarm.start()
        with contextlib.suppress(OSError):
            process.stdin.write(header.encode() + body)
            process.stdin.flush()
            line = process.stdout.readline()
        alarm.cancel()
        if not line.endswith(b"\n"):
            self.stop()
            late = time.monotonic() >= deadline
            raise SkippedError("too slow to read" if late else "crashed its reader")
        return line

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    # -P keeps the current folder's files from shadowing modules.
    command = [sys.executable, "-P", "-m", "ontoshelf.crawler.extract.worker"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _document(fields: dict[str, Any]) -> Document:
    fields["date"] = fields["date"] and datetime.date.fromisoformat(fields["date"])
    fields["links"] = tuple(Link(*link) for link in fields["links"])
    fields["listings"] = tuple(fields["listings"])
    return Document(**fields)
