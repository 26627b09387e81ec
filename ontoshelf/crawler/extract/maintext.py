"""Finds a page's main text: the element in which prose most outweighs links and furniture."""

import itertools
import re

from ontoshelf.crawler.extract.layout import Layout, Line

_PUNCTUATION = re.compile(r"[，。！？；、]|[,.!?;](?:\s|$)")
_SMALL_PRINT = re.compile(
    r"版权所有(?![者人权])|ICP[备证]|公网安备|许可证编号|©|[Aa]ll [Rr]ights [Rr]eserved"
)


def main_text(layout: Layout) -> str:
    if not layout.lines:
        return ""
    furniture = _furniture(layout)
    worths = [
        -0.5 * line.size if number in furniture else worth(line)
        for number, line in enumerate(layout.lines)
    ]
    lines = (layout.lines[n] for n in _best_lines(layout, worths) if n not in furniture)
    # Some pages hold their text twice, for wide screens and narrow ones.
    return "\n".join(dict.fromkeys(line.text for line in lines if not is_aside(line)))


def worth(line: Line) -> float:
    """How far a line speaks for, or against, an element that holds it."""
    if is_aside(line):
        return -line.size
    plain = line.size - line.linked
    return plain if _PUNCTUATION.search(line.text) else 0.25 * plain


def is_aside(line: Line) -> bool:
    """Small print, or links with few words between them."""
    if line.size < 300 and _SMALL_PRINT.search(line.text):
        return True
    return line.linked > 0.5 * line.size and line.size - line.linked < 100


def _best_lines(layout: Layout, worths: list[float]) -> range:
    """The best element, unless old markup has left a far better run of lines without its own."""
    total = [0.0, *itertools.accumulate(worths)]

    def value(lines: range) -> float:
        return total[lines.stop] - total[lines.start]

    element = max((range(box.start, box.stop) for box in layout.boxes), key=value)
    run, start = range(0), 0
    for stop in range(len(total)):
        start = stop if total[stop] < total[start] else start
        run = max(run, range(start, stop), key=value)
    return run if value(run) > 1.5 * value(element) else element


def _furniture(layout: Layout) -> set[int]:
    """The numbers of the lines in menus, footers and their like."""
    total = [0.0, *itertools.accumulate(max(0, worth(line)) for line in layout.lines)]
    found: set[int] = set()
    for box in layout.boxes:
        # A wrapper named "has-sidebar" holds most of the prose, and is no sidebar.
        if box.furniture and total[box.stop] - total[box.start] < 0.5 * total[-1]:
            found.update(range(box.start, box.stop))
    return found
