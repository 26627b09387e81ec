"""Readings in numbers, which are quick to send between processes, to keep and to add up."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray

from ontoshelf.topics.terms.reading import Reading

PLACES = ("whole", "opening", "closing", "inner")  # each occurrence is in one of these
CUES = ("title", "in_title", "heading", "defined", "listed", "glossed")
USES = PLACES + CUES


@dataclass(frozen=True, slots=True)
class Counted:
    """One text's reading."""

    codes: NDArray[np.int32]  # for each use: the spelling's number times len(USES), plus the use's
    size: int  # how many phrases the text holds, numbered or not
    synonyms: list[tuple[str, str]]


@dataclass(frozen=True)
class Sheaf:
    """Several texts' readings, numbered by a list of their own."""

    listed: str  # parted by tabs, which no phrase holds. One string is far quicker to send
    texts: list[Counted]

    @classmethod
    def of(cls, readings: Iterable[Reading]) -> Self:
        codes: dict[str, int] = defaultdict(itertools.count(0, len(USES)).__next__)
        texts = [_counted(reading, codes) for reading in readings]
        return cls("\t".join(codes), texts)

    @property
    def spellings(self) -> list[str]:
        return self.listed.split("\t")

    @property
    def codes(self) -> NDArray[np.int32]:
        return np.concatenate([text.codes for text in self.texts])

    def write(self, file: IO[bytes]) -> None:
        texts = [(len(text.codes), text.size, text.synonyms) for text in self.texts]
        file.write(json.dumps([self.listed, texts], ensure_ascii=False).encode() + b"\n")
        file.write(self.codes.tobytes())

    @classmethod
    def read_all(cls, file: IO[bytes]) -> Iterator[Self]:
        while line := file.readline():
            listed, texts = json.loads(line)
            counted = [Counted(np.frombuffer(file.read(4 * n), np.int32), *x) for n, *x in texts]
            yield cls(listed, counted)


def _counted(reading: Reading, codes: dict[str, int]) -> Counted:
    lists = [getattr(reading, use) for use in USES]
    spellings = np.fromiter(map(codes.__getitem__, itertools.chain(*lists)), np.int32)
    uses = np.repeat(np.arange(len(USES), dtype=np.int32), list(map(len, lists)))
    return Counted(spellings + uses, len(reading.whole), reading.synonyms)
