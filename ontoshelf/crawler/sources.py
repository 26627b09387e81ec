"""Pages from files: JSON Lines, WARC, and HTML, PDF or text files, alone or in a folder."""

import collections
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from ontoshelf.crawler import urls
from ontoshelf.crawler.document import HTML, PDF, PLAIN, Document, SkippedError, paragraphs
from ontoshelf.crawler.extract.dates import find_date
from ontoshelf.crawler.extract.pool import ReaderPool
from ontoshelf.errors import InputError
from ontoshelf.text.decode import decode

LARGEST = 100 * 2**20
MEDIA_TYPES = {
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), HTML),
    **dict.fromkeys((".txt", ".md"), PLAIN),
    ".pdf": PDF,
}
_JSON_LINES = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class Rejection:
    where: str
    reason: str


@dataclass(frozen=True)
class _Body:
    url: str
    content: bytes
    content_type: str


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


def _contents(file: Path) -> Iterator[Document | Rejection | _Body]:
    try:
        if _kind(file) == ".warc":
            yield from _warc(file)
        elif _kind(file) in _JSON_LINES:
            yield from _json_lines(file)
        else:
            yield _Body(file.resolve().as_uri(), file.read_bytes(), MEDIA_TYPES[_kind(file)])
    except (ArchiveLoadFailed, EOFError, gzip.BadGzipFile, zlib.error):
        yield Rejection(file.name, "the archive is damaged or cut short")
    except OSError as error:
        yield Rejection(file.name, str(error.strerror))


def _warc(file: Path) -> Iterator[_Body | Rejection]:
    with (gzip.open if file.suffix.lower() == ".gz" else open)(file, "rb") as stream:
        for record in ArchiveIterator(stream):
            http = record.http_headers
            content_type = (http or record.rec_headers).get_header("Content-Type", "")
            url = urls.normalise(record.rec_headers.get_header("WARC-Target-URI", ""))
            if (
                record.rec_type in ("response", "resource", "conversion")
                and (not http or http.get_statuscode() == "200")
                and any(kind in content_type.lower() for kind in ("html", PLAIN, PDF))
                and url
                and not url.endswith("/robots.txt")
            ):
                content = record.content_stream().read(LARGEST)
                if record.raw_stream.read(1) or getattr(record.raw_stream, "limit", 0):
                    yield Rejection(url, "the record is cut short or too large")
                else:
                    yield _Body(url, content, content_type)


def _json_lines(file: Path) -> Iterator[Document | Rejection]:
    for number, line in enumerate(_lines(file), start=1):
        if line.strip():
            try:
                yield _from_json(line)
            except SkippedError as error:
                yield Rejection(f"{file.name}, line {number}", str(error))


def _lines(file: Path) -> list[str]:
    content = file.read_bytes()
    if file.suffix.lower() == ".gz":
        content = gzip.decompress(content)
    return decode(content, file.name).split("\n")


def _from_json(line: str) -> Document:
    try:
        row = {key.strip().lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError):
        raise SkippedError("not a JSON object on one line") from None
    for key in ("url", "text"):
        if not isinstance(row.get(key), str) or not row[key].strip():
            raise SkippedError(f"no {key}")

    def value(key: str) -> str:
        # JSON can spell half of a surrogate pair, which UTF-8 cannot.
        return paragraphs(str(row.get(key) or "").encode("utf-8", "ignore").decode())

    return Document(
        url=value("url"),
        media_type=PLAIN,
        size=len(line.encode()),
        title=value("title"),
        text=value("text"),
        date=find_date(value("date")),
        author=value("author"),
    )


def _extracted(items: Iterable[Document | Rejection | _Body]) -> Iterator[Document | Rejection]:
    """Keeps the order, and every worker busy."""
    with ReaderPool() as pool, ThreadPoolExecutor(pool.size) as threads:
        waiting: collections.deque[Future[Document | Rejection]] = collections.deque()
        for item in items:
            if isinstance(item, _Body):
                waiting.append(threads.submit(_read, pool, item))
            while len(waiting) > (4 * pool.size if isinstance(item, _Body) else 0):
                yield waiting.popleft().result()
            if not isinstance(item, _Body):
                yield item
        yield from (future.result() for future in waiting)


def _read(pool: ReaderPool, body: _Body) -> Document | Rejection:
    try:
        document = pool.read(body.url, body.content, body.content_type)
    except SkippedError as error:
        return Rejection(body.url, str(error))
    return document if document.text else Rejection(body.url, "no text")
