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
PLAIN, COLON = -1, -2  # a short line on its own; a name and a colon
_OPENS_BRANCHES = re.compile(
    r"(?:主要)?(?:学科范围|二级学科|分支学科|学科分支|分支|学科方向|研究方向)"
)
_STOCK = re.compile(
    r"学科|研究(?:范围|对象|方法|内容|方向|领域)|概[况述]|简介|内涵|参考|相关|发展(?:历[史程]|趋势|现状)"
    r"|知识基础|理论体系|培养|就业|外部链接|参见|如下|以下"
)
_NAME_ENDS = re.compile(
    r"[：:，,。；;\t（(]|是|主要|旨在|(?<=学)(?:研究|以)|二级学科|(?<=..)学科(?!学)"
)
_NAME = re.compile(r"[\u3400-\u9fff][\u3400-\u9fffA-Za-z、]{1,17}")
_SITE_NAME = re.compile(r"\s*[_|｜]\s*|\s+[-–—]\s+|(?<=[\u3400-\u9fff])[-–—]")


class Line(NamedTuple):
    text: str
    context: str  # the subject of the innermost section, or of the page
    heads: str = ""  # the branch that it is the heading of
    within: str = ""  # and what that is a branch of
    is_main: bool = False  # a branch of the page's own subject


def page_subject(title: str) -> str:
    return _SITE_NAME.split(title)[0].strip()


def outlined(title: str, text: str) -> Iterator[Line]:
    subject = branch = page_subject(title)
    opener: int | None = None  # how the heading that opened the branches is numbered
    style: int | None = None  # and how the branches' own headings are
    for line in filter(None, map(str.strip, text.splitlines())):
        numbering, name, is_whole = _heading(line)
        is_stock = bool(_STOCK.search(name))
        if opener is None:
            if is_whole and _OPENS_BRANCHES.fullmatch(name):
                opener, style = numbering, None
        elif numbering == opener and (opener != PLAIN or is_stock):
            opener, branch = None, subject
        elif numbering is not None and _NAME.fullmatch(name) and not is_stock:
            if style in (None, numbering) or (style < 0 <= numbering and is_whole):
                style, branch = numbering, name
                yield Line(line, branch, name, subject, is_main=True)
                continue
            if numbering != PLAIN:
                yield Line(line, name, name, branch)
                continue
        yield Line(line, branch)


def _heading(line: str) -> tuple[int | None, str, bool]:
    """How a line is numbered, the name that it begins with, and whether that is all of it."""
    for numbering, pattern in enumerate(_NUMBERINGS):
        if found := pattern.match(line):
            rest = line[found.end() :].strip()
            return numbering, *_name(rest)
    name, is_whole = _name(line)
    if is_whole and not line.endswith(tuple("。：:；;，,")):
        return PLAIN, name, True
    return (COLON if line.startswith((f"{name}：", f"{name}:")) else None), name, False


def _name(text: str) -> tuple[str, bool]:
    bare = re.sub(r"[（(][^（）()]*[）)]| ", "", text).rstrip("：:。")
    if _OPENS_BRANCHES.fullmatch(bare) or (len(bare) < 12 and _STOCK.search(bare[:4])):
        return bare, True
    name = _NAME_ENDS.split(bare, maxsplit=1)[0]
    return name, name == bare
