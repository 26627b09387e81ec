import ast
import re
from pathlib import Path

import pytest

import ontoshelf
from ontoshelf.errors import InputError
from ontoshelf.service.pages.language import catalogue
from ontoshelf.service.pages.messages import PLACEHOLDER, reworded
from tests.service.visitor import Page


@pytest.fixture
def say(empty):
    def said(message, language):
        with empty.application.test_request_context(headers={"Accept-Language": language}):
            return reworded(message)

    return said


def test_advice_for_the_terminal_is_replaced_or_left_out(say):
    unbuilt = "Nothing has been built yet. Run `ontoshelf build`."
    assert say(unbuilt, "en") == "Nothing has been built yet. Build first."
    assert say(unbuilt, "zh") == "还没有构建过。请先构建。"
    assert say("There is no batch 3. See `ontoshelf batches list`.", "en") == "There is no batch 3."


def test_a_field_and_a_cause_are_translated_and_users_text_is_not(say):
    assert say("price: {x} is not one sum of money.", "zh") == "定价：“{x}”不是一个金额。"
    assert say("Skipped row 3, 9: no copies ordered.", "zh") == "已跳过第 3, 9 行：未填订数。"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("cut.ttl", "<a> <b>", "不是有效的"),
        ("codes.csv", "notation,label\n80101,甲\n80102,乙\n", "代码开头的 0 已丢失。请把该列"),
    ],
)
def test_what_is_wrong_with_a_scheme_is_said_in_chinese(
    say, workspace, tmp_path, name, content, said
):
    (tmp_path / name).write_text(content, "utf-8")
    try:
        [message] = workspace.ontology.import_scheme(tmp_path / name).problems
    except InputError as error:
        message = str(error)
    assert said in say(message, "zh")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (",30,1", "order.csv 第 2 行：缺少题名。未产生订单。"),
        ("围城,-5,1", "order.csv 第 2 行：定价：“-5”不是一个金额。请写成 58.00。未产生订单。"),
    ],
)
def test_a_faulty_row_of_an_edited_order_is_named_in_chinese(say, workspace, tmp_path, row, said):
    (tmp_path / "order.csv").write_text(f"书名,定价,订数\n{row}\n", "utf-8")
    with pytest.raises(InputError) as caught:
        workspace.selection.orders.commit(tmp_path / "order.csv")
    assert say(str(caught.value), "zh") == said


def test_full_width_punctuation_in_a_query_is_explained_in_chinese(say, demo):
    with pytest.raises(InputError) as caught:
        demo.graph.query("SELECT * { ?s ?p “湿地” }")
    said = say(str(caught.value), "zh")
    assert said.startswith("查询有语法错误（第 1 行")
    assert said.endswith("'“' 不是 SPARQL 的标点。请改用半角字符。")


@pytest.mark.parametrize(
    ("path", "form", "said"),
    [
        ("/selection/rows/1", {"copies": "两本"}, "：应为整数。"),
        ("/selection/rows/1", {"copies": "1001"}, "：不能大于 1000。"),
        ("/selection/rows/1", {}, "：必须填写。"),
        ("/profiles/x", {"max_age": "-1"}, "：应在 0 至 10000 之间，不能是 -1。"),
        ("/profiles/x", {"max_price": "贵"}, "不是金额。"),
        ("/crawls", {"topic": "湿地", "threshold": "0"}, "：应大于 0。"),
        ("/orders", {"name": "长" * 101}, "：不能超过 100 个字符。"),
        ("/review/decisions/9/undo", {}, "没有编号为 9 的决定。"),
        ("/gaps", {}, "请返回上一页，使用页面上的按钮。"),
    ],
)
def test_a_mistake_in_a_form_is_told_wholly_in_chinese(empty, path, form, said):
    [told] = Page(empty, empty.post(path, data=form)).texts("#problem")
    assert told.endswith(said)
    assert not re.search("[a-z]{2}", told)


def test_a_query_past_its_limit_is_told_in_chinese(visit, demo):
    client = visit(demo, "[graph]\nquery_rows = 1")
    answer = client.post("/query", data={"query": "SELECT * { ?s ?p ?o }"})
    assert Page(client, answer).text(".problem").startswith("查询结果超过了 1 条的上限。请用")


def test_an_unknown_sentence_is_kept(say):
    assert say("The disk is full. Swap the two.", "zh") == "The disk is full. 请对调两者。"


@pytest.mark.parametrize("name", ["messages.en", "messages.zh"])
def test_no_pattern_has_outlived_its_message(name):
    """If this fails, a message was reworded: give its pattern the new words."""
    files = Path(ontoshelf.__file__).parent.glob("**/*.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    said = [node.value for node in nodes if isinstance(getattr(node, "value", None), str)]
    words = " ".join(" ".join([*said, *catalogue("messages.en").values()]).split())
    assert [key for key in catalogue(name) if _longest_piece(key) not in words] == []
    for pattern, wording in catalogue(name).items():
        assert set(PLACEHOLDER.findall(wording)) <= set(PLACEHOLDER.findall(pattern))


def _longest_piece(pattern):
    return (
        max(re.split(r"\{\w+\}", pattern), key=len)
        .strip(" .:")
        .removeprefix("is ")
        .removeprefix("has ")
    )
