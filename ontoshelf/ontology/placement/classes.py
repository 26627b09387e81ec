"""The chance that a subject belongs in each class, from where its name is used."""

import math
from collections.abc import Callable, Iterator, Mapping

from ontoshelf.messages import Message
from ontoshelf.ontology.model import Evidence, Subject
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.logistic import Features, chance
from ontoshelf.ontology.placement.usage import Uses

# Uses that are imagined to lie elsewhere, so that a few prove little. Sentences go together.
PRIOR_USES = dict.fromkeys(vars(Uses()), 1.0)
PRIOR_USES |= {"modifier": 2, "sentences": 3, "wording": 0, "meaning": 0.5}
FAINTEST = 0.15  # a class with a smaller share of every kind of use is no candidate
_SENTENCES: dict[str, Callable[..., Message]] = {
    "books": lambda **x: Message("{inside} of its {total} books are in {subject}", **x),
    "captions": lambda **x: Message("{inside} of its {total} captions are in {subject}", **x),
    "modifier": lambda **x: Message("Its wording suggests {subject}", subject=x["subject"]),
    "pages": lambda **x: Message("{inside} of its {total} pages are on {subject}", **x),
    "crawls": lambda **x: Message("Its pages were crawled for {subject}", subject=x["subject"]),
    "sentences": lambda **x: Message("{inside} of its {total} sentences suggest {subject}", **x),
    "wording": lambda **x: Message("Its wording suggests {subject}", subject=x["subject"]),
    "meaning": lambda **x: Message("Its name is like those in {subject}", subject=x["subject"]),
}

Chances = dict[str, float]  # by class; each counts all that is beneath it


def candidates(uses: Uses, classification: Classification) -> Iterator[tuple[str, Features]]:
    """Each class that has a fair share of some kind of use, with its features."""
    sources: dict[str, Mapping[str, float]] = vars(uses)
    totals = {kind: sum(weights.values()) for kind, weights in sources.items() if weights}
    within = {kind: classification.totals(sources[kind]) for kind in totals}
    fair = {id for k, own in within.items() for id, x in own.items() if x >= FAINTEST * totals[k]}
    for id in sorted(fair):
        path = classification.path(id)
        features = {"depth": math.log(len(path))}
        for kind, total in totals.items():
            inside, imagined = within[kind][id], total + PRIOR_USES[kind]
            # What lies just above the class is neither for it nor against it.
            above = sum(sources[kind].get(other, 0) for other in path[:-1])
            features[kind] = inside / imagined
            features[f"{kind} elsewhere"] = (total - inside - above) / imagined
        yield id, features


def chances(uses: Uses, classification: Classification) -> Chances:
    """No class is likelier than the one above it."""
    model = "class, with the encoder" if uses.meaning else "class"
    found = {id: chance(model, features) for id, features in candidates(uses, classification)}
    return {id: min(found[above] for above in classification.path(id)) for id in found}


def evidence(
    uses: Uses, classification: Classification, within: Subject, weight: float
) -> Evidence:
    """The kind of use that speaks most for a class, as a count."""
    sources: dict[str, Mapping[str, float]] = vars(uses)
    inside = {
        kind: sum(weight for id, weight in own.items() if within.id in classification.path(id))
        for kind, own in sources.items()
    }
    totals = {kind: sum(own.values()) for kind, own in sources.items()}
    kind = max(sources, key=lambda kind: inside[kind] / (totals[kind] + PRIOR_USES[kind] + 1))
    told = {"inside": math.ceil(inside[kind]), "total": math.ceil(totals[kind])}
    sentence = _SENTENCES[kind](**told, subject=within.caption)
    return Evidence("shelving" if kind == "books" else "usage", round(weight, 2), sentence)
