"""The built-in outline, which gives a new workspace a top.

It lists China's discipline categories with their first-level academic disciplines, as of 2022,
and the main classes of 中图法. The English labels are this project's.
"""

from importlib import resources

from ontoshelf.ontology.ids import LOCAL
from ontoshelf.ontology.model import Origin, Subject, Text
from ontoshelf.ontology.schemes.scheme import Scheme

DISCIPLINES = "学科目录"
MAIN_CLASSES = "中图法"


def outline() -> Scheme:
    scheme = Scheme("outline")
    table = resources.files(__package__).joinpath("outline.tsv").read_text("utf-8")
    for line in table.splitlines():
        notation, chinese, english, *synonyms = line.split("\t")
        id = outline_id(notation)
        scheme.subjects[id] = Subject(
            id,
            (Text(chinese, "zh"), Text(english, "en")),
            Origin.OUTLINE,
            tuple(Text(synonym, "zh") for synonym in synonyms),
            notation=notation,
            scheme=DISCIPLINES if notation.isdigit() else MAIN_CLASSES,
        )
        if len(notation) == 4:
            scheme.links.append((id, outline_id(notation[:2])))
    return scheme


def outline_id(notation: str) -> str:
    return f"{LOCAL}{'discipline' if notation.isdigit() else 'clc'}-{notation}"
