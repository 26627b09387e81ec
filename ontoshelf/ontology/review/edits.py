"""The steps that a decision is made of, as the record keeps them."""

from enum import StrEnum
from typing import Any, NamedTuple

from ontoshelf.ontology.model import Subject


class Action(StrEnum):
    ADD = "add"  # value: the subject
    KEEP = "keep"  # value: the subject, which then outlasts the texts that gave it
    DROP = "drop"
    LABELS = "labels"  # value: texts
    SYNONYMS = "synonyms"  # value: texts added and texts removed
    NOTES = "notes"  # value: texts
    NOTATION = "notation"  # value: the notation
    MERGE = "merge"  # value: the successor
    DEPRECATE = "deprecate"  # value: the successor, or ""
    RESTORE = "restore"  # ends a deprecation
    LINK = "link"  # value: the parent
    UNLINK = "unlink"  # value: the parent
    PLACE = "place"  # its parents are from now on only those that cataloguers give it
    UNDEFINE = "undefine"  # it is not the compound that its name suggests
    ASSERT = "assert"  # value: an axiom, as N-Triples
    RETRACT = "retract"


class Edit(NamedTuple):
    action: Action
    subject: str
    value: Any = None


def keep(*subjects: Subject) -> list[Edit]:
    """What a decision speaks of must outlast its texts. A scheme's classes last as it does."""
    return [Edit(Action.KEEP, subject.id, subject) for subject in subjects if not subject.scheme]
