import csv
from decimal import Decimal

import openpyxl
import pytest

from ontoshelf.errors import InputError, NotFoundError, NotReadyError


@pytest.fixture
def sheet(selection, tmp_path):
    selection.write(selection.draft(["电影"], 1000, "75折"), tmp_path / "order.xlsx")
    return tmp_path / "order.xlsx"


def edit(path, name, title, heading, value):
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook[name].rows
    [row] = [row for row in rows if title in (row[0].value, row[1].value)]
    row[[cell.value for cell in header].index(heading)].value = value
    workbook.save(path)


def ordered(selection, order):
    return {line.book.title: line.book.copies for line in selection.orders.lines(order.id)}


def test_the_workbook_holds_text_and_no_formula(selection, sheet):
    workbook = openpyxl.load_workbook(sheet)
    assert workbook.sheetnames == ["订单", "待复核", "重复", "排除", "合计", "未选"]
    assert not [
        cell for each in workbook for row in each.rows for cell in row if cell.data_type == "f"
    ]
    header, *rows = workbook["订单"].values
    assert [row[header.index("ISBN")] for row in rows] == [
        row.isbn for row in selection.latest().selected
    ]
    assert '=HYPERLINK("x","电影海报")' in [row[1] for row in rows]


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("name", ["order.xlsx", "order.csv", "order.mrc"])
def test_an_unedited_file_loads_back_as_the_draft(selection, tmp_path, name, language):
    draft = selection.draft(["电影"], 1000, "75折", copies=2, language=language)
    selection.write(draft, tmp_path / name)
    order = selection.orders.commit(tmp_path / name)
    assert order.totals == (draft.totals,)
    assert list(ordered(selection, order)) == [row.title for row in draft.selected]


def test_csv_is_safe_to_open_in_excel(selection, sheet, tmp_path):
    selection.write(selection.latest(), tmp_path / "order.csv")
    with (tmp_path / "order.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert all(row["ISBN"].startswith("978-7-") for row in rows)


def test_the_directors_edits_are_taken(selection, sheet):
    edit(sheet, "订单", "电影美学", "订数", 3)
    edit(sheet, "订单", "中国电影史", "订数", 0)
    edit(sheet, "未选", "宋代瓷器", "订数", 1)
    lines = ordered(selection, selection.orders.commit(sheet))
    assert (lines["电影美学"], lines["宋代瓷器"], "中国电影史" in lines) == (3, 1, False)


@pytest.mark.parametrize(
    ("name", "title", "copies", "cause"),
    [
        ("订单", "电影美学", 99, "over the budget of 1000"),
        ("订单", "电影美学", "也许", "订单, row"),
        ("订单", "电影美学", 1.5, "whole number"),
        ("待复核", "电影照明", 1, "no price"),
        ("重复", "电影摄影 : 高职教材", 1, "already held"),
    ],
)
def test_a_faulty_edit_orders_nothing(selection, sheet, name, title, copies, cause):
    edit(sheet, name, title, "订数", copies)
    with pytest.raises(InputError, match=cause):
        selection.orders.commit(sheet)
    assert selection.orders.all() == []


def test_the_director_may_raise_the_budget(selection, sheet):
    edit(sheet, "订单", "电影美学", "订数", 99)
    edit(sheet, "合计", "预算", "草案", 9000)
    assert ordered(selection, selection.orders.commit(sheet))["电影美学"] == 99


def test_committing_makes_duplicates_and_cancelling_frees_them(selection):
    first = selection.draft(["电影"], 1000)
    order = selection.orders.commit()
    with pytest.raises(InputError, match="on order"):
        selection.orders.commit()
    assert selection.draft(["电影"], 1000).selected == []
    assert selection.orders.cancel(order.id, [first.selected[0].isbn]) == 1
    assert [row.id for row in selection.draft(["电影"], 1000).selected] == [first.selected[0].id]
    again = selection.orders.commit()
    selection.orders.cancel(order.id)
    assert [(o.id, len(o.totals)) for o in selection.orders.all()] == [(order.id, 0), (again.id, 1)]
    with pytest.raises(NotFoundError):
        selection.orders.cancel(99)


def test_an_order_outlives_the_list_it_came_from(workspace, selection, tmp_path):
    selection.draft(["水稻"], 1000, copies=2)
    order = selection.orders.commit()
    workspace.catalog.batches.remove(1)
    [path] = selection.orders.write_for_vendors(selection.orders.lines(order.id), tmp_path / "out")
    header, row = openpyxl.load_workbook(path).active.values
    cells = dict(zip(header, row, strict=True))
    assert (path.name, header[0], header[-1]) == ("1-甲书商.xlsx", "征订号", "订数")
    assert (cells["书名"], cells["定价"], cells["订数"], cells["推荐者"]) == (
        "水稻栽培",
        50,
        2,
        None,
    )
    assert isinstance(cells["ISBN"], str)


def test_the_week_at_the_command_line(cli, tmp_path):
    plan = cli.json(
        "select",
        "--subject",
        "电影=2",
        "--budget",
        500,
        "--discount",
        "75折",
        "--out",
        tmp_path / "o.xlsx",
    )
    chosen = [row for row in plan["rows"] if row["verdict"] == "selected"]
    assert Decimal(plan["list_total"]) == sum(
        Decimal(row["price"]) * row["copies"] for row in chosen
    )
    order = cli.json("orders", "commit", tmp_path / "o.xlsx")
    assert order["totals"][0]["net_total"] == plan["net_total"]
    assert cli.json("orders", "export", order["id"], tmp_path / "o.iso", "--encoding", "gb18030")[
        "lines"
    ] == len(chosen)
    assert chosen[0]["title"] in cli("duplicates", "list").stdout
    failed = cli("orders", "export", order["id"], tmp_path / "o.pdf")
    assert (failed.returncode, "names no format" in failed.stderr) == (1, True)


def append(path, **cells):
    workbook = openpyxl.load_workbook(path)
    workbook["订单"].append([(cells | {"订数": 1}).get(cell.value) for cell in workbook["订单"][1]])
    workbook.save(path)


def sent(selection, order, folder):
    """Each vendor's rows, by the name of its file."""
    found = {}
    for path in selection.orders.write_for_vendors(selection.orders.lines(order.id), folder):
        tables = [list(each.values) for each in openpyxl.load_workbook(path)]
        found[path.stem[2:]] = [dict(zip(t[0], r, strict=True)) for t in tables for r in t[1:]]
    return found


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"题名": "水稻品种志(第三卷)", "责任者": "农学家"}, "already held"),
        ({"题名": "水稻品种志．3"}, "may duplicate “水稻品种志．3” .农学家"),
        ({"题名": "電影美學"}, "twice"),
    ],
)
def test_an_added_row_is_checked_for_duplicates(selection, sheet, cells, cause):
    append(sheet, 定价=30, **cells)
    with pytest.raises(InputError, match=cause):
        selection.orders.commit(sheet)
    assert cells["题名"] in ordered(
        selection, selection.orders.commit(sheet, allow_duplicates=True)
    )


def test_an_added_book_is_ordered_without_the_workbooks_cells(selection, sheet, tmp_path):
    append(sheet, 题名="敦煌壁画", 定价=30, 理由="校长要看")
    [row] = sent(selection, selection.orders.commit(sheet), tmp_path / "out")["未定书商"]
    assert (row["题名"], row["实洋"], "理由" in row) == ("敦煌壁画", 30, False)


@pytest.mark.parametrize("by_isbn", [False, True])
def test_an_added_row_takes_the_cheapest_offer(workspace, selection, sheet, tmp_path, by_isbn):
    [offer] = selection.why("宋代瓷器")
    other = tmp_path / "乙书商.csv"
    other.write_text(f"书名,作者,ISBN,定价\n宋代瓷器,{offer.author},{offer.isbn},45\n", "utf-8")
    workspace.catalog.import_file("offers", other)
    append(
        sheet, **{"ISBN": offer.isbn} if by_isbn else {"题名": "宋代瓷器", "责任者": offer.author}
    )
    book = selection.orders.lines(selection.orders.commit(sheet).id)[-1].book
    assert (book.vendor, book.price, book.isbn) == ("乙书商", 45, offer.isbn)


def test_last_weeks_workbook_is_not_ordered_twice(workspace, selection, sheet):
    workspace.catalog.batches.remove(1)
    with pytest.raises(NotReadyError, match="no longer on offer"):
        selection.write(selection.latest(), sheet)
    selection.orders.commit(sheet)
    with pytest.raises(InputError, match="on order") as refusal:
        selection.orders.commit(sheet)
    assert "电影美学" in str(refusal.value)
    assert "中国电影史" in str(refusal.value)


def test_a_vendor_is_sent_the_terms_as_edited(selection, sheet, tmp_path):
    edit(sheet, "订单", "电影美学", "定价", 61.5)
    edit(sheet, "订单", "中国电影史", "供应商", "乙书商")
    edit(sheet, "待复核", "电影档案", "ISBN", "978-7-02-002475-9")
    edit(sheet, "待复核", "电影档案", "订数", 1)
    files = sent(selection, selection.orders.commit(sheet), tmp_path / "out")
    own = {row["书名"]: row for row in files["甲书商"]}
    assert (own["电影美学"]["定价"], own["电影档案"]["ISBN"]) == (61.5, "9787020024759")
    assert [(row["题名"], row["征订号"]) for row in files["乙书商"]] == [("中国电影史", None)]


def test_a_line_is_cancelled_by_its_title(selection, sheet):
    order = selection.orders.commit(sheet)
    assert selection.orders.cancel(order.id, titles=["电影美学"]) == 1
    assert "电影美学" not in ordered(selection, order)
    with pytest.raises(NotFoundError, match="title"):
        selection.orders.cancel(order.id, titles=["电影美学"])


def test_a_cancelled_book_that_is_ordered_again_is_on_order(workspace, selection, tmp_path):
    [offer], catalog = (
        [b for b in workspace.catalog.books("offers") if "瓷" in b.title],
        workspace.catalog,
    )
    first, second = tmp_path / "一月.csv", tmp_path / "二月.csv"
    first.write_text(f"书名,ISBN\n宋代瓷器,{offer.isbn}\n", "utf-8")
    second.write_text(f"ISBN,书名\n{offer.isbn},宋代瓷器\n", "utf-8")
    selection.orders.cancel(catalog.import_file("orders", first).batch)
    catalog.import_file("orders", first)
    assert offer.id not in catalog.unavailable()
    assert catalog.import_file("orders", second).updated == 1
    assert offer.id in catalog.unavailable()


def test_an_added_row_has_its_vendors_discount_and_no_others(selection, sheet):
    append(sheet, ISBN=selection.why("宋代瓷器")[0].isbn)
    append(sheet, 题名="敦煌壁画", 定价=30, 供应商="乙书商")
    lines = selection.orders.lines(selection.orders.commit(sheet).id)
    assert [line.book.discount for line in lines[-2:]] == [Decimal("0.75"), None]


def test_ordering_a_book_is_feedback_on_the_subject_it_was_drafted_for(workspace, selection, sheet):
    edit(sheet, "订单", "电影美学", "订数", 0)
    edit(sheet, "未选", "桥梁抗震", "订数", 1)
    with pytest.raises(InputError, match="over the budget"):
        selection.orders.commit(sheet, budget=1)
    assert not workspace.feedback.all()
    titles = ordered(selection, selection.orders.commit(sheet, budget=9000))
    given = {(each.query, each.title, each.verdict) for each in workspace.feedback.all()}
    assert given == {("电影", title, "ordered") for title in titles.keys() - {"桥梁抗震"}} != set()


@pytest.mark.parametrize(("heading", "field"), [("订数", "copies"), ("定价", "price")])
def test_a_formula_that_was_never_worked_out_stops_the_order(selection, sheet, heading, field):
    edit(sheet, "订单", "电影美学", heading, "=1+1")
    with pytest.raises(InputError, match=rf"订单, row \d+: {field}: its formula has no value"):
        selection.orders.commit(sheet)


def test_formulas_in_cells_that_are_not_read_do_not(selection, sheet):
    edit(sheet, "订单", "电影美学", "码洋", "=1+1")
    edit(sheet, "未选", "桥梁抗震", "定价", "=1+1")
    assert selection.orders.commit(sheet).totals == (selection.summary().totals,)
