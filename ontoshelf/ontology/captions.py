"""Reads a class's caption with its ancestors.

A caption is not a name: K826.15 生物学 holds biographies of biologists, and TL1 基础理论 is nuclear
engineering. One that leans on its ancestors is given a full name from its path, and only that
names the class out of context.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from ontoshelf.ontology.ids import name_key
from ontoshelf.ontology.model import Origin
from ontoshelf.ontology.taxonomy import Taxonomy
from ontoshelf.text import (
    CHINESE,
    chinese_tag,
    has_han,
    in_dictionary,
    is_field,
    is_vague,
    phrase_tokens,
)

SHORT = 2  # characters; a word this short has many senses
DEEP = 3  # ancestors; from here down, captions leave much to their context
FEWEST_BORROWERS = 3  # siblings that show their parent to be divided by other classes' subjects
LONGEST_PATH = 3  # captions in a full name

_BRACKETED = re.compile(r"\s*[（(]([^（）()]*)[）)]")
_DIVIDED = re.compile(r"[：:]?按.*[分排]$")
_RESIDUAL = re.compile(r"其[他它]|各[种类国科]|一般|(?i:other|general|miscellaneous)\b")
_LISTED = re.compile(r"[、，；;]|以?及|与|(?<=..)和(?=..)")
_ASPECTS = {"设计", "结构", "制造", "研究", "基本", "问题"}
_GENERIC_WORDS = "|".join(sorted(CHINESE.vague | CHINESE.neutral | _ASPECTS))
_GENERIC = re.compile(f"(?:{_GENERIC_WORDS}|[、，与及和的其])+")
_BY_SUBJECT = re.compile(r"各学?科|按学科")
_ERA = re.compile(r"((?:古|近|现|当)代(?:至.代)?)(?:作品|时期)?")


def bare(caption: str) -> str:
    """The caption without its dates, glosses and principle of division."""
    return _DIVIDED.sub("", _BRACKETED.sub("", caption)) or caption


def aliases(caption: str) -> list[str]:
    """The names that a Chinese caption gives: 毒物学 and 毒理学, of 毒物学（毒理学）."""
    if caption.isascii():  # Mercury (planet) is qualified, not glossed
        return []
    whole = bare(caption)
    last = _BRACKETED.fullmatch(caption, len(whole))
    glosses = last[1].split("、") if last else []
    names = [whole, *(gloss for gloss in glosses if gloss.isalpha() and gloss[-1] == whole[-1])]
    return [name for name in names if name != caption]


def conjuncts(caption: str) -> list[str]:
    """The things that a Chinese caption lists: 自动推理 and 机器学习. Empty if it names one."""
    parts = [] if caption.isascii() else _LISTED.split(bare(caption))
    return [part for part in parts if len(part) > 1] if len(parts) > 1 else []


def without_china(full_name: str) -> list[str]:
    """当代散文, of 中国当代散文: before an era, people leave out their own country."""
    rest = full_name.removeprefix("中国")
    return [rest] if rest != full_name and _ERA.match(rest) else []


def is_generic(caption: str) -> bool:
    """Whether any class could have one so captioned beneath it: 基础理论, Methods."""
    if caption.isascii():
        return bool(_RESIDUAL.match(caption)) or is_vague(name_key(caption))
    return bool(_RESIDUAL.match(caption) or _GENERIC.fullmatch(caption))


def add_full_names(taxonomy: Taxonomy) -> None:
    """Gives a `full_name` to each imported class whose caption leans on its ancestors."""
    reader = _Reader(taxonomy)
    for id in reader.leaning:
        taxonomy.add(taxonomy.subjects[id]._replace(full_name=reader.name(id)))


class _Reader:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._subjects = subjects = taxonomy.subjects
        self._parent = {
            id: min(parents, key=lambda up: (subjects[up].scheme != subject.scheme, up))
            for id, subject in subjects.items()
            if subject.origin is Origin.SCHEME and (parents := taxonomy.parents(id))
        }
        self._caption = {id: bare(s.label) for id, s in subjects.items() if not s.deprecated}
        self._path = cache(self._path_to)
        self.name = cache(self._name)
        # Only a classification words its captions for their place. A thesaurus lists names.
        classes = [id for id in self._parent if id in self._caption and subjects[id].notation]
        self._borrowed = self._borrowing(classes)
        self.leaning = self._borrowed | set(filter(self._is_incomplete, classes))
        self.leaning.update(self._namesakes())
        self.leaning.update(self._narrower_than_their_word(classes))
        self.leaning.update(self._listed_higher_up(classes))

    def _path_to(self, id: str) -> tuple[str, ...]:
        """The class's ancestors, from the top."""
        parent = self._parent.get(id)
        return (*self._path(parent), parent) if parent else ()

    def _names(self, id: str) -> list[str]:
        return aliases(self._subjects[id].label) or [self._caption[id]]

    def _borrowing(self, classes: list[str]) -> set[str]:
        """The classes at or beneath a division by other subjects, as of biographies by field."""
        owners: dict[str, list[str]] = defaultdict(list)
        for id, caption in self._caption.items():
            if len(self._path(id)) < DEEP and not is_generic(caption):
                for name in (caption, *conjuncts(caption)):
                    owners[name].append(id)

        def is_borrowed(id: str) -> bool:
            path, caption = self._path(id), self._caption[id]
            others = (other for name in (caption, *conjuncts(caption)) for other in owners[name])
            return any(len(self._path(other)) < len(path) - 1 for other in others)

        siblings = Counter(self._parent[id] for id in classes)
        borrowers = Counter(self._parent[id] for id in classes if is_borrowed(id))
        divided = {
            parent
            for parent, count in borrowers.items()
            if count >= FEWEST_BORROWERS and 2 * count >= siblings[parent]
        }
        divided.update(id for id in siblings if _BY_SUBJECT.search(self._subjects[id].label))
        return {id for id in classes if not divided.isdisjoint(self._path(id))}

    def _is_incomplete(self, id: str) -> bool:
        """Whether the words alone name no subject, or leave out the place of the class above."""
        subject, caption, path = self._subjects[id], self._caption[id], self._path(id)
        is_alternative = subject.notation[0] in "[{"  # it only points to another class
        if is_alternative or is_generic(caption) or _DIVIDED.search(subject.label):
            return True
        if not has_han(caption):
            return False
        if len(caption) <= SHORT and (len(path) >= DEEP or caption in CHINESE.broad):
            return True
        is_local = any(_place_in(self._caption.get(above, "")) for above in path[-2:])
        return (is_local and not _place_in(caption)) or _is_era_or_place(caption)

    def _narrower_than_their_word(self, classes: list[str]) -> Iterator[str]:
        """S481.1 毒理学 is on pesticides: most captions that end in the word stand elsewhere."""
        deep = {self._caption[id] for id in classes if len(self._path(id)) >= DEEP}
        uses: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for id in classes:
            caption = self._caption[id]
            for head in deep.intersection(caption[at:] for at in range(1, len(caption) - SHORT)):
                uses[head][self._path(id)[:2]] += 1
        for id in classes:
            if (fields := uses.get(self._caption[id])) and len(path := self._path(id)) >= DEEP:
                elsewhere = [count for field, count in fields.items() if field != path[:2]]
                if len(elsewhere) > 1 and sum(elsewhere) > fields[path[:2]] + 1:
                    yield id

    def _listed_higher_up(self, classes: list[str]) -> Iterator[str]:
        """S857.14+1 神经外科学 is veterinary: R651 头部及神经外科学 has the word nearer the top."""
        listing: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for id in set(classes) - self.leaning:
            for name in conjuncts(self._caption[id]):
                listing[name].append(self._path(id))
        for id in classes:
            own, others = self._path(id), listing.get(self._caption[id], ())
            if len(own) > DEEP and any(len(p) < len(own) and p[:2] != own[:2] for p in others):
                yield id

    def _namesakes(self) -> list[str]:
        """Of the classes with one caption, all but a clearly broadest."""
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for id in self._caption.keys() - self.leaning:
            if (subject := self._subjects[id]).origin is Origin.SCHEME:
                for name in self._names(id) if subject.notation else [subject.label]:
                    groups[subject.scheme, name.casefold()].append(id)
        shared = {name: ids for name, ids in groups.items() if len(ids) > 1}
        sizes = Counter(above for id in self._parent for above in self._path(id))
        homes = {key: self._home(key[1], ids, sizes) for key, ids in shared.items()}
        others = (id for key, ids in shared.items() for id in ids if id != homes[key])
        return list(filter(self._path, others))

    def _home(self, name: str, ids: list[str], sizes: Counter[str]) -> str | None:
        """The class that is far the largest or the highest. The others apply its subject."""
        largest, second, *_ = sorted(ids, key=lambda id: (-sizes[id], id))
        if len(name) > SHORT and sizes[largest] > 2 * sizes[second] + DEEP:
            return largest
        top, *others = sorted(ids, key=lambda id: (len(self._path(id)), id))
        rivals = [len(self._path(id)) for id in others if top not in self._path(id)]
        depth = len(self._path(top))
        is_apt = depth < DEEP or (is_field(name) and len(name) > SHORT + 1)
        return top if not rivals or (is_apt and depth < rivals[0]) else None

    def _name(self, id: str) -> str:
        caption = self._caption.get(id, self._subjects[id].label)
        if id not in self.leaning:
            return caption
        above = self.name(
            next(filter(self._is_telling, reversed(self._path(id))), self._path(id)[0])
        )
        if not has_han(above + caption):
            return _joined(above, caption, ": ")
        if caption.endswith(above) and caption != above:
            return caption  # 各国文学, beneath 文学
        place, era = _place_in(above), _ERA.fullmatch(caption)
        if era and "：" not in above:
            return place + era[1] + above.removeprefix(place)
        is_kind = not (id in self._borrowed or is_generic(caption))
        is_kind = is_kind and (len(above) > len(place) + 1 or is_field(above))  # not beneath 中国画
        if place and is_kind and self._parent[id] not in self.leaning and not _place_in(caption):
            return caption if caption[0] == place[0] else place + caption  # 中医 is Chinese
        return _joined(above, caption, "：")

    def _is_telling(self, id: str) -> bool:
        """Whether a class says more of those beneath it than its own parent does."""
        written = self._subjects[id].label
        return not (id in self._borrowed or _DIVIDED.search(written) or _RESIDUAL.match(written))


def _joined(above: str, caption: str, mark: str) -> str:
    first, *rest = [*above.split(mark), caption]
    return mark.join([first, *rest[1 - LONGEST_PATH :]])


def _is_era_or_place(caption: str) -> bool:
    if _ERA.fullmatch(caption):
        return True
    is_word = in_dictionary(caption) and len(phrase_tokens(caption)) == 1
    return is_word and chinese_tag(caption) == "ns" and not _place_in(caption[:-1])


def _place_in(caption: str) -> str:
    """中国, of 中国文学. Empty if the caption does not begin with a country or the world."""
    return next((place for place in ("中国", "世界") if caption.startswith(place)), "")
