"""Pages from files: JSON Lines, WARC, and HTML, PDF or text files, alone or in a folder."""

import collections
import gzip
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ontoshelf.crawler.document import HTML, PDF, PLAIN, Document, SkippedError
from ontoshelf.crawler.extract.pool import ReaderPool
from ontoshelf.crawler.imports.items import Body, Rejection
from ontoshelf.crawler.imports.json_lines import read_json_lines
from ontoshelf.crawler.imports.warc import read_warc
from ontoshelf.errors import InputError

MEDIA_TYPES = {
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), HTML),
    **dict.fromkeys((".txt", ".md"), PLAIN),
    ".pdf": PDF,
}
_JSON_LINES = (".jsonl", ".ndjson", ".json")


def read_path(path: Path) -> Iterator[Document | Rejection]:
    path.stat()  # a missing file is told as such, whatever its name
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if _is_wanted(file.relative_to(path)))
        return _extracted(item for file in files if file.is_file() for item in _contents(file))
    if not _is_wanted(Path(path.name.lstrip("."))):
        raise InputError(
            f"{path.name} is not a file of pages. "
            "Give .jsonl, .warc, .html, .pdf or .txt, or a folder of them."
        )
    return _extracted(_contents(path))


def _kind(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def _is_wanted(file: Path) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in file.parts)
    return not hidden and _kind(file) in (*MEDIA_TYPES, *_JSON_LINES, ".warc")


def _contents(file: Path) -> Iterator[Document | Rejection | Body]:
    try:
        if _kind(file) == ".warc":
            yield from read_warc(file)
        elif _kind(file) in _JSON_LINES:
            yield from read_json_lines(file)
        else:
            yield Body(file.resolve().as_uri(), file.read_bytes(), MEDIA_TYPES[_kind(file)])
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield Rejection(file.name, "the archive is damaged or cut short")
    except OSError as error:
        yield Rejection(file.name, str(error.strerror))
    except InputError:
        yield Rejection(file.name, "not text in a known encoding")


def _extracted(items: Iterable[Document | Rejection | Body]) -> Iterator[Document | Rejection]:
    """Keeps the order, and every worker busy."""
    with ReaderPool() as pool, ThreadPoolExecutor(pool.size) as threads:
        waiting: collections.deque[Future[Document | Rejection]] = collections.deque()
        for item in items:
            if isinstance(item, Body):
                waiting.append(threads.submit(_read, pool, item))
            while len(waiting) > (4 * pool.size if isinstance(item, Body) else 0):
                yield waiting.popleft().result()
            if not isinstance(item, Body):
                yield item
        yield from (future.result() for future in waiting)


def _read(pool: ReaderPool, body: Body) -> Document | Rejection:
    try:
        document = pool.read(body.url, body.content, body.content_type)
    except SkippedError as error:
        return Rejection(body.url, str(error))
    return document if document.text else Rejection(body.url, "no text")
