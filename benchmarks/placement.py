"""Fits and measures placement, by hiding parts of schemes that people made.

python benchmarks/placement.py DATA [--fit] [--keep FOLDER]

Classes of 中图法 whose captions the texts use are taken out of the scheme, and come back as terms
to be placed. Flat lists of its captions, and of the STW thesaurus's English labels, are placed too.
A candidate is right if the scheme has it above the subject. Figures are cross-validated by subject.
"""

import argparse
import gzip
import json
import random
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from ontoshelf import Workspace
from ontoshelf.ontology import Origin, Subject, Via, name_key, reach
from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.learning import Learning
from ontoshelf.ontology.model import label_of
from ontoshelf.ontology.placement import classes, logistic
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.links import GROUPS
from ontoshelf.ontology.placement.placing import Placement
from ontoshelf.ontology.review.rulings import Rulings
from ontoshelf.ontology.schemes.scheme import Scheme
from ontoshelf.ontology.settings import OntologySettings

FOLDS = 2
LARGEST_HIDDEN = 80  # classes beneath one that is hidden
ENCODED = {"cosine", "behind the nearest"}
AGREEMENT = {"together 1", "together 2", "apart 1", "apart 2"}
LISTED = 2500  # labels in a flat list


class Example(NamedTuple):
    case: str
    subject: str
    parent: str
    features: dict[str, float]
    is_right: bool


class Gold:
    """Where a scheme has each name."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        gathering = Gathering.of([scheme], Rulings())
        self.taxonomy, self._resolver = gathering.taxonomy, gathering.resolver
        self._classification = Classification(self._resolver)

    def places(self, subject: Subject) -> list[str]:
        if subject.notation and subject.id in self.taxonomy.subjects:
            return [subject.id, *self._classification.classes_for(subject.id)]
        named = self._resolver.names.get(name_key(subject.label), ())
        return [id for id, via in named if via <= Via.CONJUNCT and id in self.scheme.subjects]

    def is_above(self, parent: Subject, child: Subject) -> bool | None:
        """Whether it is above at least half of the child's places; None if either has none.

        数据处理 has a place in most sciences, and so belongs under none of them.
        """
        uppers, lowers = self.places(parent), self.places(child)
        inside = sum(any(self.taxonomy.within(a, b) for b in uppers) for a in lowers)
        return 2 * inside >= len(lowers) if uppers and lowers else None

    def without(self, keys: set[str], fold: int) -> tuple[Scheme, set[str]]:
        """The scheme without a share of the classes that have these names, and their names."""
        children, subjects = self.taxonomy.children(), self.scheme.subjects
        tops = [
            id
            for key in sorted(keys)
            if zlib.crc32(key.encode()) % FOLDS == fold
            for id, via in self._resolver.names.get(key, ())
            if via <= Via.CAPTION and id in subjects
            if len(self.taxonomy.ancestors(id)) > 1 and len(reach([id], children)) <= LARGEST_HIDDEN
        ]
        gone = reach(tops, children)
        rest = {id: subject for id, subject in subjects.items() if id not in gone}
        links = [link for link in self.scheme.links if gone.isdisjoint(link)]
        return Scheme(self.scheme.name, rest, links), {
            k for k in keys if self._resolver.meaning(k) in gone
        }

    def flat_list(self, language: str) -> Scheme:
        """The labels of whole branches, without their links."""
        children, labels = self.taxonomy.children(), dict[str, None]()
        tops = [id for id in sorted(self.scheme.subjects) if len(self.taxonomy.ancestors(id)) == 1]
        for top in random.Random(0).sample(tops, len(tops)):
            for id in sorted(reach([top], children)) if len(labels) < LISTED else ():
                subject = self.taxonomy.subjects[id]
                if not subject.full_name and (
                    language == "en" or len(self.taxonomy.ancestors(id)) < 4
                ):
                    labels.update(
                        (text.value, None) for text in subject.labels if text.language == language
                    )
        subjects = (
            Subject(f"urn:{n}", (label_of(label),), Origin.SCHEME, scheme="list")
            for n, label in enumerate(list(labels)[:LISTED])
        )
        return Scheme("list", {subject.id: subject for subject in subjects})


class Case(NamedTuple):
    name: str
    gold: Gold
    placement: Placement
    hidden: set[str] | None  # the name keys to be judged, if not all

    def subjects(self) -> set[str]:
        subjects = self.placement.gathering.taxonomy.subjects
        if self.hidden is None:
            return {id for id in self.placement.ids if subjects[id].scheme}
        return {id for id in self.placement.ids if name_key(subjects[id].label) in self.hidden}

    def examples(self, pairs: Iterator[tuple[str, str, dict[str, float]]]) -> Iterator[Example]:
        subjects, judged = self.placement.gathering.taxonomy.subjects, self.subjects()
        for child, parent, features in pairs:
            lower, upper = subjects[child], subjects[parent]
            if child in judged and (right := self.gold.is_above(upper, lower)) is not None:
                yield Example(self.name, lower.label, upper.caption, features, right)

    def classes(self, **without: dict) -> Iterator[Example]:
        own = self.placement
        uses = {id: replace(own.uses(id), **without) for id in sorted(self.subjects())}
        return self.examples(
            (id, class_id, dict(features))
            for id in uses
            for class_id, features in classes.candidates(uses[id], own.classification)
        )

    def links(self) -> Iterator[Example]:
        found = self.placement.candidates()
        return self.examples((link.child, link.parent, dict(features)) for link, features in found)


def loaded(folder: Path, data: Path, **files: str) -> Workspace:
    workspace = Workspace.create(folder)
    for kind, name in files.items():
        plain = folder / Path(name).stem
        plain.write_bytes(gzip.decompress((data / name).read_bytes()))
        if kind == "scheme":
            workspace.ontology.import_scheme(plain)
        elif kind == "pages":
            workspace.pages.import_path(plain)
        elif not workspace.catalog.count(kind):
            workspace.catalog.import_file(kind, plain)
    workspace.topics.learn(workspace.ontology.labels())
    return workspace


def cases(data: Path, folder: Path) -> list[Case]:
    files = {"holdings": "catalogues/holdings-zh.csv.gz", "pages": "pages/disciplines.jsonl.gz"}
    chinese = loaded(folder / "zh", data, scheme="schemes/clc.csv.gz", **files)
    english = loaded(folder / "en", data, scheme="files/vocabularies/stw-skos.ttl.gz")
    encoder = chinese.encoders.open(download=True)

    def placement(scheme: Scheme, texts: Workspace, books: Workspace) -> Placement:
        sources = (texts.db, texts.topics, texts.pages, books.catalog, texts.workers)
        stage = Learning(*sources, OntologySettings(), texts.progress, encoder)
        return stage.gather([scheme], Rulings(), [])[0]

    clc, stw = (Gold(*workspace.ontology.schemes.all()) for workspace in (chinese, english))
    terms, found = {name_key(term.label) for term in chinese.topics.terms()}, []
    for fold in range(FOLDS):
        scheme, hidden = clc.without(terms, fold)
        found.append(Case("中图法", clc, placement(scheme, chinese, chinese), hidden))
    found.append(Case("中图法, no books", clc, placement(scheme, chinese, english), hidden))
    found.append(Case("Chinese list", clc, placement(clc.flat_list("zh"), chinese, english), None))
    found.append(Case("English list", stw, placement(stw.flat_list("en"), english, english), None))
    return found


def fit(name: str, examples: list[Example]) -> dict[str, float]:
    """Prints how well the model does on subjects that it has not seen, and returns its weights."""
    vectorizer = DictVectorizer(sparse=False)
    features = vectorizer.fit_transform([example.features for example in examples])
    right = np.array([example.is_right for example in examples])
    groups, model = [example.subject for example in examples], LogisticRegression(max_iter=1000)
    chances = cross_val_predict(
        model, features, right, groups=groups, cv=GroupKFold(), method="predict_proba"
    )[:, 1]
    rows = defaultdict(list)
    for row, example in enumerate(examples):
        rows[example.case].append(row)
    for case, own in rows.items():
        best: dict[str, int] = {}
        for row in sorted(own, key=chances.__getitem__):
            best[groups[row]] = row
        print(
            f"{name}; {case}: {right[own].mean():.2f} of {len(own)} candidates are right; average"
            f" precision {average_precision_score(right[own], chances[own]):.2f}; the likeliest is"
            f" right for {right[list(best.values())].mean():.2f} of {len(best)} subjects"
        )
    model.fit(features, right)
    names = ["intercept", *vectorizer.feature_names_]
    return dict(zip(names, np.round([*model.intercept_, *model.coef_[0]], 3).tolist(), strict=True))


def only(names: set[str], examples: list[Example]) -> list[Example]:
    return [
        x._replace(features={k: x.features[k] for k in names & x.features.keys()}) for x in examples
    ]


def link_models(links: list[Example]) -> dict[str, dict[str, float]]:
    """A scheme gives a class one place, so it lacks many right links: 环境光学 is not under 光学.

    So it cannot tell how often a kind of evidence is right, only what makes that more or less
    likely. And the share of sure head words that it has corrects the chances of similar names,
    after Elkan and Noto.
    """
    stated = [x for x in links if "similar" not in x.features]
    weights = fit("evidence", only({"prior", *AGREEMENT, *GROUPS.values()}, stated))
    heads = [x.is_right for x in stated if "head" in x.features and x.features["field"]]
    found = {
        "evidence": {"intercept": 0.0, "prior": 1.0} | {k: weights[k] for k in sorted(AGREEMENT)}
    }
    similar = [x for x in links if "similar" in x.features]
    spelt = [x for x in similar if x.features["shared"] == 1]
    names = {name for x in similar for name in x.features} - {
        "prior",
        "similar",
        "classed",
        "deep class",
    }
    for name, examples in (
        ("spelling", only(names - ENCODED, spelt)),
        ("encoder", only(names, similar)),
    ):
        found[name] = fit(name, examples) | {logistic.RECALL: round(float(np.mean(heads)), 3)}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="write the weights into the source")
    parser.add_argument("--keep", type=Path, help="where to keep the workspaces and the examples")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        found = cases(arguments.data, folder)
        weights = {}
        for name, without in (("class", {"meaning": {}}), ("class, with the encoder", {})):
            own = fit(name, [x for case in found[:-2] for x in case.classes(**without)])
            # No crawl has a known scheme. A person chose its subject, as one did a page's title.
            weights[name] = own | {"crawls": own["pages"]}
        if arguments.fit:  # the links' features come from the classes' chances
            logistic.save(weights)
        links = [example for case in found for example in case.links()]
        (folder / "links.json").write_text(json.dumps(links, ensure_ascii=False), "utf-8")
    weights |= link_models(links)
    if arguments.fit:
        logistic.save(weights)


if __name__ == "__main__":
    main()
