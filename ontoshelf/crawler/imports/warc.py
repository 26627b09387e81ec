"""Reads the pages in a WARC archive."""

import math
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from ontoshelf import limits
from ontoshelf.crawler import urls
from ontoshelf.crawler.document import PDF, PLAIN, TOO_LARGE, Body, Rejection
from ontoshelf.crawler.imports.lines import open_unpacked

LONGEST_HEAD = limits.MB  # of a record: warcio takes quadratic time to find the end of a line


def read_warc(file: Path) -> Iterator[Body | Rejection]:
    limits.check_size(file, limits.STREAMED_FILE)
    packed = file.stat().st_size
    # Unpacked here, since warcio refuses an archive that was gzipped whole.
    with open_unpacked(file) as stream:
        try:
            for record in ArchiveIterator(source := _Loud(stream)):
                source.stop_at = math.inf
                if item := _page(record):
                    yield item
                while record.raw_stream.read(limits.MB):
                    limits.check_expansion(file.name, packed, stream.tell())
                limits.check_expansion(file.name, packed, stream.tell())
                source.stop_at = stream.tell() + LONGEST_HEAD
        except ArchiveLoadFailed:
            yield Rejection(file.name, "the archive is damaged or cut short")


class _Loud:
    """warcio takes gzip's EOFError for a proper end, and would lose pages without a word."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self.tell = stream.tell
        self.stop_at: float = LONGEST_HEAD

    def read(self, size: int) -> bytes:
        if self.tell() > self.stop_at:
            raise ArchiveLoadFailed("a header with no end")
        try:
            return self._stream.read1(size)
        except EOFError:
            raise ArchiveLoadFailed("cut short") from None


def _page(record: Any) -> Body | Rejection | None:
    http = record.http_headers
    content_type = (http or record.rec_headers).get_header("Content-Type", "")
    url = urls.normalise(record.rec_headers.get_header("WARC-Target-URI", ""))
    if (
        record.rec_type not in ("response", "resource", "conversion")
        or (http and http.get_statuscode() != "200")
        or not any(kind in content_type.lower() for kind in ("html", PLAIN, PDF))
        or not url
        or url.endswith("/robots.txt")
    ):
        return None
    content = record.content_stream().read(limits.PAGE + 1)
    if len(content) > limits.PAGE:
        return Rejection(url, TOO_LARGE)
    record.raw_stream.read(1024)  # what may follow the last chunk
    if record.raw_stream.limit:
        return Rejection(url, "the record is cut short")
    return Body(url, content, content_type)
