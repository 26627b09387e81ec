import io

from ontoshelf.topics.terms import phrasebook
from ontoshelf.topics.terms.phrasebook import Phrasebook
from ontoshelf.topics.terms.reading import Reading
from ontoshelf.topics.terms.sheaf import USES, Sheaf


def uses(book, sheaf):
    return [
        [(book.spellings[code // len(USES)], USES[code % len(USES)]) for code in text.codes]
        for text in book.count(sheaf)
    ]


def test_a_phrase_is_counted_everywhere_once_it_stands_alone_somewhere():
    readings = [
        [Reading(opening=["图像"], closing=["分割"])],
        [Reading()],
        [Reading(whole=["图像"])],
    ]
    file = io.BytesIO()
    for some in readings:
        Sheaf.of(some).write(file)
    file.seek(0)
    sheaves, book = list(Sheaf.read_all(file)), Phrasebook()
    book.extend(sheaves)
    found = [uses(book, sheaf) for sheaf in sheaves]
    assert found == [[[("图像", "opening")]], [[]], [[("图像", "whole")]]]


def test_a_large_book_takes_no_phrase_that_stood_alone_only_once(monkeypatch):
    monkeypatch.setattr(phrasebook, "MOST_SPELLINGS", 8)
    book = Phrasebook("abcd", "abcd")
    book.extend([Sheaf.of([Reading(whole=["once", "twice", "twice"], title=["titled"])])])
    assert book.spellings[4:] == ["titled", "twice"]
