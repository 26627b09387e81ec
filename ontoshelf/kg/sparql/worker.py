"""A process that answers queries one at a time: `python -m ontoshelf.kg.sparql.worker FOLDER`.

The settings, which may hold a password, come first. They and each request are a line of JSON.
A reply is a line of JSON, then as many bytes as that announces.
"""

import json
import os
import queue
import sys
import threading
from pathlib import Path

from ontoshelf.errors import OntoshelfError
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.kg.sparql.evaluate import evaluate
from ontoshelf.kg.sparql.messages import Request
from ontoshelf.kg.storage import open_store


def main() -> None:
    _send({"pid": os.getpid()})  # on Windows the parent started only a launcher
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    store = open_store(Path(sys.argv[1]), GraphSettings(**json.loads(requests.get())))
    while True:
        try:
            answer = evaluate(store, Request(**json.loads(requests.get())))
        except OntoshelfError as error:
            _send({"error": type(error).__name__, "message": str(error)})
        else:
            _send({"type": answer.media_type}, answer.body)


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # the parent is gone, so even a running query has no one to answer


def _send(heading: dict[str, object], body: bytes = b"") -> None:
    sys.stdout.buffer.write(json.dumps(heading | {"size": len(body)}).encode() + b"\n")
    sys.stdout.buffer.write(body)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
