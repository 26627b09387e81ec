import io
from decimal import Decimal


def test_the_form_drafts_and_shows_its_terms_again(client, demo):
    typed = {"subject": ["湿地", "文物", ""], "subject_weight": ["2", "", "1"], "aim_thrift": "2.5"}
    page = client.page("/selection").press("Draft again", budget="0.03万", discount="8折", **typed)
    draft = demo.selection.latest()
    assert (draft.budget, draft.discount, draft.weights.thrift) == (300, Decimal("0.8"), 2.5)
    assert draft.subject_weights == {"湿地": 2, "文物": 1}
    assert page.texts("tbody .title") == [row.title for row in draft.selected] != []
    page.press("Draft again")
    assert demo.selection.latest() == draft


def test_copies_move_the_totals_and_too_many_cannot_be_committed(client, demo):
    page = client.page("/selection").press("Set", copies="50")
    assert f"{demo.selection.summary().totals.net_total:,.2f}" in page.text(".totals")
    assert "Over budget" in page.text(".totals")
    refusal = page.press("Commit the order").text("#problem")
    assert refusal.endswith("Take books out, or raise the budget.")
    assert "Left of" in page.press("Take out").text(".totals")  # the row has kept its place


def test_a_draft_that_a_colleague_changed_is_not_committed_unseen(client, demo):
    page = client.page("/selection")
    demo.selection.amend(demo.selection.latest().selected[0].id, 0)
    assert "The draft has changed" in page.press("Commit the order").text("#problem")
    assert demo.selection.orders.all() == []


def test_a_ruling_clears_a_duplicate(client, demo):
    before = len(demo.catalog.unavailable())
    client.page("/selection", verdict="duplicate").press("It is not a duplicate")
    assert len(demo.catalog.unavailable()) == before - 1


def test_an_order_is_committed_and_cancelled(client, demo):
    selected = [row.title for row in demo.selection.latest().selected]
    order = client.page("/selection").press("Commit the order", name="第一周")
    assert (order.text("h1"), order.texts("tbody .title")) == ("第一周", selected)
    assert "now on order" in client.page("/selection").text(".notice")
    assert client.page("/").text(".next h2") == "Draft an order"
    assert order.press("Cancel").texts("tbody .title") == selected[1:]
    assert "Every line of this order is cancelled" in order.press("Cancel the order").text()


def test_the_workbook_comes_back_as_an_order(client, demo):
    workbook = io.BytesIO(client.get("/api/draft/file").data)
    order = client.page("/orders").press("Commit the order", file=(workbook, "选书单.xlsx"))
    assert len(order.texts("tbody .title")) == demo.selection.summary().totals.titles


def test_saving_a_profile_untouched_changes_nothing(client, demo):
    before = demo.selection.profiles.get("default")
    client.page("/profiles/default").press("Save")
    assert demo.selection.profiles.get("default") == before


def test_a_new_profile_is_made_and_followed(client, demo):
    form = client.page("/selection").follow("New profile")
    typed = {"budget": "200", "classes": "TK；TM9、X17", "subject": "文物", "min_pages": ""}
    page = form.press("Save", new_name="能源学院", **typed)
    profile = demo.selection.profiles.get("能源学院")
    assert (len(profile.classes), profile.exclude.min_pages) == (3, 0)
    page.press("Draft again", budget="5000")
    assert any("wanted class" in row.reason for row in demo.selection.latest().selected)
    assert "exists already" in form.press("Save", new_name="能源学院").text("#problem")
    assert form.press("Save", new_name="../x").status == 400


def test_a_line_without_an_isbn_is_cancelled_alone(empty, workspace, tmp_path):
    (tmp_path / "a.csv").write_text("书名,定价,订数\n甲书,10,1\n乙书,10,1\n", "utf-8")
    workspace.catalog.import_file("orders", tmp_path / "a.csv")
    assert empty.page("/orders").follow("a.csv").press("Cancel").texts("tbody .title") == ["乙书"]


def test_a_book_is_found_whatever_its_verdict(client):
    found = client.page("/selection").press("Find", text="储能技术及应用")
    assert found.texts("tbody .badge") == ["Duplicate"]


def test_a_dear_book_selected_by_hand_comes_in_one_copy(client, demo):
    demo.selection.profiles.save("default", {"copies": 3, "single_copy_above": "1"})
    demo.selection.draft(["湿地"], "1")
    client.page("/selection", verdict="passed").press("Select")
    client.page("/search", q="储能技术").press("Add to draft")
    assert [row.copies for row in demo.selection.latest().selected] == [1, 1]
