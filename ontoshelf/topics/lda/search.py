"""Chooses the number of topics."""

from scipy import sparse

from ontoshelf.topics.lda import clusters, model
from ontoshelf.topics.lda.model import Weights
from ontoshelf.topics.values import Step


def search(texts: sparse.csr_array, count: int, start: str) -> tuple[Weights, list[Step]]:
    count = count or max(1, min(20, round(texts.shape[0] ** 0.5 / 2)))
    seeds = clusters.summed(texts, clusters.cluster(clusters.embed(texts), count))
    return model.fit(seeds, model.bags(texts), 1), []
