"""Writes the graph of a snapshot: first the subjects, then, in a copy, the books."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoshelf.catalog import Book, Kind
from ontoshelf.kg.backend import Backend
from ontoshelf.kg.books import BookDigests, BookSource, BookUpdate, Changes
from ontoshelf.kg.clustering.clusters import (
    EDGES,
    Cluster,
    describe_cluster,
    read_clusters,
    save_edges,
)
from ontoshelf.kg.clustering.features import gather
from ontoshelf.kg.clustering.learning import find_clusters, starting_classes
from ontoshelf.kg.clustering.view import build_view
from ontoshelf.kg.patches import FILES, Patch, load_patches, save_patches
from ontoshelf.kg.store import Manifest
from ontoshelf.kg.subjects import SubjectNode, nodes, read_taxonomy, reread_taxonomy
from ontoshelf.kg.turtle import description, iris, text, texts
from ontoshelf.kg.vocabulary import ASSERTED, INFERRED, TOPICS
from ontoshelf.messages import Message
from ontoshelf.ontology import THESAURUS_FILE, Thesaurus
from ontoshelf.progress import Progress
from ontoshelf.storage import link
from ontoshelf.topics import Term, Topic, Topics

BOOKS_PER_SUBJECT = 3  # writing this many books takes as long as replacing one subject
USES = "uses"  # the file of `SubjectsWriter.uses`


@dataclass(frozen=True)
class GraphReport:
    clusters: int
    clustered_subjects: int


@dataclass(frozen=True)
class SubjectsWriter:
    """Writes a store of the classified ontology, the topics and the clusters."""

    ontology: Path  # the folder of its triples
    topics: Topics
    uses: str  # changes with the topics, and with the use of any term
    base: str
    backend: Backend

    def write(
        self, folder: Path, books: Iterable[Book], progress: Progress
    ) -> tuple[GraphReport, Thesaurus]:
        progress.start(Message("Loading the graph"))
        with self.backend.writing(folder) as store:
            for graph in (ASSERTED, INFERRED):
                link(self.ontology / FILES[graph], folder / FILES[graph])
                store.load_file(folder / FILES[graph], graph)
            thesaurus = Thesaurus(read_taxonomy(store.select), {})
            subjects = nodes(thesaurus)
            progress.start(Message("Clustering subjects"))
            features = gather(thesaurus, self.topics.term_pages(), books)
            view = build_view(features.values, starting_classes(subjects, self.topics.terms()))
            distance = self.backend.settings.cluster_distance
            clusters = find_clusters(view, subjects, features, distance, self.base)
            store.load_turtle(self._describe_groups(folder, subjects, clusters), TOPICS)
        thesaurus.cluster_of = {member.iri: one.iri for one in clusters for member in one.members}
        save_edges(view, folder)
        return self._finished(folder, thesaurus, {})

    def amend(self, folder: Path, earlier: Path, old: Thesaurus) -> tuple[GraphReport, Thesaurus]:
        """Goes on from an earlier folder, whose thesaurus is `old`. New subjects get no cluster."""
        versions, patches = Manifest.of(earlier).versions, dict[str, Patch]()
        with self.backend.amending(folder, earlier, patches) as store:

            def patch(graph: str) -> None:
                files = (earlier / FILES[graph], folder / FILES[graph])
                if found := Patch.between(versions[graph], *files):
                    store.patch(found, graph)
                    patches[graph] = found

            for graph in (ASSERTED, INFERRED):
                link(self.ontology / FILES[graph], folder / FILES[graph])
                patch(graph)
            changed = {iri for each in patches.values() for iri in each.subjects}
            thesaurus = old.amended(reread_taxonomy(store.select, old.taxonomy, changed), changed)
            is_same = all(_term_of(old, iri) == _term_of(thesaurus, iri) for iri in changed)
            if is_same and (earlier / USES).read_text("ascii") == self.uses:
                link(earlier / FILES[TOPICS], folder / FILES[TOPICS])
            else:
                subjects = nodes(thesaurus)
                clusters = [one for one in read_clusters(store.select, subjects) if one.members]
                self._describe_groups(folder, subjects, clusters)
                patch(TOPICS)
        link(earlier / EDGES, folder / EDGES)
        return self._finished(folder, thesaurus, patches)

    def _describe_groups(
        self, folder: Path, subjects: Sequence[SubjectNode], clusters: Iterable[Cluster]
    ) -> list[str]:
        """The lines of the topics' graph, which are saved in the folder too."""
        topics = _describe_topics(self.topics.all(), self.topics.terms(), subjects, self.base)
        lines = [*topics, *map(describe_cluster, clusters)]
        (folder / FILES[TOPICS]).write_bytes("".join(lines).encode())
        return lines

    def _finished(
        self, folder: Path, thesaurus: Thesaurus, patches: dict[str, Patch]
    ) -> tuple[GraphReport, Thesaurus]:
        thesaurus.save(folder)
        save_patches(folder, patches)
        (folder / USES).write_text(self.uses, "ascii")
        return GraphReport(len(thesaurus.clusters), len(thesaurus.cluster_of)), thesaurus


def _term_of(thesaurus: Thesaurus, iri: str) -> tuple[str, bool]:
    """All that the topics' graph takes from a subject: its term, and whether it is clustered."""
    term = thesaurus[thesaurus.numbers[iri]].term if iri in thesaurus.numbers else ""
    return term, iri in thesaurus.cluster_of


def write_books(
    folder: Path,
    subjects_folder: Path,
    sources: Mapping[Kind, BookSource],
    base: str,
    backend: Backend,
    progress: Progress,
) -> Changes:
    """Writes the whole graph: the subjects, with the last snapshot's books brought up to date."""
    earlier, before = _starting_books(backend.previous, subjects_folder, base)
    with backend.writing(folder, subjects_folder, earlier) as store:
        update = BookUpdate(store, before, progress)
        update.run(sources).save(folder)
    for name in (THESAURUS_FILE, EDGES):
        link(subjects_folder / name, folder / name)
    return update.changes


def _starting_books(
    earlier: Path | None, subjects_folder: Path, base: str
) -> tuple[Path | None, BookDigests]:
    """The last snapshot's folder and digests. None and no digests, if it is not worth reusing."""
    if earlier:
        books = BookDigests.load(earlier)
        if books.base == base and not _is_quicker_afresh(books, earlier, subjects_folder):
            return earlier, books
    return None, BookDigests.of(base, [])


def _is_quicker_afresh(books: BookDigests, earlier: Path, subjects_folder: Path) -> bool:
    """Whether writing every book again is quicker than replacing the subjects in the old store."""
    old, new = Manifest.of(earlier), Manifest.of(subjects_folder)
    if (
        new.owner
        or old.versions[ASSERTED] == new.versions[ASSERTED]
        or load_patches(subjects_folder)
    ):
        return False
    return len(books.entries) < BOOKS_PER_SUBJECT * len(Thesaurus.load(subjects_folder))


def _describe_topics(
    topics: Iterable[Topic], terms: Iterable[Term], subjects: Iterable[SubjectNode], base: str
) -> Iterator[str]:
    """Turtle for each topic, and for the frequency and trend of each subject that has a term.

    A topic is an individual that points to the subjects it covers. It is never their hypernym.
    """
    by_key = {term.key: term for term in terms}
    covered: dict[int | None, list[str]] = {}
    for subject in subjects:
        if term := by_key.get(subject.term):
            covered.setdefault(term.topic, []).append(subject.iri)
            use = {"os:frequency": str(term.frequency), "os:trend": f"{term.trend:.3f}"}
            yield description(subject.iri, use)
    for topic in topics:
        yield description(
            f"{base}topic/{topic.id}",
            {
                "a": "os:Topic",
                "dcterms:title": text(topic.label),
                "os:word": texts(topic.words),
                "os:pages": str(topic.pages),
                "os:trend": f"{topic.trend:.3f}",
                "os:covers": iris(covered.get(topic.id, ())),
            },
        )
