"""SA-LDA: walks from one number of topics to the next, each model seeding the one after it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ontoshelf.topics.lda import clusters, density, hdp, model
from ontoshelf.topics.lda.model import Weights
from ontoshelf.topics.values import Step

FIRST_COUNT = 40
MOST_TOPICS = 80
TEXTS_PER_TOPIC = 4  # at the least, on average
MOST_STEPS = 18


@dataclass(frozen=True)
class _Trial:
    weights: Weights
    groups: NDArray[np.intp]  # each text's main topic
    cosines: density.Cosines
    step: Step


def search(texts: sparse.csr_array, count: int, start: str) -> tuple[Weights, list[Step]]:
    """The best model's weights, and every step taken. A `count` above 0 fixes K."""
    walk = _Walk(texts)
    if count:
        walk.begin(min(count, texts.shape[0]))
    else:
        walk.run(from_hdp=start == "hdp")
    best = walk.best
    return best.weights, [replace(trial.step, chosen=trial is best) for trial in walk.trials]


class _Walk:
    def __init__(self, texts: sparse.csr_array) -> None:
        self._texts = texts
        self._bags = model.bags(texts)
        self._embedded = clusters.embed(texts)
        self._most = min(max(texts.shape[0] // TEXTS_PER_TOPIC, 1), MOST_TOPICS)
        self._asked: set[int] = set()
        self.trials: list[_Trial] = []

    @property
    def best(self) -> _Trial:
        return min(self.trials, key=lambda trial: trial.step.cost)

    def begin(self, count: int) -> None:
        self._asked.add(count)
        self._try(clusters.cluster(clusters.points_for(self._embedded, count), count))

    def run(self, *, from_hdp: bool) -> None:
        """Down from many topics, then to and fro about the best, in shorter and shorter steps."""
        first = min(FIRST_COUNT, self._most)
        if from_hdp:
            self._try(hdp.groups(self._texts, first))
        else:
            self.begin(first)
        # The cost has false minima, so the first descent goes on while fewer topics could win.
        last: _Trial | None = self.best
        while last and density.LUMPING / last.step.topics < self.best.step.cost:
            last = self._step(last, -1, density.DAMPING)
        for direction, shortening in ((1, 2), (-1, 2), (1, 4), (-1, 4)):
            while self._step(self.best, direction, density.DAMPING / shortening) is self.best:
                pass

    def _step(self, last: _Trial, direction: int, damping: float) -> _Trial | None:
        """The next model, seeded by the last one's least dense topics; None if out of bounds."""
        count = density.next_count(last.step.topics, last.step.isolated, direction, damping)
        if count in self._asked or not 2 <= count <= self._most or len(self.trials) >= MOST_STEPS:
            return None
        self._asked.add(count)
        points = clusters.points_for(self._embedded, count)
        seeds = clusters.centres(points, last.groups)
        kept = seeds[density.least_dense(last.cosines, count)]
        return self._try(clusters.cluster(points, count, kept))

    def _try(self, groups: NDArray[np.intp]) -> _Trial:
        weights, mixtures = model.step(clusters.summed(self._texts, groups), self._bags)
        main = mixtures.argmax(axis=1)
        members = clusters.membership(main)
        cosines = density.cosines(members, self._texts)
        step = Step(
            topics=len(cosines),
            cosine=round(density.mean_cosine(cosines), 4),
            isolated=int((density.densities(cosines) == 0).sum()),
            cost=round(density.cost(cosines, members.sum(axis=1) / len(main)), 4),
        )
        self.trials.append(_Trial(weights[np.unique(main)], main, cosines, step))
        return self.trials[-1]
