import ast
import re
from pathlib import Path

import pytest

import ontoshelf
from ontoshelf.service.pages.language import catalogue
from ontoshelf.service.pages.messages import PLACEHOLDER, reworded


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
        .strip(" .")
        .removeprefix("is ")
        .removeprefix("has ")
    )
