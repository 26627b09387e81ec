"""Labelled corpora for the topic benchmarks, drawn from a data folder with a fixed seed."""

import csv
import gzip
import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoshelf import Workspace

Labelled = list[tuple[str, str]]  # label and text


def lines(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def articles(data: Path) -> Labelled:
    """Chinese articles of the Fudan corpus."""
    return [(row["label"], row["text"]) for row in lines(data / "topics/zh-a.jsonl.gz")]


def encyclopaedia(data: Path) -> Labelled:
    """English articles that are under just one of the crawl's subjects."""
    subjects = json.loads((data / "crawl/topics.json").read_text("utf-8"))
    texts = {row["name"]: row["text"] for row in lines(data / "pages/encyclopaedia.jsonl.gz")}
    return _with_one_label(texts, {subject["seed"]: subject["relevant"] for subject in subjects})


def abstracts(data: Path, case: str) -> Labelled:
    """The offers of a ranking case that answer just one of its 30 largest queries."""
    folder = data / "recommend" / case
    queries = json.loads((folder / "queries.json").read_text("utf-8"))
    largest = sorted(queries, key=lambda query: -len(queries[query]))[:30]
    with gzip.open(folder / "offers.csv.gz", "rt", encoding="utf-8") as file:
        texts = {row["id"]: f"{row['title']}\n{row['summary']}" for row in csv.DictReader(file)}
    return _with_one_label(texts, {query: queries[query] for query in largest})


def draw(corpus: Labelled, labels: int, size: int, seed: int) -> Labelled:
    chance = random.Random(seed)
    chosen = chance.sample(sorted({label for label, _ in corpus}), labels)
    rows = [row for row in corpus if row[0] in chosen]
    return chance.sample(rows, min(size, len(rows)))


@contextmanager
def workspace_of(pages: Iterable[dict], settings: str = "") -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "ontoshelf.toml").write_text(settings, "utf-8")
        with Workspace.create(folder) as workspace:
            add_pages(workspace, pages)
            yield workspace


def add_pages(workspace: Workspace, pages: Iterable[dict]) -> None:
    path = workspace.folder / "pages.jsonl"
    path.write_text("\n".join(map(json.dumps, pages)), "utf-8")
    workspace.pages.import_path(path)


def main_topics(corpus: Labelled, settings: str = "") -> tuple[Labelled, list[int]]:
    """The texts that ontoshelf keeps, and the main topic of each."""
    by_url = {f"https://example.org/{at}": row for at, row in enumerate(corpus)}
    pages = ({"url": url, "text": text} for url, (_, text) in by_url.items())
    with workspace_of(pages, settings) as workspace:
        workspace.topics.learn()
        found = workspace.topics.main_topics()
    return [by_url[url] for url in found], list(found.values())


def _with_one_label(texts: dict[str, str], members: dict[str, list[str]]) -> Labelled:
    labels: dict[str, list[str]] = {}
    for label, ids in members.items():
        for id_ in ids:
            labels.setdefault(id_, []).append(label)
    return [(found[0], texts[id_]) for id_, found in labels.items() if len(found) == 1]
