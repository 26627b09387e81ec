"""Where the library shelves the books that carry a heading."""

from collections import Counter
from collections.abc import Mapping

from ontoshelf.ontology.model import Evidence
from ontoshelf.ontology.taxonomy import Taxonomy

AGREEMENT = 0.7  # the share of a heading's books that must lie within its class
FEWEST_BOOKS = 2


class Shelves:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._classes = {s.notation: id for id, s in taxonomy.subjects.items() if s.notation}

    def class_of(self, numbers: Mapping[str, int]) -> tuple[str, Evidence] | None:
        """The narrowest class that holds most of the books with these class numbers."""
        within: Counter[str] = Counter()
        for number, books in numbers.items():
            if id := self._longest_known(number):
                within.update(dict.fromkeys((id, *self._taxonomy.ancestors(id)), books))
        total = sum(numbers.values())
        agreed = [id for id, n in within.items() if n >= max(AGREEMENT * total, FEWEST_BOOKS)]
        if not agreed:
            return None
        id = max(agreed, key=lambda id: (len(self._taxonomy.ancestors(id)), id))
        sentence = f"{within[id]}/{total}: {self._taxonomy.subjects[id].caption}"
        return id, Evidence("shelving", succession(within[id], total), sentence)

    def _longest_known(self, number: str) -> str | None:
        prefixes = (number[:end] for end in range(len(number), 0, -1))
        return next(filter(None, map(self._classes.get, prefixes)), None)


def succession(agreeing: int, total: int) -> float:
    """Laplace's chance that the next book agrees too."""
    return (agreeing + 1) / (total + 2)
