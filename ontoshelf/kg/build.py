"""Writes the graph of a snapshot: first the subjects, then, in a copy, the books."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ontoshelf.catalog.book import Book
from ontoshelf.kg.books import CLASSES, describe_book
from ontoshelf.kg.graph import STORE
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.kg.store import Writer
from ontoshelf.kg.subjects import read_subjects
from ontoshelf.kg.topics import describe_topics
from ontoshelf.kg.vocabulary import ASSERTED, BOOKS, INFERRED, TOPICS
from ontoshelf.ontology.names import ASSERTED_FILE, INFERRED_FILE
from ontoshelf.progress import Progress

if TYPE_CHECKING:
    from ontoshelf.topics.topics import Topics


@dataclass(frozen=True)
class GraphReport:
    subjects: int
    clusters: int
    clustered: int  # subjects that are in a cluster


def write_subjects(
    folder: Path,
    ontology_folder: Path,
    topics: Topics,
    base: str,
    settings: GraphSettings,
    progress: Progress,
    holdings: Iterable[Book] = (),
) -> GraphReport:
    """Loads the classified ontology and the topics, and clusters the subjects."""
    progress.start("Loading the graph")
    with Writer(folder / STORE) as store:
        store.load_file(ontology_folder / ASSERTED_FILE, ASSERTED)
        store.load_file(ontology_folder / INFERRED_FILE, INFERRED)
        subjects = read_subjects(store.select)
        store.load_turtle(describe_topics(topics.all(), topics.terms(), subjects, base), TOPICS)
    return GraphReport(len(subjects), 0, 0)


def write_books(
    folder: Path,
    subjects_folder: Path,
    books: Iterable[tuple[Book, Sequence[str]]],
    base: str,
    progress: Progress,
) -> None:
    """Copies the subjects' graph, and adds each holding and offer with its subjects' IRIs."""
    shutil.copytree(subjects_folder, folder, dirs_exist_ok=True)
    descriptions = (
        describe_book(book, subjects, base)
        for book, subjects in progress.track("Adding books to the graph", books)
        if book.kind in CLASSES
    )
    with Writer(folder / STORE) as store:
        store.load_turtle(descriptions, BOOKS)
