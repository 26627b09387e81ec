"""Reads the documents that show a crawl what is wanted."""

import os
from contextlib import closing
from pathlib import Path

from ontoshelf import limits
from ontoshelf.crawler.document import PLAIN, Body, Rejection
from ontoshelf.crawler.extract.reader import Reader, read
from ontoshelf.crawler.focus.wording import terms_of
from ontoshelf.crawler.imports.files import MEDIA_TYPES
from ontoshelf.crawler.plans import Sample
from ontoshelf.errors import InputError


def read_sample(source: Sample | str | os.PathLike[str]) -> Sample:
    sample = source if isinstance(source, Sample) else _read(Path(source))
    if not terms_of(sample.text):
        raise InputError(f"The sample {sample.name} has no words. Give a text on the topic.")
    return sample


def _read(path: Path) -> Sample:
    limits.check_size(path, limits.PAGE)
    media_type = MEDIA_TYPES.get(path.suffix.lower(), PLAIN)
    with closing(Reader(read, processes=1)) as reader:
        found = reader(Body(path.resolve().as_uri(), path.read_bytes(), media_type))
    if isinstance(found, Rejection):
        raise InputError(f"The sample {path.name} cannot be read: {found.reason}. Save it as text.")
    return Sample(path.name, found.text)
