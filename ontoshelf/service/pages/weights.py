"""Reads the controls that a draft and a profile share: subjects and aims, with their weights."""

from werkzeug.datastructures import MultiDict

from ontoshelf.service.pages.labels import LABELS
from ontoshelf.service.parameters import Values, from_form


class _Weight(Values):
    weight: float = 1.0


def subjects(form: "MultiDict[str, str]") -> dict[str, float]:
    pairs = zip(form.getlist("subject"), form.getlist("subject_weight"), strict=False)
    return {subject.strip(): _weight(weight) for subject, weight in pairs if subject.strip()}


def aims(form: "MultiDict[str, str]") -> dict[str, float]:
    return {aim: _weight(form[f"aim_{aim}"]) for aim in LABELS["aim"] if f"aim_{aim}" in form}


def _weight(text: str) -> float:
    return from_form(_Weight, MultiDict({"weight": text})).weight
