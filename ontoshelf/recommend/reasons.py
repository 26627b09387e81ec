"""Says why a book was found, in the user's language."""

from dataclasses import dataclass

from ontoshelf.catalog.book import Book
from ontoshelf.errors import InputError
from ontoshelf.indexing.assigning import Source
from ontoshelf.indexing.subjects import Subjects
from ontoshelf.recommend.linking import Relation, Step
from ontoshelf.recommend.search import Grounds
from ontoshelf.text.folding import fold, has_han, language
from ontoshelf.text.segment import stems, tokens
from ontoshelf.text.stopwords import STOPWORDS

WORTH_SAYING = 0.35  # of the strongest reason
MOST_WORDS = 6
PHRASES = {
    "approved": ("馆员已确认相关", "a librarian marked it relevant"),
    "like_approved": ("与馆员确认相关的书相似", "like a book that a librarian marked relevant"),
    "classmates": ("同类（{}）图书多与此相关", "its class, {}, holds many matching books"),
    "title": ("题名含 {}", "title has {}"),
    "headings": ("主题词含 {}", "headings have {}"),
    "people": ("责任者含 {}", "author is {}"),
    "summary": ("简介含 {}", "summary has {}"),
    "record": ("书目含 {}", "record has {}"),
    Source.CATALOGUED: ("编目于 {}", "catalogued under {}"),
    Source.MENTIONED: ("论及 {}", "mentions {}"),
    Source.CLASSES: ("与该类馆藏相似：{}", "like the holdings classed under {}"),
    Source.HEADINGS: ("与该主题馆藏相似：{}", "like the holdings on {}"),
    Source.PAGES: ("与该主题网页相似：{}", "like the pages on {}"),
}
# An arrow points from the narrower subject to the broader.
_SIGNS = {
    Relation.NARROWER: " → ",
    Relation.RELATED: " → ",
    Relation.BROADER: " ← ",
    Relation.CLUSTER: " ~ ",
}


@dataclass(frozen=True, slots=True)
class Explanation:
    reasons: tuple[str, ...]
    words: tuple[str, ...]  # those of the query that the book has
    path: tuple[str, ...]  # from the book's subject to the query's


class Explainer:
    def __init__(self, query: str, subjects: Subjects, spoken: str | None = None) -> None:
        self._spoken = spoken or language(query)
        if self._spoken not in ("zh", "en"):
            raise InputError(f"Reasons are given in zh or en, not {spoken}.")
        self._subjects = subjects
        self._query = fold(query)
        words = [word for word in dict.fromkeys(tokens(query)) if word not in STOPWORDS]
        # The segmenter keeps 金融风险 whole, and a book may have only one half of it.
        words += [w[at : at + 2] for w in words if has_han(w) for at in range(0, len(w) - 1, 2)]
        self._stems = dict(zip(words, stems(words), strict=True))

    def label(self, number: int) -> str:
        labels = self._subjects[number].labels
        return next((label for label in labels if language(label) == self._spoken), labels[0])

    def path(self, step: Step) -> tuple[str, ...]:
        return tuple(self.label(each.subject) for each in step.path())

    def explain(self, book: Book, grounds: Grounds) -> Explanation:
        field, words = self._matched(book) if grounds.words else ("", ())
        # A mention of the very words searched for is said once, as words.
        subjects = [
            (strength, source, step)
            for strength, source, step in grounds.subjects
            if not (source is Source.MENTIONED and words and step.before is None)
        ]
        found: list[tuple[float, str, str]]
        found = [(strength, source, self._route(step)) for strength, source, step in subjects]
        found += [
            (grounds.words, field, ("、" if self._spoken == "zh" else ", ").join(words)),
            (grounds.classmates, "classmates", " ".join(book.classes[:1])),
            (grounds.like_approved * (not grounds.approved), "like_approved", ""),
            (float(grounds.approved), "approved", ""),
        ]
        said = sorted((item for item in found if item[0] and item[1]), key=lambda item: -item[0])
        reasons = tuple(
            PHRASES[kind][self._spoken == "en"].format(detail)
            for strength, kind, detail in said[:3]
            if strength >= WORTH_SAYING * said[0][0]
        )
        return Explanation(reasons, words, self.path(subjects[0][2]) if subjects else ())

    def _route(self, step: Step) -> str:
        steps = step.path()
        route = "".join(self.label(each.subject) + _SIGNS.get(each.relation, "") for each in steps)
        notation = self._subjects[step.subject].notation
        return f"{notation} {route}" if notation and not notation.isdigit() else route

    def _matched(self, book: Book) -> tuple[str, tuple[str, ...]]:
        """The field that has the most of the query, and what it has."""
        fields = {
            "title": book.full_title,
            "headings": " / ".join(book.subjects),
            "people": f"{book.author} / {book.translator}",
            "summary": book.summary,
            "record": f"{book.series} / {book.publisher} / {book.isbn}",
        }
        folded = {}
        for name, text in fields.items():
            folded[name] = fold(text)
            if self._query in folded[name]:
                return name, (self._query,)
        found = {name: self._words_in(text) for name, text in folded.items()}
        name = max(found, key=lambda name: sum(map(len, found[name])))
        if not found[name]:  # the pairs of characters that matched make no whole word
            everything = "".join(folded.values())
            return "record", tuple(char for char in self._query if char in everything)[:MOST_WORDS]
        longest = [w for w in found[name] if not any(w in v and w != v for v in found[name])]
        return name, tuple(sorted(longest, key=lambda word: -len(word))[:MOST_WORDS])

    def _words_in(self, text: str) -> list[str]:
        """A stem may end in an i that the text spells y."""
        return [
            word
            for word, stem in self._stems.items()
            if (word if has_han(word) else stem.removesuffix("i") or stem) in text
        ]
