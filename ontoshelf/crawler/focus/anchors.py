"""How near in meaning a link's text is to the phrases asked for, by the sentence encoder."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ontoshelf.crawler.crawldb import CrawlUrl
from ontoshelf.crawler.focus.linkscore import Vector
from ontoshelf.text import SHORT_TEXT

if TYPE_CHECKING:
    from ontoshelf.text import Encoder

MOST_PHRASES = 20


class AnchorEncoder:
    """Encodes each text once, and nothing until it is first asked."""

    def __init__(self, encoder: Encoder, phrases: Mapping[str, float]) -> None:
        self._encoder = encoder
        self._phrases = phrases
        self._known: dict[str, float] = {}

    def similarities(self, entries: Sequence[CrawlUrl]) -> Vector:
        """For each URL, the cosine of its link's text to the phrases; their mean if it has none."""
        texts = [entry.trail[-1].lower() if entry.trail else "" for entry in entries]
        if new := [text for text in dict.fromkeys(texts) if text and text not in self._known]:
            cosines = self._encoder.encode(new, SHORT_TEXT) @ self._query
            self._known.update(zip(new, cosines.tolist(), strict=True))
        usual = np.mean([self._known[text] for text in texts if text] or [0])
        return np.array([self._known.get(text, usual) for text in texts], float)

    @cached_property
    def _query(self) -> Vector:
        phrases = heapq.nlargest(MOST_PHRASES, self._phrases, self._phrases.__getitem__)
        total = np.array([self._phrases[p] for p in phrases]) @ self._encoder.encode(phrases)
        return np.asarray(total / (np.linalg.norm(total) or 1))
