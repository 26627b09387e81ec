"""Finds a smallest set of axioms that entails something, by asking the reasoner of subsets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ontoshelf.ontology.names import CLASS, LABEL, NOTHING, OWL, SUBCLASS, TYPE
from ontoshelf.ontology.nesting import renamed
from ontoshelf.ontology.owl.hermit import Hermit
from ontoshelf.ontology.owl.vocabulary import BUILT_IN, DECLARATIONS, INDIVIDUAL
from ontoshelf.ontology.rdf import Statement, blank, mentioned

Axioms = Sequence[Statement]
Test = Callable[[Sequence[Axioms]], list[bool]]  # whether each set entails the thing

# Starting Java costs as much as classifying this many axioms, so one run tests several sets.
AXIOMS_A_RUN = 3000
SETS_A_RUN = 24
_PROBE = "urn:ontoshelf:probe"


def why_beneath(module: Axioms, child: str, parent: str, hermit: Hermit) -> list[Statement]:
    """With owl:Nothing as the parent, this is why the child is unsatisfiable."""
    declarations, axioms = _apart(module)
    # The child lies beneath the parent just if nothing can be the one and not the other.
    probe: list[Statement] = [(_PROBE, TYPE, CLASS), (_PROBE, SUBCLASS, child)]
    if parent != NOTHING:
        probe.append((_PROBE, SUBCLASS, blank((TYPE, CLASS), (OWL + "complementOf", parent))))

    def test(sets: Sequence[Axioms]) -> list[bool]:
        copies = (
            _copy(_declared([*probe, *some], declarations), number)
            for number, some in enumerate(sets)
        )
        found = hermit(statement for copy in copies for statement in copy)
        assert found is not None, "a part of a consistent ontology is consistent"
        return [f"{_PROBE}/{number}" in found.unsatisfiable for number in range(len(sets))]

    near, far = _by_distance(axioms, [child, parent])
    return smallest(near if test([near])[0] else near + far, test, SETS_A_RUN)


def why_inconsistent(module: Axioms, hermit: Hermit) -> list[Statement]:
    declarations, axioms = _apart(module)

    def test(sets: Sequence[Axioms]) -> list[bool]:
        return [hermit(_declared(some, declarations)) is None for some in sets]

    individuals = [id for id, said in declarations.items() if (id, TYPE, INDIVIDUAL) in said]
    near, far = _by_distance(axioms, individuals)
    return smallest(near + far, test, 1)


def smallest(candidates: Axioms, test: Test, width: int) -> list[Statement]:
    """A set from which no axiom can be taken. All the candidates together must pass `test`.

    The last axiom of the shortest prefix that passes is needed. So it is kept, and the search
    goes on among those before it.
    """
    needed: list[Statement] = []
    while True:
        low, high = 0, len(candidates)
        while low < high:
            count = min(width, high - low, max(AXIOMS_A_RUN // high, 1))
            lengths = sorted({low + (high - low) * n // (count + 1) for n in range(1, count + 1)})
            passed = test([[*needed, *candidates[:length]] for length in lengths])
            results = list(zip(lengths, passed, strict=True))
            high = min((length for length, held in results if held), default=high)
            low = max((length + 1 for length, held in results if not held), default=low)
        if not high:
            return needed[::-1]
        needed.append(candidates[high - 1])
        candidates = candidates[: high - 1]


def _apart(module: Axioms) -> tuple[dict[str, list[Statement]], list[Statement]]:
    declarations: dict[str, list[Statement]] = defaultdict(list)
    axioms = []
    for statement in module:
        subject, predicate, node = statement
        if predicate == TYPE and (node == CLASS or node in DECLARATIONS):
            declarations[str(subject)].append(statement)
        elif predicate != LABEL:
            axioms.append(statement)
    return declarations, axioms


def _declared(axioms: Axioms, declarations: dict[str, list[Statement]]) -> list[Statement]:
    used = dict.fromkeys(id for axiom in axioms for id in mentioned(axiom))
    return [*(statement for id in used for statement in declarations.get(id, ())), *axioms]


def _copy(axioms: Axioms, number: int) -> list[Statement]:
    """The same axioms about other names, so that they share a run and nothing else."""
    return renamed(axioms, lambda id: id if id.startswith(BUILT_IN) else f"{id}/{number}")


def _by_distance(axioms: Axioms, starts: Iterable[str]) -> tuple[list[Statement], list[Statement]]:
    """The axioms about `starts`, then about what those mention, and so on; and the rest."""
    about: dict[str, list[Statement]] = defaultdict(list)
    for axiom in axioms:
        for id in set(mentioned(axiom[:1])):
            about[id].append(axiom)
    queue = list(starts)
    near: dict[Statement, None] = {}
    for id in queue:
        for axiom in about.pop(id, ()):
            near[axiom] = None
            if axiom[1] != OWL + "disjointWith":
                queue += (other for other in mentioned(axiom) if not other.startswith(BUILT_IN))
    return list(near), [axiom for axiom in axioms if axiom not in near]
