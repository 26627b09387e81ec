"""Fits the weights of termhood, and measures them on each corpus with that corpus left out.

    python benchmarks/termhood.py DATA MANUALS FOLDER [--save]

MANUALS has the HTML of Debian's Chinese manuals in debian/ (debian-reference-zh-cn and
debian-handbook), gimp/ and kicad/. FOLDER keeps the workspaces between runs.

There are two models. That of wording needs no judgement: it tells the captions of 中图法 from the
phrases of running text. The other weighs all the evidence, on the model-labelled phrases in
termhood_labels.tsv.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from termhood_corpora import table, workspaces

from ontoshelf import Workspace
from ontoshelf.progress import Progress
from ontoshelf.text import HAN
from ontoshelf.topics import TopicSettings
from ontoshelf.topics.corpus import Corpus
from ontoshelf.topics.phrase_cache import PhraseCache
from ontoshelf.topics.terms import evidence, termhood
from ontoshelf.topics.terms.termhood import Termhood, form_evidence

LABELS = Path(__file__).with_name("termhood_labels.tsv")
KINDS = ("pages", "books")
# The labelled pages are manuals, news and abstracts, whose headings are seldom subjects. Textbooks'
# and encyclopaedias' are, so these weights start from judgement and take more labels to move.
EXPECTED = {
    "title taken up": 1.2,
    "in_title": 0.2,
    "heading taken up": 1.0,
    "in_heading": 0.4,
    "heading": 0.0,
    "numbered": 1.0,
    "emphasised": 0.5,
    "defined": 0.5,
    "glossed": 1.5,
    "free uses": 0.4,
    "free uses, in a small corpus": 0.4,
    "uses per text": 0.7,
    "Chinese word, keyness": 0.1,
    "English word, keyness": 0.2,
    "share whole": -1.0,
    "title": 0.4,
    "much used": 0.4,
    "always conjoined": -2.0,
}
FIRM, LOOSE, TOGETHER = 100.0, 0.5, 4.0  # precisions of the prior
_CHINESE = re.compile(f"[{HAN}]{{2,10}}")


class Example(NamedTuple):
    corpus: str
    kind: str
    key: str
    evidence: dict[str, float]


def scorer_of(folder: Path) -> Termhood:
    with Workspace(folder) as workspace:
        corpus = Corpus(workspace.pages, workspace.catalog)
        cache = PhraseCache(workspace.db, corpus, workspace.workers, Progress())
        texts, counts, tagger = cache.refresh((), (), full=False)
    classes = [text.class_number for text in texts if not text.url]
    return Termhood(counts, "books" if classes else "pages", tagger, classes)


def fit_wording(data: Path, scorers: list[Termhood]) -> dict[str, float]:
    """Log odds for each telling piece: being a caption, against standing alone in a text."""
    labels = (row["label"] for row in table(data / "schemes/clc.csv.gz"))
    captions = {part for label in labels for part in re.split("[、（）()，]", label)}
    phrases = {s.corpus.keys[at] for s in scorers for at in np.flatnonzero(s.usage["whole"])}
    keys = sorted(filter(_CHINESE.fullmatch, captions | phrases))
    pieces = DictVectorizer()
    rows = _with_small_indices(
        pieces.fit_transform(dict.fromkeys(evidence.wording(k), 1) for k in keys)
    )
    model = LogisticRegression(C=0.5, l1_ratio=1, solver="liblinear", random_state=0)
    model.fit(rows, [key in captions for key in keys])
    fitted = zip(pieces.feature_names_, model.coef_[0].tolist(), strict=True)
    return {piece: round(weight, 1) for piece, weight in fitted if abs(weight) >= 0.3}


def _with_small_indices(rows):
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def examples(name: str, scorer: Termhood, keys: set[str]) -> Iterator[Example]:
    """The candidates among these keys, with their evidence."""
    columns = evidence.candidates(scorer.usage, np.zeros(len(scorer.corpus.keys), bool))
    by_usage = scorer.usage_evidence(columns)
    for at, column in enumerate(columns.tolist()):
        key = scorer.corpus.keys[column]
        if key in keys and not evidence.says_nothing(key):
            found = {name: values[at] for name, values in by_usage.items()}
            yield Example(
                name, scorer.kind, key, found | form_evidence(scorer.form(column), scorer.tagger)
            )


def read_labels() -> dict[str, dict[str, bool]]:
    """By corpus and key, whether the phrase names a subject."""
    found: dict[str, dict[str, bool]] = {}
    for line in LABELS.read_text("utf-8").splitlines()[1:]:
        corpus, verdict, *keys = line.split("\t")
        found.setdefault(corpus, {}).update(dict.fromkeys(keys, verdict == "subject"))
    return found


def fit(rows: list[Example], labels: dict[str, dict[str, bool]]) -> dict[str, dict[str, float]]:
    """The weights for each kind of text, by logistic regression with a Gaussian prior.

    The prior draws each weight towards its value in EXPECTED, and the two kinds' weights together.
    """
    names = ["intercept", *sorted({name for row in rows for name in row.evidence})]
    values = np.array([[1, *(row.evidence.get(name, 0) for name in names[1:])] for row in rows])
    design = np.hstack([values * [[row.kind == kind] for row in rows] for kind in KINDS])
    right = np.array([labels[row.corpus][row.key] for row in rows])
    centre = np.tile([EXPECTED.get(name, 0) for name in names], 2)
    pull = np.tile([FIRM if name in EXPECTED else LOOSE for name in names], 2)
    coupling = TOGETHER * np.kron([[1, -1], [-1, 1]], np.eye(len(names)))
    found = centre * 0.0
    for _ in range(12):  # Newton's method
        chances = expit(design @ found)
        slope = design.T @ (chances - right) + pull * (found - centre) + coupling @ found
        curvature = (design.T * chances * (1 - chances)) @ design + np.diag(pull) + coupling
        found -= np.linalg.solve(curvature, slope)
    return {
        kind: dict(zip(names, own.round(2).tolist(), strict=True))
        for kind, own in zip(KINDS, np.split(found, 2), strict=True)
    }


def fit_company(
    scorers: dict[str, Termhood], labels: dict[str, dict[str, bool]]
) -> dict[str, float]:
    """The weight of a phrase's company, added to the odds that the saved weights give it."""
    rows = []
    for name, is_subject in labels.items():
        scorer, keys = scorers[name], scorers[name].corpus.keys
        odds = scorer.odds_alone((), 0, {at for at, key in enumerate(keys) if key in is_subject})
        both = zip(odds.items(), scorer.company(odds), strict=True)
        rows += [(is_subject[keys[at]], x, c) for (at, x), c in both if keys[at] in is_subject]
    right, alone, company = np.array(rows).T

    def loss(weights: np.ndarray) -> float:
        total = alone + weights[0] + weights[1] * company
        return np.sum(np.logaddexp(0, total) - right * total)

    intercept, weight = minimize(loss, [0, 0]).x.round(2).tolist()
    return {"company intercept": intercept, "company": weight}


def report(scorers: dict[str, Termhood], labels: dict[str, dict[str, bool]]) -> None:
    """Prints each corpus's figures under weights that were fitted without it."""
    print("corpus\tlabelled\taccepted\tprecision\trecall")
    rows = labelled(scorers, labels)
    for name, is_subject in labels.items():
        for kind, own in fit([row for row in rows if row.corpus != name], labels).items():
            termhood.weights()[kind] |= own
        keys = scorers[name].corpus.keys
        terms = {keys[at] for at in scorers[name].scores((), TopicSettings().term_threshold)}
        accepted = [is_subject[key] for key in terms if key in is_subject]
        precision, recall = np.mean(accepted), sum(accepted) / sum(is_subject.values())
        print(f"{name}\t{len(is_subject)}\t{len(accepted)}\t{precision:.2f}\t{recall:.2f}")


def labelled(scorers: dict[str, Termhood], labels: dict[str, dict[str, bool]]) -> list[Example]:
    return [row for name in labels for row in examples(name, scorers[name], set(labels[name]))]


def save(weights: dict[str, dict[str, float]]) -> None:
    termhood.WEIGHTS.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "manuals", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--save", action="store_true")
    args = parser.parse_args()
    folders, labels = workspaces(args.data, args.manuals, args.folder), read_labels()
    scorers = {name: scorer_of(folder) for name, folder in folders.items()}
    weights = termhood.weights()  # changed in place, since each stage scores with the last
    weights["wording"] = fit_wording(args.data, list(scorers.values()))
    weights |= fit(labelled(scorers, labels), labels)
    for kind in KINDS:
        own = {name: labels[name] for name in labels if scorers[name].kind == kind}
        weights[kind] |= fit_company(scorers, own)
    if args.save:
        save(weights)
    report(scorers, labels)


if __name__ == "__main__":
    main()
