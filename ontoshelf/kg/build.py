"""Writes the graph of a snapshot: first the subjects, then, in a copy, the books."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoshelf.catalog.book import Book
from ontoshelf.kg.books import CLASSES, describe_book
from ontoshelf.kg.clustering.clusters import describe_cluster
from ontoshelf.kg.clustering.features import gather
from ontoshelf.kg.clustering.graphml import save_edges
from ontoshelf.kg.clustering.learning import find_clusters, starting_classes
from ontoshelf.kg.clustering.view import build_view
from ontoshelf.kg.graph import STORE
from ontoshelf.kg.settings import GraphSettings
from ontoshelf.kg.store import Writer
from ontoshelf.kg.subjects import read_subjects
from ontoshelf.kg.topics import describe_topics
from ontoshelf.kg.vocabulary import ASSERTED, BOOKS, INFERRED, TOPICS
from ontoshelf.ontology.names import ASSERTED_FILE, INFERRED_FILE
from ontoshelf.progress import Progress
from ontoshelf.topics.topics import Topics


@dataclass(frozen=True)
class GraphReport:
    clusters: int
    clustered_subjects: int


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
        progress.start("Clustering subjects")
        terms = topics.terms()
        features = gather(subjects, topics.term_pages(), holdings)
        view = build_view(features.values, starting_classes(subjects, terms))
        clusters = find_clusters(view, subjects, features, settings.cluster_distance, base)
        groups = describe_topics(topics.all(), terms, subjects, base)
        store.load_turtle([*groups, *map(describe_cluster, clusters)], TOPICS)
    save_edges(view, folder)
    return GraphReport(len(clusters), sum(len(cluster.members) for cluster in clusters))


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
