"""Word frequencies and parts of speech in general Chinese and English.

The tables are in `tables/`, each beside its source and licence.
"""

import functools
import gzip
from collections.abc import Mapping
from pathlib import Path

import rjieba

from ontoshelf.text.folding import has_han, language

UNSEEN = 0.02  # occurrences per million of a word that no table lists
COMMON = 40_000  # words of a language


def per_million(word: str) -> float:
    """Occurrences of a folded word in a million words of general language."""
    counts, total = _counts(language(word))
    return max(1e6 * counts.get(word, 0) / total, UNSEEN)


def in_dictionary(word: str) -> bool:
    """Whether the frequency table of its language has a folded word."""
    counts, _ = _counts(language(word))
    return word in counts


def is_chinese_word(word: str) -> bool:
    """Whether the segmenter's dictionary has it, which is known without reading a table."""
    return bool(rjieba.has_word(word))


def english_words() -> Mapping[str, int]:
    """The words of general English, each with its count in a large corpus."""
    return _counts("en")[0]


def common_nouns(spoken: str) -> list[str]:
    """The nouns among the commonest words of "zh" or "en", the commonest first."""
    counts, _ = _counts(spoken)
    words = sorted(counts, key=lambda word: -counts[word])[:COMMON]
    if spoken == "zh":
        return [word for word in words if len(word) > 1 and chinese_tag(word) in ("n", "vn")]
    return [word for word in words if english_tags().get(word) == "NN"]


def chinese_tag(word: str) -> str:
    """The part of speech of a word, or of its first part, in jieba's tags: n, v, nr and so on."""
    return str(rjieba.tag(word, False)[0][1])


def is_proper_name(word: str) -> bool:
    """Whether the Chinese dictionary has it as a person, a place or an institution."""
    return has_han(word) and chinese_tag(word)[:2] in ("nr", "ns", "nt")


@functools.cache
def english_tags() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag, from Brill's lexicon."""
    cells = _table("english-tags").split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


@functools.cache
def _counts(spoken: str) -> tuple[dict[str, int], int]:
    """Each word's count, and their sum."""
    cells = _table({"zh": "chinese-counts", "en": "english-counts"}[spoken]).split()
    counts = dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
    return counts, sum(counts.values())


def _table(name: str) -> str:
    path = Path(__file__).parent / "tables" / f"{name}.txt.gz"
    return gzip.decompress(path.read_bytes()).decode()
