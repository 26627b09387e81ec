"""The workbench is written in English, and locale/zh.toml gives each text its Chinese."""

import functools
import tomllib
from importlib import resources
from typing import Literal

from flask import request

COOKIE = "ontoshelf_language"


def current() -> Literal["zh", "en"]:
    """The one chosen, or else the browser's, or else Chinese."""
    wishes = (request.cookies.get(COOKIE, ""), *request.accept_languages.values())
    codes = (wish.lower().partition("-")[0] for wish in wishes)
    return "en" if next((code for code in codes if code in ("zh", "en")), "") == "en" else "zh"


def _(text: str, /, **values: object) -> str:
    """Plain text, which a template escapes like any other."""
    if current() == "zh":
        text = catalogue("zh").get(text, text)
    return text.format(**values)


@functools.cache
def catalogue(name: str) -> dict[str, str]:
    file = resources.files("ontoshelf.service") / "locale" / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8"))
