import ast
import string
from pathlib import Path

import jinja2
import pytest

from ontoshelf import service
from ontoshelf.service.pages.labels import LABELS
from ontoshelf.service.pages.language import catalogue

FOLDER = Path(service.__file__).parent


def template_texts():
    for path in FOLDER.glob("templates/**/*.html"):
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "_":
                yield call.args[0].value


def python_texts():
    for path in FOLDER.glob("**/*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_text = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "_"
            if is_text and isinstance(call.args[0], ast.Constant):
                yield call.args[0].value


def texts():
    labels = (text for kind in LABELS.values() for text in kind.values())
    return {*template_texts(), *python_texts(), *labels}


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def test_every_text_has_its_chinese_and_none_is_left_over():
    assert texts() == catalogue("zh").keys()


def test_a_translation_keeps_the_placeholders():
    for english, chinese in catalogue("zh").items():
        assert placeholders(chinese) == placeholders(english), english


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "zh-Hans"),
        ("en-GB,en;q=0.9", "en"),
        ("zh-TW,en;q=0.5", "zh-Hans"),
        ("fr,en;q=0.8,zh;q=0.5", "en"),
        ("fr", "zh-Hans"),
    ],
)
def test_the_browser_picks_the_language(empty, header, language):
    assert f'<html lang="{language}">' in empty.get("/", headers={"Accept-Language": header}).text


def test_a_choice_outranks_the_browser(empty):
    chosen = empty.get("/language/zh?next=/imports")
    assert chosen.location == "/imports"
    assert "上传" in empty.get("/imports", headers={"Accept-Language": "en"}).text
