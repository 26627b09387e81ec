"""Finds a page's main text: the element in which prose most outweighs links and furniture."""

import itertools
import re

from ontoshelf.crawler.extract.layout import Layout, Line

_PUNCTUATION = re.compile(r"[，。！？；、]|[,.!?;](?:\s|$)")


def main_text(layout: Layout) -> str:
    if not layout.lines:
        return ""
    furniture = _furniture(layout)
    worths = [
        -0.5 * line.size if number in furniture else worth(line)
        for number, line in enumerate(layout.lines)
    ]
    total = [0.0, *itertools.accumulate(worths)]
    best = max(layout.boxes, key=lambda box: total[box.stop] - total[box.start])
    return "\n".join(
        layout.lines[number].text
        for number in range(best.start, best.stop)
        if number not in furniture and not is_navigation(layout.lines[number])
    )


def worth(line: Line) -> float:
    """How far a line speaks for, or against, an element that holds it."""
    if is_navigation(line):
        return -line.size
    plain = line.size - line.linked
    return plain if _PUNCTUATION.search(line.text) else 0.25 * plain


def is_navigation(line: Line) -> bool:
    return line.linked > 0.5 * line.size and line.size - line.linked < 100


def _furniture(layout: Layout) -> set[int]:
    """The numbers of the lines in menus, footers and their like."""
    total = [0.0, *itertools.accumulate(max(0, worth(line)) for line in layout.lines)]
    found: set[int] = set()
    for box in layout.boxes:
        # A wrapper named "has-sidebar" holds most of the prose, and is no sidebar.
        if box.furniture and total[box.stop] - total[box.start] < 0.5 * total[-1]:
            found.update(range(box.start, box.stop))
    return found
