"""One confidence for a link, from all the evidence for it and against it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from ontoshelf.ontology.model import Evidence, Link, Origin

MOST_OF_A_KIND = 3


def combined(evidence: Iterable[Evidence]) -> float:
    """A noisy OR. Errors of one kind go together, so each repeat counts half the one before."""
    seen: Counter[str] = Counter()
    doubts = []
    for piece in sorted(evidence, key=lambda piece: -piece.weight):
        doubts.append(1 - piece.weight / 2 ** seen[piece.kind])
        seen[piece.kind] += 1
    return 1 - math.prod(doubts)


def against(confidence: float, reverse: float) -> float:
    """The chance of a link, given that it and its reverse cannot both hold."""
    return confidence * (1 - reverse) / (1 - confidence * reverse)


class Candidates:
    """Collects evidence, and keeps the best few pieces of each kind for each link."""

    def __init__(self) -> None:
        self._evidence: dict[tuple[str, str], list[Evidence]] = defaultdict(list)

    def add(self, child: str, parent: str, evidence: Evidence) -> None:
        if child == parent:
            return
        known = self._evidence[child, parent]
        # A sentence that many pages copy is still one sentence.
        if evidence.sentence and any(other.sentence == evidence.sentence for other in known):
            return
        if sum(other.kind == evidence.kind for other in known) < MOST_OF_A_KIND:
            known.append(evidence)

    def links(self) -> list[Link]:
        """The most confident first."""
        chances = {ends: combined(evidence) for ends, evidence in self._evidence.items()}
        links = (
            Link(
                child,
                parent,
                Origin.LEARNED,
                round(against(chances[child, parent], chances.get((parent, child), 0.0)), 2),
                tuple(sorted(evidence, key=lambda piece: -piece.weight)),
            )
            for (child, parent), evidence in self._evidence.items()
        )
        return sorted(links, key=lambda link: (-link.confidence, link.child, link.parent))
