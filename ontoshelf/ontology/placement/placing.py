"""Publishes each subject's sure parents, puts it under a class, and proposes the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse

from ontoshelf.messages import Message
from ontoshelf.ontology import captions
from ontoshelf.ontology.gathering import Gathering
from ontoshelf.ontology.hypernyms.confidence import Candidates
from ontoshelf.ontology.hypernyms.learning import CRAWL
from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.model import Evidence, Link, Origin
from ontoshelf.ontology.placement import classes
from ontoshelf.ontology.placement.classification import Classification
from ontoshelf.ontology.placement.links import Likeness, LinkFeatures
from ontoshelf.ontology.placement.logistic import Features, chance
from ontoshelf.ontology.placement.usage import FEWEST_USES, Usage, Uses
from ontoshelf.ontology.rdf import mentioned
from ontoshelf.text import Encoder, is_vague

MOST_PARENTS = 3
# These place a subject that has no parent, but are too weak to give it another.
CIRCUMSTANTIAL = {"pages", "crawl", "co-occurrence", "heading", "similar"}
CIRCUMSTANTIAL |= {"listing", "scope", "conjunct", "theme"}
PROPOSALS = 3  # for a subject that has no sure parent but a class
WORTH_A_LOOK = 0.6  # a further parent that is less likely is not even proposed
LIKELY = 0.4  # a class with this chance agrees with other evidence for it
EVEN = 0.5  # a subject that would stay at the top goes under a main class this likely
ESTABLISHED = 5  # books and captions; a new field has too few for less to tell
MUCH_USED = 4  # sentences
NEARLY = 0.85  # of a sure main class's chance
DOUBTFUL = 0.5  # the most that a link can have if it may rest on a word's other sense
BY_ONE_WORD = {"modifier", "theme", "study"}
BY_NAME = BY_ONE_WORD | {"head", "aspect", "conjunct"}
SIMILAR = Evidence("similar", 0.0)


def placeable(gathering: Gathering) -> set[str]:
    """The subjects whose parents may be learned: those that no person has placed."""
    taxonomy = gathering.taxonomy
    settled = {id for axiom in taxonomy.axioms for id in mentioned(axiom[:1])}
    settled = {id for id in settled if id in taxonomy.subjects and taxonomy.subjects[id].scheme}
    settled |= gathering.rulings.placed
    settled.update(x.child for x in taxonomy.all_links() if x.origin is not Origin.CATALOGUER)
    # A classification's main classes are meant to have no parent.
    settled.update(id for id in taxonomy.children() if taxonomy.subjects[id].notation)
    return {
        id
        for id, subject in taxonomy.subjects.items()
        if id not in settled and subject.origin is not Origin.OUTLINE
    }


class Placement:
    def __init__(
        self,
        gathering: Gathering,
        ids: set[str],
        settled: Mapping[str, classes.Chances],
        classification: Classification,
        usage: Usage,
        candidates: Candidates,
        encoder: Encoder | None,
    ) -> None:
        """Places `ids`. `settled` has the `chances` of the subjects that were placed before."""
        self.ids = ids
        self._settled = settled
        self.gathering = gathering
        self.classification = classification
        self._taxonomy = gathering.taxonomy
        self._usage = usage
        self._candidates = candidates
        self._encoder = encoder

    def uses(self, id: str) -> Uses:
        subject = self._taxonomy.subjects[id]
        return self._usage.get(name_key(subject.label)) or self._usage.get(subject.term) or Uses()

    @cached_property
    def chances(self) -> dict[str, classes.Chances]:
        """Of every subject whose place is learned."""
        own = {id: classes.chances(self.uses(id), self.classification) for id in sorted(self.ids)}
        return {**self._settled, **own}

    def candidates(self) -> Iterator[tuple[Link, Features]]:
        """Every link that has some evidence, or joins names that are alike."""
        subjects = self._taxonomy.subjects
        stated = {parent for child, parent in self._candidates if child in self.ids}
        # Of a classification's tens of thousands of captions, only those in use are compared.
        known = {*self.chances, *stated}
        known.update(id for id, s in subjects.items() if s.term and not s.full_name)
        names = {id: captions.bare(subjects[id].label) for id in known}
        likeness = Likeness(names, self._encoder)
        for child, parent in likeness.neighbours(self.ids):
            if not subjects[parent].deprecated and not is_vague(name_key(names[parent])):
                self._candidates.add(child, parent, SIMILAR)
        by_child = defaultdict(list)
        for link in self._candidates.links():
            if link.child in self.ids:
                by_child[link.child].append(link)
        features = LinkFeatures(self._taxonomy, self.classification, self.chances, likeness)
        for links in by_child.values():
            yield from zip(links, features.of(links), strict=True)

    def run(self, sure: float) -> list[Link]:
        """Adds the links that are at least this likely. Returns those to propose."""
        taxonomy, others = self._taxonomy, self._add_direct(sure)
        likely = {id: [link for link in others[id] if link.confidence >= sure] for id in self.ids}
        # The commonest first, for they are the parents of the rest.
        for id in sorted(self.ids, key=lambda id: (-sum(self.uses(id).sentences.values()), id)):
            weak = filterfalse(_is_by_likeness, likely[id])
            self._add_first(sorted(weak, key=self._vagueness))
        has_parent, children = set(), taxonomy.children()
        # The broader first, so that a narrower subject may reach its class through them.
        for id in sorted(self.ids, key=lambda id: (len(taxonomy.ancestors(id)), id)):
            others[id] += self._withdraw_other_senses(id, sure)
            has_parent.update([id] if taxonomy.parents(id) else [])
            others[id] += self._put_under_class(id, sure, children.get(id, ()))
        # Likeness often finds a sibling, so it places only the names that a person has listed.
        for id in sorted(self.ids):
            if taxonomy.subjects[id].origin is not Origin.LEARNED:
                self._add_first(likely[id])
        return [
            link
            for id in sorted(self.ids)
            for link in self._proposals(others[id], has_parent=id in has_parent)
        ]

    def _add_direct(self, sure: float) -> defaultdict[str, list[Link]]:
        """Adds the sure links that have direct evidence. Returns each subject's other links."""
        scored = (self._checked(_judged(*candidate)) for candidate in self.candidates())
        others = defaultdict(list)
        for link in sorted(scored, key=lambda link: (-link.confidence, link.child, link.parent)):
            if self.gathering.rulings.allows(link.child, link.parent):
                has_room = len(self._taxonomy.parents(link.child)) < MOST_PARENTS
                is_sure = link.confidence >= sure and _is_direct(link)
                if not (is_sure and has_room and self._taxonomy.link(link)):
                    others[link.child].append(link)
        return others

    def _checked(self, link: Link) -> Link:
        """A crawl for 办公软件 has much on 数据库, but the library shows that to be the broader."""
        if any(piece.kind != "crawl" for piece in link.evidence):
            return link
        own, other = (self.uses(id).in_library for id in (link.child, link.parent))
        is_commoner = own > max(other, ESTABLISHED)
        return link._replace(confidence=min(link.confidence, DOUBTFUL)) if is_commoner else link

    def _add_first(self, links: Iterable[Link]) -> None:
        """Adds the first of a subject's links that can be, unless it has a parent already."""
        for link in links:
            if not self._taxonomy.parents(link.child):
                self._taxonomy.link(link)

    def _vagueness(self, link: Link) -> tuple[int, bool]:
        """Least for a parent beneath many learned subjects, and then for one that a text states."""
        learned = self.chances.keys() & {link.parent, *self._taxonomy.ancestors(link.parent)}
        return -len(learned), all(piece.kind in ("pages", "crawl") for piece in link.evidence)

    def _withdraw_other_senses(self, id: str, sure: float) -> list[Link]:
        """Takes back, and returns, the links by name that may rest on a word's other sense.

        The parent leads to a main class that is unlikely for the child. Or it is likely in several
        and sure in none, as 运动学 is in sport and in robotics.
        """
        taxonomy, classification, own = self._taxonomy, self.classification, self.chances[id]

        def is_astray(link: Link) -> bool:
            chances = self.chances[link.parent]
            fields = {classification.path(c)[0] for c in chances if chances[c] >= LIKELY}
            if len(fields) > 1 and max(chances.values()) < sure:
                return True
            if max(own.values(), default=0) < LIKELY:
                return False
            reached = classification.classes.intersection(taxonomy.ancestors(link.parent))
            return any(own.get(classification.path(other)[0], 0) < LIKELY for other in reached)

        by_name = [
            link
            for link in taxonomy.parents(id).values()
            if link.parent in self.chances and BY_NAME.issuperset(e.kind for e in link.evidence)
        ]
        astray = [link for link in by_name if link.evidence and is_astray(link)]
        for link in astray:
            taxonomy.unlink(id, link.parent)
        return [link._replace(confidence=DOUBTFUL) for link in astray]

    def _put_under_class(self, id: str, sure: float, children: Collection[str]) -> list[Link]:
        """Links a subject to the deepest class that is sure. Returns links to the other classes."""
        taxonomy, classification, own = self._taxonomy, self.classification, self.chances[id]
        above = taxonomy.ancestors(id)
        reached = [other for other in above if other in classification.classes]
        usable = [
            other
            for other in own
            if classification.can_be_parent(other) and self.gathering.rulings.allows(id, other)
        ]
        certain = [other for other in usable if self._is_certain(other, id, children, sure)]
        best = max(certain, key=lambda c: (len(classification.path(c)), own[c], c), default=None)
        if (crawled := self._class_of_crawl(id, usable)) and taxonomy.within(
            crawled, best or crawled
        ):
            best = crawled
        if best and not any(taxonomy.within(other, best) for other in reached):
            taxonomy.link(self._class_link(id, best, CRAWL if best == crawled else 0))
        elif not reached and (link := self._fallback(id, usable, above)):
            taxonomy.link(link)
        likeliest = sorted(set(usable) - taxonomy.ancestors(id), key=lambda c: (-own[c], c))
        return [self._class_link(id, other) for other in likeliest[:PROPOSALS]]

    def _is_certain(self, class_id: str, id: str, children: Collection[str], sure: float) -> bool:
        """Whether the class is sure, or likely and sure for most of the subject's children.

        A main class alone says next to nothing, so a division that is nearly as likely will do.
        """
        own, (main, *divisions) = self.chances[id], self.classification.path(class_id)
        if own[class_id] < LIKELY:
            return own[class_id] >= sure
        is_nearly = len(divisions) == 1 and own[class_id] >= NEARLY * own[main]
        beneath = [self.chances[one].get(class_id, 0) for one in children if one in self.chances]
        is_usual = sum(each >= sure for each in beneath) > max(len(beneath) / 2, 1)
        return own[main if is_nearly else class_id] >= sure or is_usual

    def _class_of_crawl(self, id: str, usable: list[str]) -> str | None:
        """The class of what the subject's pages were crawled for, if it is likely of that field.

        In a new field the library has few books, so nothing else can reach so deep.
        """
        crawls, path = self.uses(id).crawls, self.classification.path
        within, total = self.classification.totals(crawls), sum(crawls.values())
        most = [other for other in usable if within[other] > total / 2]
        best = max(most, key=lambda other: len(path(other)), default=None)
        if not best or self.chances[id][path(best)[:2][-1]] < LIKELY:
            return None
        elsewhere = sum(
            books for other, books in self.uses(id).books.items() if best not in path(other)
        )
        return best if elsewhere < FEWEST_USES else None

    def _fallback(self, id: str, usable: list[str], above: set[str]) -> Link | None:
        """To the class of the subject's discipline or, failing that, to its likeliest class."""
        own, subjects = self.chances[id], self._taxonomy.subjects
        for discipline in sorted(above, key=lambda other: (-len(subjects[other].notation), other)):
            mapped = self.classification.classes_for(discipline)
            mapped = [other for other in mapped if self.gathering.rulings.allows(id, other)]
            best = max(mapped, key=lambda other: own.get(other, 0), default=None)
            if best and (len(mapped) == 1 or own.get(best, 0) >= LIKELY):
                told = Message(
                    "It is a class of {discipline}", discipline=subjects[discipline].label
                )
                weight = round(max(own.get(best, 0), LIKELY), 2)
                return Link(id, best, Origin.LEARNED, weight, (Evidence("mapping", weight, told),))
        path = self.classification.path
        best = max(usable, key=lambda other: (own[other], -len(path(other)), other), default=None)
        if not best or own[best] < EVEN or self._is_scattered(id, best):
            return None
        return self._class_link(id, best)

    def _is_scattered(self, id: str, class_id: str) -> bool:
        """Whether many sentences leave the class unsure, and neither books nor a crawl back it."""
        uses = self.uses(id)
        inside = self.classification.totals(uses.books)[class_id]
        is_shelved = inside >= max(FEWEST_USES, sum(uses.books.values()) / 2)
        return sum(uses.sentences.values()) >= MUCH_USED and not (is_shelved or uses.crawls)

    def _class_link(self, id: str, class_id: str, at_least: float = 0) -> Link:
        within = self._taxonomy.subjects[class_id]
        likelihood = max(self.chances[id][class_id], at_least)
        evidence = classes.evidence(self.uses(id), self.classification, within, likelihood)
        return Link(id, class_id, Origin.LEARNED, evidence.weight, (evidence,))

    def _proposals(self, links: list[Link], *, has_parent: bool) -> list[Link]:
        if has_parent:
            links = [x for x in links if x.confidence >= WORTH_A_LOOK and not _is_by_likeness(x)]
        likely = filter(self._taxonomy.is_open, links)
        best = {link.parent: link for link in sorted(likely, key=lambda link: link.confidence)}
        return sorted(best.values(), key=lambda link: (-link.confidence, link.parent))[:PROPOSALS]


def _is_direct(link: Link) -> bool:
    return not CIRCUMSTANTIAL.issuperset(piece.kind for piece in link.evidence)


def _is_by_likeness(link: Link) -> bool:
    return link.evidence[0].kind == SIMILAR.kind


def _judged(link: Link, features: Features) -> Link:
    """Likeness is shown only where it is all the evidence."""
    if not (evidence := tuple(piece for piece in link.evidence if piece != SIMILAR)):
        confidence = round(chance("encoder" if "cosine" in features else "spelling", features), 2)
        link = link._replace(
            evidence=(Evidence(SIMILAR.kind, confidence, Message("Their names are alike")),)
        )
    else:
        confidence, link = round(chance("evidence", features), 2), link._replace(evidence=evidence)
    kinds = {piece.kind for piece in evidence}
    # 架构 and 调用 have too many senses, unless a text defines the subject by one.
    is_bare = features["bare word"] and "definition" not in kinds
    # The 运动 of 运动营养学 is not that of 运动学, as only their classes can show.
    is_by_one_word = kinds <= BY_ONE_WORD or (kinds == {"head"} and features["deep class"])
    # And a page on one field names many things of others.
    is_weak = is_by_one_word or kinds == {"pages"}
    is_unconfirmed = is_weak and features["classed"] and features["together 1"] < LIKELY
    if is_bare or (kinds and is_unconfirmed):
        confidence = min(confidence, DOUBTFUL)
    return link._replace(confidence=confidence)
