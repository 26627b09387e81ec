"""Reads the documents that show a crawl what is wanted."""

import os
from pathlib import Path

from ontoshelf.crawler.document import PLAIN, SkippedError
from ontoshelf.crawler.extract.pool import ReaderPool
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
    media_type = MEDIA_TYPES.get(path.suffix.lower(), PLAIN)
    try:
        with ReaderPool() as readers:
            document = readers.read(path.resolve().as_uri(), path.read_bytes(), media_type)
    except SkippedError as error:
        raise InputError(
            f"The sample {path.name} cannot be read: {error}. Save it as text."
        ) from None
    return Sample(path.name, document.text)
