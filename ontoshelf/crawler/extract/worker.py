"""A worker process: answers each body on its input with a line of JSON, until the input ends."""

import dataclasses
import json
import signal
import sys

from ontoshelf.crawler.document import SkippedError
from ontoshelf.crawler.extract.formats import read_document
from ontoshelf.crawler.focus.wording import wording_of


def answer(url: str, body: bytes, content_type: str, segment: bool) -> dict[str, object]:
    try:
        document = read_document(url, body, content_type)
        wording = _fields(wording_of(document)) if segment else None
    except SkippedError as error:
        return {"error": str(error)}
    except Exception as error:  # whatever a parser makes of one page must not stop the rest
        return {"error": f"unreadable ({type(error).__name__})"}
    return {"document": _fields(document), "wording": wording}


def _fields(value: object) -> dict[str, object]:
    assert dataclasses.is_dataclass(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    while header := sys.stdin.buffer.readline():
        url, size, content_type, segment = json.loads(header)
        reply = answer(url, sys.stdin.buffer.read(size), content_type, segment)
        line = json.dumps(reply, ensure_ascii=False, default=str) + "\n"
        sys.stdout.buffer.write(line.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
