import datetime

import pytest

from ontoshelf.errors import NotReadyError
from ontoshelf.selection import gaps
from ontoshelf.topics.values import Term


def term(label, trend):
    seen = datetime.date(2025, 1, 1)
    return Term(
        key=label, label=label, parts=(label,), score=1, frequency=9, trend=trend, first_seen=seen
    )


def test_a_gap_is_rising_thin_and_on_offer(workspace, selection):
    terms = [
        term("电影", 0.2),
        term("Python", 0.4),
        term("水稻", 0.9),
        term("昆曲", 0.9),
        term("桥梁", -0.5),
    ]
    hidden = workspace.catalog.unavailable() | selection.excluded()
    python, film = gaps.find(terms, workspace.catalog, workspace.recommender, hidden, 9, 5)
    assert (python.subject, python.held, python.score) == ("Python", 0, 0.4)
    assert sum("Python编程" in book.title for book in python.books) <= 2
    assert (film.subject, film.held, len(film.books)) == ("电影", 2, 5)
    assert not hidden & {book.id for book in film.books}


def test_without_dated_pages_the_report_says_what_it_needs(selection):
    with pytest.raises(NotReadyError, match="crawl"):
        selection.gaps()
