"""A worker process: answers each body on its input with a line of JSON, until the input ends."""

import dataclasses
import json
import signal
import sys

from ontoshelf.crawler.document import SkippedError
from ontoshelf.crawler.extract.formats import read_document
from ontoshelf.crawler.focus.wording import wording_of


def reply(url: str, body: bytes, content_type: str, segment: bool) -> bytes:
    answer: dict[str, object]
    try:
        document = read_document(url, body, content_type)
        answer = {"document": document, "wording": wording_of(document) if segment else None}
    except SkippedError as error:
        answer = {"error": str(error)}
    except Exception as error:  # whatever a parser makes of one page must not stop the rest
        answer = {"error": f"unreadable ({type(error).__name__})"}
    line = json.dumps(answer, ensure_ascii=False, default=_encode) + "\n"
    return line.encode("utf-8", "replace")


def _encode(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return str(value)  # a date


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    while header := sys.stdin.buffer.readline():
        url, size, content_type, segment = json.loads(header)
        sys.stdout.buffer.write(reply(url, sys.stdin.buffer.read(size), content_type, segment))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
