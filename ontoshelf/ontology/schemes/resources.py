"""Reads a subject out of what an RDF file says of a resource."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from ontoshelf.ontology.model import Origin, Subject, Text, label_of, tidy
from ontoshelf.ontology.names import DCTERMS, LABEL, OWL, RDFS, SKOS, TYPE
from ontoshelf.ontology.rdf import Triple

SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
NAMES = (LABEL, SKOS + "prefLabel", SKOS_XL + "prefLabel")
SYNONYMS = (SKOS + "altLabel", SKOS_XL + "altLabel", OBO_IN_OWL + "hasExactSynonym")
NOTES = (SKOS + "definition", SKOS + "scopeNote", RDFS + "comment", OBO + "IAO_0000115")
_WORDS = re.compile(r"[A-Za-z][A-Za-z_-]{2,}")


class Resources:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._about: dict[str, dict[str, list[str | Text]]] = defaultdict(dict)
        self._tagged = lru_cache(maxsize=1000)(_tagged)  # an origin or a scheme's name recurs
        for subject, predicate, node in triples:
            self._about[subject].setdefault(predicate, []).append(node)

    def typed(self, *types: str) -> set[str]:
        wanted = set(types)
        return {id for id, said in self._about.items() if wanted.intersection(said.get(TYPE, ()))}

    def is_described(self, id: str) -> bool:
        return any(self._nodes(id, predicate) for predicate in (TYPE, *NAMES))

    def iris(self, id: str, predicate: str) -> list[str]:
        return sorted(node for node in self._nodes(id, predicate) if isinstance(node, str))

    def value(self, id: str, predicate: str) -> str:
        texts = self._texts(id, [predicate])
        return texts[0].value if texts else ""

    def subject(self, id: str, scheme: str, names: Iterable[str] = NAMES) -> Subject:
        """`names` are the properties that may give its label, best first."""
        named = self._texts(id, names)
        # pizza.owl, like many, has its English in its IRIs and labels only in another language.
        is_foreign = all(text.language[:2] not in ("zh", "en") for text in named)
        if not named or (is_foreign and _WORDS.fullmatch(last_part(id))):
            named.append(label_of(last_part(id)))
        labels = first_of_each_language(named)
        others = set(named + self._texts(id, SYNONYMS)).difference(labels)
        return Subject(
            id,
            labels,
            Origin.SCHEME,
            tuple(sorted(others)),
            self.value(id, SKOS + "notation"),
            scheme,
            notes=tuple(sorted(set(self._texts(id, NOTES)))),
            deprecated=self.value(id, OWL + "deprecated") in ("true", "1"),
            successor=min(self.iris(id, DCTERMS + "isReplacedBy"), default=""),
        )

    def _nodes(self, id: str, predicate: str) -> list[str | Text]:
        return self._about.get(id, {}).get(predicate, [])

    def _texts(self, id: str, predicates: Iterable[str]) -> list[Text]:
        found: list[Text] = []
        said = self._about.get(id, {})
        for predicate in filter(said.__contains__, predicates):
            nodes = said[predicate]
            if predicate.startswith(SKOS_XL):
                nodes = [
                    form for n in nodes for form in self._nodes(str(n), SKOS_XL + "literalForm")
                ]
            texts = [self._tagged(node) for node in nodes if isinstance(node, Text)]
            found += sorted([text for text in texts if text.value])
        return found


def first_of_each_language(texts: Iterable[Text]) -> tuple[Text, ...]:
    """Chinese first, then English."""
    first: dict[str, Text] = {}
    for text in texts:
        first.setdefault(text.language, text)
    order = sorted(first, key=lambda tag: (tag[:2] != "zh", tag[:2] != "en", tag))
    return tuple(first[tag] for tag in order)


def last_part(iri: str) -> str:
    return tidy(unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])) or iri


def _tagged(text: Text) -> Text:
    return Text(tidy(text.value), text.language.lower()) if text.language else label_of(text.value)
