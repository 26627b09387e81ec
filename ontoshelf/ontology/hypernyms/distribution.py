"""Evidence from the pages that use a subject's name, or the books that carry its heading."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
from scipy import sparse

from ontoshelf.ontology.model import Evidence

Found = Iterator[tuple[str, str, Evidence]]
Usage = Mapping[str, Collection[int]]  # each subject's pages

FEWEST_PAGES = 4
WORTH_NOTING = 0.6
MOST_PAGES = 100_000  # a sample tells as much
BLOCK = 500


def subsumption(together: np.ndarray, own: np.ndarray, other: np.ndarray, pages: int) -> np.ndarray:
    """How far the other subject's pages include one's own, beyond chance: 0 to 1.

    After Sanderson and Croft. One is added to the count of pages, so that a few prove little.
    """
    chance = other / (pages + 1)
    return np.asarray(np.maximum(together / (own + 1) - chance, 0) / (1 - chance))


def included(usage: Usage, children: Collection[str], parents: Collection[str], unit: str) -> Found:
    """For each child, the commoner subject that its pages most surely mention too."""
    rows, columns = (
        [id for id in sorted(ids) if len(usage.get(id, ())) >= FEWEST_PAGES]
        for ids in (children, parents)
    )
    if not rows or not columns:
        return
    pages = sorted({page for used in usage.values() for page in used})[-MOST_PAGES:]
    lower, upper = _matrix(rows, usage, pages), _matrix(columns, usage, pages)
    own, other = lower.sum(axis=1), upper.sum(axis=1)
    for start in range(0, len(rows), BLOCK):
        together = (lower[start : start + BLOCK] @ upper.T).toarray()
        sizes = own[start : start + BLOCK, None]
        scores = subsumption(together, sizes, other, len(pages)) * (other > 1.5 * sizes)
        for at, best in enumerate(scores.argmax(axis=1)):
            if scores[at, best] >= WORTH_NOTING:
                sentence = f"{together[at, best]:.0f} of its {sizes[at, 0]:.0f} {unit} have both"
                weight = round(0.8 * float(scores[at, best]), 2)
                yield rows[start + at], columns[best], Evidence("co-occurrence", weight, sentence)


def _matrix(ids: list[str], usage: Usage, pages: list[int]) -> sparse.csr_array:
    column = {page: at for at, page in enumerate(pages)}
    cells = [
        (row, column[page]) for row, id in enumerate(ids) for page in usage[id] if page in column
    ]
    at = np.array(cells, dtype=np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(cells), np.float32), tuple(at)), (len(ids), len(pages)))
