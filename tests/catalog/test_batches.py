import dataclasses
from decimal import Decimal
from operator import attrgetter

import pytest

from ontoshelf.catalog.book import Book
from ontoshelf.errors import InputError, NotFoundError

A, B, C = ({"title": title, "price": "10"} for title in ("围城", "边城", "活着"))


def prices(catalog, kind="offers"):
    return {book.title: book.price for book in catalog.books(kind)}


def test_a_repeat_changes_nothing_even_under_another_name(workspace, catalog, file):
    catalog.import_file("offers", file("title\nA\nA\nB\n"))
    before = workspace.db.revision("offers"), list(catalog.books("offers")), catalog.batches.all()
    report = catalog.import_file("offers", file("title\nA\nA\nB\n", "list (1).csv"))
    assert (report.read, report.added, report.updated, report.unchanged) == (3, 0, 0, 3)
    assert before == (
        workspace.db.revision("offers"),
        list(catalog.books("offers")),
        catalog.batches.all(),
    )


def test_removing_a_batch_undoes_it(catalog, load):
    load("offers", A, B, vendor="V")
    before = list(catalog.books("offers"))
    second = load("offers", A | {"price": "12"}, C, vendor="V")
    assert (second.added, second.updated) == (1, 1)
    assert prices(catalog) == {"围城": 12, "边城": 10, "活着": 10}
    assert catalog.batches.remove(second.batch) == 1
    assert list(catalog.books("offers")) == before
    with pytest.raises(NotFoundError):
        catalog.batches.remove(second.batch)


def test_a_book_stays_while_any_batch_lists_it(catalog, load):
    first = load("holdings", A, B)
    load("holdings", A)
    catalog.batches.remove(first.batch)
    assert list(prices(catalog, "holdings")) == ["围城"]


def test_lists_that_number_their_rows_alike_overwrite_nothing(catalog, load):
    load("offers", A | {"id": "1"}, vendor="V")
    load("offers", B | {"id": "1"}, vendor="V")
    assert catalog.count("offers") == 2


def test_a_new_export_replaces_the_last_and_keeps_ids(catalog, load, file):
    load("holdings", A, B)
    kept = next(catalog.books("holdings")).id
    parts = [file("title\n围城\n", "1.csv"), file("title\n活着\n", "2.csv")]
    assert catalog.import_files("holdings", parts, replace=True)[-1].removed == 1
    assert catalog.import_files("holdings", parts, replace=True)[-1].removed == 0
    assert list(prices(catalog, "holdings")) == ["围城", "活着"]
    assert next(catalog.books("holdings")).id == kept


def test_an_empty_export_replaces_nothing(catalog, load, file):
    load("holdings", A)
    with pytest.raises(InputError, match="nothing was replaced"):
        catalog.import_file("holdings", file("title\n"), replace=True)
    assert catalog.count("holdings") == 1


def test_replacing_offers_spares_other_vendors(catalog, load):
    load("offers", A, vendor="V")
    load("offers", B, vendor="W")
    load("offers", C, vendor="V", replace=True)
    assert list(prices(catalog)) == ["边城", "活着"]


def test_several_files_are_imported_all_or_none(catalog, file):
    with pytest.raises(InputError):
        catalog.import_files("offers", [file("title\nA\n", "good.csv"), file("x\ny\n", "bad.csv")])
    assert (catalog.count("offers"), catalog.batches.all()) == (0, [])


def test_an_offer_keeps_its_original_fields(catalog, load):
    load("offers", A | {"库位": "3-12"})
    [entry] = catalog.entries(catalog.ids("offers")).values()
    assert dict(zip(entry.layout.headings, entry.original, strict=True))["库位"] == "3-12"


def test_reading_a_file_in_a_better_way_corrects_its_import(catalog, file):
    path = file("书名,编码\n围城,9787020024759\n")
    catalog.import_file("offers", path)
    for vendor in ("V", "W"):
        catalog.import_file("offers", path, columns={"编码": "isbn"}, vendor=vendor)
    found = [(book.vendor, book.isbn) for book in catalog.books("offers")]
    assert found == [("V", "9787020024759"), ("W", "9787020024759")]


def test_a_batch_is_tallied_again_when_it_loses_records(catalog, load):
    load("offers", A | {"vendor": "V"}, B | {"vendor": "W"})
    assert [(b.books, b.vendors) for b in catalog.batches.all()] == [(2, ("V", "W"))]
    load("offers", A | {"vendor": "V"}, C | {"vendor": "V"})
    catalog.batches.keep_only("offers", [catalog.batches.all()[-1].id])
    assert [(b.books, b.vendors) for b in catalog.batches.all()] == [(1, ("W",)), (2, ("V",))]


def test_a_stored_book_is_a_frozen_value(catalog, load):
    load("offers", A | {"class": "I246.5;I24"}, vendor="V")
    [book] = catalog.books("offers")
    expected = Book(title="围城", id=1, classes=("I246.5", "I24"), vendor="V", price=Decimal(10))
    assert book == expected and hash(book) == hash(expected)
    with pytest.raises(dataclasses.FrozenInstanceError):
        book.title = "边城"


def test_fields_are_those_of_the_books(catalog, load):
    load("holdings", C)
    load("offers", *({"title": n, "price": n % 3, "subjects": "甲;乙"} for n in range(1100)))
    names = [field.name for field in reversed(dataclasses.fields(Book))]
    expected = list(map(attrgetter(*names), catalog.books("offers")))
    assert len(expected) == 1100
    assert repr(list(catalog.fields("offers", *names))) == repr(expected)
    assert list(catalog.fields("holdings", "title")) == [("活着",)]
    with pytest.raises(InputError, match="no field name"):
        list(catalog.fields("offers", "name"))
