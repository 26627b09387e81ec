"""SA-LDA's measures of how far a model's topics overlap, after Cao Juan and others (2008)."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Cosines = NDArray[np.float64]  # topics by topics, with 0 on the diagonal

DAMPING = 0.25  # undamped, a step takes K to nearly 0 or to twice itself
LUMPING = 0.5
PRICE = 0.0025


def cosines(members: sparse.csr_array, texts: sparse.csr_array) -> Cosines:
    """The cosine of each two topics' words, a topic being the sum of its member texts.

    A text's product with itself is left out of its topic's length. With it, small topics look
    unlike each other by chance alone, and the mean cosine falls for as long as K grows.
    """
    words = (members @ texts).toarray().astype(np.float64)
    products = words @ words.T
    squares = products.diagonal() - members @ texts.power(2).sum(axis=1)
    lengths = np.sqrt(np.maximum(squares, 1e-9))
    found: Cosines = np.minimum(products / np.outer(lengths, lengths), 1)
    np.fill_diagonal(found, 0)
    return found


def mean_cosine(cosines: Cosines) -> float:
    """r: the mean over all pairs."""
    count = len(cosines)
    return float(cosines.sum() / max(count * (count - 1), 1))


def densities(cosines: Cosines) -> NDArray[np.int64]:
    """For each topic, how many others have a cosine with it above r."""
    found: NDArray[np.int64] = (cosines > mean_cosine(cosines) + 1e-9).sum(axis=1)
    return found


def cost(cosines: Cosines, shares: NDArray[np.float64]) -> float:
    """What SA-LDA minimises. `shares` are the topics' shares of the texts.

    Crowding, the cosine of a text's topic with the nearest other, grows when one subject is cut in
    two. Lumping, the chance that two texts share a topic, grows when subjects are run together.
    Both level off among many small topics, where the price of a topic decides.
    """
    crowding = cosines.max(axis=1) @ shares
    lumping = shares @ shares
    return float(crowding + LUMPING * lumping + PRICE * len(shares))


def next_count(count: int, isolated: int, direction: int, damping: float = DAMPING) -> int:
    """K' = K + f·(K − C), damped, and always a step of at least 1."""
    return count + direction * max(math.floor(damping * (count - isolated)), 1)


def least_dense(cosines: Cosines, count: int) -> list[int]:
    """The `count` topics left when, time after time, the denser of the closest two is dropped."""
    kept = list(range(len(cosines)))
    while len(kept) > count:
        among = cosines[np.ix_(kept, kept)]
        pair = divmod(int(among.argmax()), len(kept))
        del kept[max(pair, key=densities(among).__getitem__)]
    return kept
