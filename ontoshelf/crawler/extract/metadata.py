"""A page's title, date, author and organisation, from its tags or else from its byline."""

import datetime
import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from ontoshelf.crawler.extract.dates import find_date

# By the standards of journals, social media, Dublin Core and Chinese government sites.
_TITLES = ("citation_title", "articletitle", "og:title", "dc.title")
_AUTHORS = ("citation_author", "author", "dc.creator")
_ORGANISATIONS = ("citation_publisher", "dc.publisher", "og:site_name", "sitename")
_DATES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("pubdate", "publishdate", "dc.date", "dcterms.issued", "date"),
)
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]+)')
_AUTHOR = re.compile(r"作\s*者\s*[:：]\s*([^\s:：|】\]）)]{2,20})(?![^\s:：]*[:：])")
_SOURCE = re.compile(r"来\s*源\s*[:：]\s*([^\s:：|】\]）)]{2,20})(?![^\s:：]*[:：])")
_DATED = re.compile(r"发[布表]|来源|作者|更新|\d:\d\d|posted|published|updated|^by ", re.I)
_DEADLINE = re.compile(r"截[止稿]|会议时间|今天|deadline|today", re.I)
BYLINE = 80  # characters, at most


class Metadata:
    def __init__(self, tree: LexborHTMLParser, lines: Sequence[str]) -> None:
        """`lines` are those around the start of the main text, the likeliest byline first."""
        self._tree = tree
        self._bylines = [line for line in lines if len(line) <= BYLINE]
        self._tags: dict[str, list[str]] = {}
        for node in tree.css("meta[content]"):
            tag = node.attributes
            name = tag.get("name") or tag.get("property") or tag.get("itemprop")
            if content := " ".join((tag["content"] or "").split()):
                key = (name or tag.get("http-equiv") or "").lower()
                self._tags.setdefault(key, []).append(content)

    def tags(self, *names: str) -> list[str]:
        return [content for name in names for content in self._tags.get(name, ())]

    def title(self) -> str:
        """The heading that the window's title repeats, which leaves the site's name out."""
        whole = next(iter(self.tags(*_TITLES) or self._texts("title")), "")
        headings = self._texts("h1, h2")
        repeated = [text for text in headings if whole.startswith(text)]
        return max(repeated, key=len) if repeated else whole or next(iter(headings), "")

    def date(self) -> datetime.date | None:
        scripts = self._texts('script[type="application/ld+json"]')
        times = [node.attributes["datetime"] or "" for node in self._tree.css("time[datetime]")]
        written = [
            line
            for line in self._bylines
            if (_DATED.search(line) or len(line) <= 20) and not _DEADLINE.search(line)
        ]
        stated = self.tags(*_DATES) + _PUBLISHED.findall(" ".join(scripts))
        return next(filter(None, map(find_date, stated + written + times[:1])), None)

    def author(self) -> str:
        return self._labelled(_AUTHOR) or "; ".join(dict.fromkeys(self._first(_AUTHORS)))

    def organisation(self) -> str:
        return self._labelled(_SOURCE) or next(iter(self.tags(*_ORGANISATIONS)), "")

    def _first(self, names: Sequence[str]) -> list[str]:
        return next(filter(None, map(self.tags, names)), [])

    def _labelled(self, label: re.Pattern[str]) -> str:
        return next((match[1] for line in self._bylines if (match := label.search(line))), "")

    def _texts(self, selector: str) -> list[str]:
        texts = (" ".join(node.text().split()) for node in self._tree.css(selector))
        return [text for text in texts if text]
