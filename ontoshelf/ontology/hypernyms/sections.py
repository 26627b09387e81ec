"""A page's own outline: the headings under 学科范围 or 分支 name the branches of its subject."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBERINGS = [
    re.compile(pattern)
    for pattern in (
        r"[一二三四五六七八九十]+、",
        r"[（(][一二三四五六七八九十]+[)）]",
        r"\d+\.\d+(?![\d%])",
        r"\d{1,2}\s*[.、．](?!\d)",
        r"[（(]\d{1,2}[)）]",
        r"\d{1,2}[)）]",
        r"[①-⑳]",
    )
]
ARABIC = 3  # the place of "1." among those
PLAIN, COLON = -1, -2  # a short line on its own; a name and a colon
_OPENS_BRANCHES = re.compile(
    r"(?:主要)?(?:学科范围|二级学科|分支学科|学科分支|分支|学科方向|研究方向)"
)
_STOCK = re.compile(
    r"^学科|[级支]学科|研究(?:范围|对象|方法|内容|方向|领域)|概[况述]|简介|内涵|参考|相关|发展(?:历[史程]|趋势|现状)"
    r"|知识基础|理论体系|培养|就业|外部链接|参见|如下|以下"
    r"|(?:方向|范围)有$|(?:涵盖|包[括含]|分为|下设)$"
)
_NAME_ENDS = re.compile(
    r"[：:，,。；;\s（(]|是|主要|旨在|(?<=学)(?:以|利用|运用|通过|涉及)|二级学科"
    r"|研究(?![是：:，,]|主要|旨在)(?=\S{6})"
)
_NAME = re.compile(r"(?![本该其])[\u3400-\u9fff][\u3400-\u9fffA-Za-z、]{0,16}[^\W的\d]")
_LONE_NUMBER = re.compile(r"^(\d{1,2}[.、．]|[（(]\w{1,2}[)）])\s*\n", re.MULTILINE)
_NEW_LIST = re.compile(r"(?:二级学科|分支).*如下[：:]$")
_PUNCTUATION = re.compile(r"[。：:；;，,]")
_SITE_NAME = re.compile(r"\s*[_|｜]\s*|\s+[-–—]\s+|(?<=[\u3400-\u9fff])[-–—]")


class Line(NamedTuple):
    text: str
    context: str  # the subject of the innermost section, or of the page
    heads: str = ""  # the branch that it is the heading of
    within: str = ""  # and what that is a branch of
    is_main: bool = False  # a branch of the page's own subject


class _Heading(NamedTuple):
    style: int  # how it is numbered
    name: str
    is_stock: bool  # such as 研究方法, which a page on any subject may have


def page_subject(title: str) -> str:
    return _SITE_NAME.split(title)[0].strip()


def outlined(title: str, text: str) -> Iterator[Line]:
    subject = branch = page_subject(title)
    opener: int | None = None  # how the heading that opened the branches is numbered
    style: int | None = None  # and how the branches' own headings are
    for line, heading in _headed(text):
        if heading is None:
            if _NEW_LIST.search(line):
                style, branch = None, subject
        elif opener is None:
            if _OPENS_BRANCHES.fullmatch(heading.name):
                opener, style = heading.style, None
        elif heading.style == opener and (opener != PLAIN or heading.is_stock):
            opener, branch = None, subject
        elif _NAME.fullmatch(heading.name) and not heading.is_stock:
            if style in (None, heading.style, COLON) or (style, heading.style) == (PLAIN, ARABIC):
                style, branch = heading.style, heading.name
                yield Line(line, branch, branch, subject, is_main=True)
                continue
            if heading.style != PLAIN:
                yield Line(line, heading.name, heading.name, branch)
                continue
        yield Line(line, branch)


def _headed(text: str) -> Iterator[tuple[str, _Heading | None]]:
    lines = list(filter(None, map(str.strip, _LONE_NUMBER.sub(r"\1", text).splitlines())))
    for before, line, after in zip(["。", *lines], lines, [*lines[1:], ""], strict=False):
        heading = _heading(line)
        # Text taken from a PDF breaks lines anywhere. A heading follows a sentence or a heading.
        if heading and heading.style == PLAIN and not heading.is_stock:
            follows = before.endswith(tuple("。：:")) or _STOCK.search(before[:12])
            heading = heading if follows and len(after) > len(line) + 5 else None
        yield line, heading


def _heading(line: str) -> _Heading | None:
    for style, pattern in enumerate(_NUMBERINGS):
        if found := pattern.match(line):
            return _named(style, line[found.end() :].strip())
    if len(line) < 20 and not _PUNCTUATION.search(line):
        return _named(PLAIN, line)
    return _named(COLON, line) if re.match(r"\w{2,18}[：:].", line) else None


def _named(style: int, text: str) -> _Heading:
    bare = re.sub(r"[（(][^（）()]*[）)]", "", text).rstrip("：:。")
    if len(bare) < 12 and _STOCK.search(bare):
        return _Heading(style, bare.strip(), is_stock=True)
    name = _NAME_ENDS.split(bare, maxsplit=1)[0].removesuffix("学科")
    return _Heading(style, name, bool(_STOCK.search(name)))
