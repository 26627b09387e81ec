"""What the operations are called with, found in the workspace or made for the purpose.

A cached property stays the same. A plain one is new for each call, which may use it up.
"""

import csv
import itertools
import json
import time
from collections import Counter
from functools import cached_property
from urllib.parse import urlsplit

from served import link_tree

ROWS = 100  # in each file that is imported; scale.py times large ones


class Samples:
    budget = "20000"
    sparql = "SELECT ?s ?label WHERE { ?s a owl:Class ; rdfs:label ?label } LIMIT 100"

    def __init__(self, workspace, service, callers, site):
        self._workspace, self._api = workspace, callers.api
        self._numbers = itertools.count()
        self.account, self.password, self.site = service.account, service.password, site

    # Names and files

    @property
    def name(self):
        """Digits would be read as a class number or a year."""
        return f"计时{chr(ord('丐') + next(self._numbers))}样"

    @property
    def out(self):
        return str(self._workspace.folder.with_name(self.name))

    @property
    def book_list(self):
        name = self.name
        rows = [(f"{name}{row}", name, 50, 1) for row in range(ROWS)]
        return self._table(("title", "author", "price", "copies"), rows)

    @property
    def scheme_file(self):
        return self._table(("label",), [(self.name,) for _ in range(ROWS)])

    @property
    def page_file(self):
        path, name = self._workspace.folder.with_name(f"{self.name}.jsonl"), self.name
        books = self._workspace.catalog.get(self._offers).values()
        pages = ({"url": f"https://example.org/{name}/{b.id}", "text": b.title * 9} for b in books)
        path.write_text("\n".join(map(json.dumps, pages)), "utf-8")
        return path

    @cached_property
    def ontology_file(self):
        self._workspace.ontology.export(path := f"{self.out}.ttl")
        return path

    @property
    def upload(self):
        return self._uploaded(self.book_list)

    def _uploaded(self, file):
        return self._api("POST /api/uploads file=$file", {"file": file})().json()["id"]

    def _table(self, headings, rows):
        path = self._workspace.folder.with_name(f"{self.name}.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([headings, *rows])
        return path

    # Books

    @cached_property
    def _offers(self):
        return self._workspace.catalog.ids("offers")[:ROWS]

    @cached_property
    def offer(self):
        return self._workspace.recommender.recommend(self.query).results[0].id

    @cached_property
    def book(self):
        return self._workspace.catalog.get([self.offer])[self.offer]

    @cached_property
    def title(self):
        return self.book.title

    @cached_property
    def judgements(self):
        return self._table(("query", "id"), [(self.query, self.book.source_id or self.book.isbn)])

    @property
    def batch(self):
        return self._workspace.catalog.import_file("offers", self.book_list).batch

    @property
    def requests(self):
        return self._workspace.selection.requests.import_files([self.book_list])

    @property
    def comparison(self):
        books = self._workspace.catalog.get([self.offer, *self._offers]).values()
        rows = [(book.full_title, book.author, book.isbn) for book in books]
        path = self._table(("title", "author", "isbn"), rows)
        self._workspace.reports.lists.import_file(path, name := self.name)
        return name

    @property
    def reading_list(self):
        books = self._workspace.catalog.get(self._offers).values()
        path = self._workspace.folder.with_name(f"{self.name}.txt")
        path.write_text("\n".join(f"{b.author}. {b.full_title}[M]." for b in books), "utf-8")
        return path

    @cached_property
    def request(self):
        return self.requests and self._workspace.orders.requests.standings()[0].id

    @property
    def requester(self):
        requests, name = self._workspace.orders.requests, self.name
        requests.requesters.are_kept = True
        requests.import_files([self._table(("title", "reader"), [(self.title, name)])])
        return name

    @property
    def judged(self):
        self._workspace.feedback.give(query := self.name, self.offer, "relevant")
        return query

    @property
    def proposal(self):
        query = self.name
        for offer in self._offers[:2]:
            self._workspace.feedback.give(query, offer, "relevant")
        return query

    # Orders

    @property
    def draft_id(self):
        """An open draft of these terms if there is one, for a large one takes long to make."""
        for draft in self._workspace.orders.drafts.all():
            if (draft.subjects, draft.budget) == ((self.query,), int(self.budget)):
                return draft.id
        return self._workspace.selection.draft([self.query], self.budget).id

    @property
    def draft(self):
        return self._workspace.orders.drafts.for_file(self.draft_id)

    @property
    def amended(self):
        for copies in (1, 2):
            self._workspace.orders.drafts.amend(self.offer, copies, draft=self.draft_id)
        return self.offer

    @property
    def no_drafts(self):
        drafts = self._workspace.orders.drafts
        return [drafts.discard(draft.id) for draft in drafts.all()]

    @property
    def workbook(self):
        path = self._workspace.folder.with_name("draft.xlsx")
        self._workspace.selection.write(self.draft, path)
        return path

    @property
    def fund(self):
        return self._workspace.orders.funds.allocate(self.name, self.budget).name

    @property
    def nothing_on_order(self):
        orders = self._workspace.orders
        return [orders.cancel(order.id) for order in orders.all() if order.totals]

    @property
    def new_order(self):
        """From a file, for each order from a draft would take a new draft."""
        return self._workspace.orders.commit(self.book_list, budget=self.budget).id

    @cached_property
    def order(self):
        _ = self.nothing_on_order
        return self._workspace.orders.commit(draft=self.draft_id, allow_duplicates=True).id

    # Subjects

    @cached_property
    def _subjects(self):
        return {subject.iri: subject for subject in self._workspace.graph.subjects()}

    @cached_property
    def _subject(self):
        """The commonest among the first offers that has a parent and an unambiguous label."""
        assigned = self._workspace.recommender.subjects_of(self._offers).values()
        counts = Counter(each.iri for own in assigned for each in own)
        common = (self._subjects[iri] for iri, _ in counts.most_common())
        meaning = self._workspace.recommender.index.subjects.meaning
        named = (each for each in common if meaning(each.label) is not None)
        return next(each for each in named if each.parents and not each.inferred_parents)

    @cached_property
    def query(self):
        return self._subject.label

    @cached_property
    def prefix(self):
        return self.query[:1]

    @cached_property
    def iri(self):
        return self._subject.iri

    @cached_property
    def iri_path(self):
        return urlsplit(self.iri).path.lstrip("/")

    @cached_property
    def parent(self):
        return self._subject.parents[0]

    @cached_property
    def inferred(self):
        return next((s.iri for s in self._subjects.values() if s.inferred_parents), self.iri)

    @cached_property
    def _leaves(self):
        upper = {parent for subject in self._subjects.values() for parent in subject.parents}
        return iter(sorted(self._subjects.keys() - upper - {self.iri}))

    @property
    def leaf(self):
        return next(self._leaves)

    @property
    def decision(self):
        return self._workspace.ontology.review.add(self.name).id

    @property
    def nothing_pending(self):
        """Undoes what the last build lacks, which fills the queue again and allows a release."""
        review = self._workspace.ontology.review
        while made := [one for one in review.pending() if not (one.undone_at or one.part_of)]:
            review.undo(made[-1].id, force=True)

    @property
    def term(self):
        """One that waits in the queue."""
        _ = self.nothing_pending
        return self._workspace.ontology.review.queue("term")[0].iri

    @property
    def sheet(self):
        """A review sheet whose first rows are filled in."""
        _ = self.nothing_pending
        path = self._workspace.folder.with_name(f"{self.name}.csv")
        self._workspace.ontology.review.export_sheet(path, language="en")
        with path.open(encoding="utf-8-sig", newline="") as file:
            headings, *rows = csv.reader(file)
        for row in rows[:ROWS]:
            row[headings.index("Decision")] = "keep"
        return self._table(headings, rows)

    @property
    def sheet_upload(self):
        return self._uploaded(self.sheet)

    @property
    def mapped(self):
        """A subject that `iri` is mapped to."""
        self._workspace.ontology.review.map(self.iri, target := self.leaf)
        return target

    @property
    def release(self):
        _ = self.nothing_pending
        return self._workspace.ontology.release(self.name).name

    @property
    def scheme(self):
        return self._workspace.ontology.import_scheme(self.scheme_file).name

    @cached_property
    def oldest(self):
        """A lone snapshot is compared with a copy of itself."""
        history = self._workspace.snapshots.history
        if len(history()) == 1:
            link_tree(history()[0], history()[0].with_name("000000"))
        return history()[0].name

    @cached_property
    def newest(self):
        return self._workspace.snapshots.latest().name

    # Topics and crawls

    @cached_property
    def topic(self):
        return self._workspace.topics.all()[0].id

    @property
    def shown_topic(self):
        if self._workspace.topics.get(self.topic).hidden:
            self._workspace.topics.show(self.topic)
        return self.topic

    @property
    def hidden_topic(self):
        return self._workspace.topics.hide(self.shown_topic).topic

    @property
    def topic_edit(self):
        return self._workspace.topics.rename(self.topic, self.name).id

    @property
    def new_crawl(self):
        return self._workspace.crawler.define(self.name, seeds=[self.site], delay=0).name

    @cached_property
    def crawl(self):
        return self._workspace.crawler.crawl(self.new_crawl).topic

    # The service

    @cached_property
    def job(self):
        """One that has ended."""
        start = 'POST /api/uploads/$upload/import {"kind": "requests"}'
        job = self._api(start, {"upload": self.upload})().json()
        while not job["ended"]:
            time.sleep(0.1)
            job = self._api("GET /api/jobs/$id", job)().json()
        return job["id"]

    @property
    def new_account(self):
        return self._workspace.accounts.add(self.name, self.password).name

    @property
    def token(self):
        self._workspace.accounts.tokens.create(self.account, self.name)
        return self._workspace.accounts.tokens.all()[-1].id
