import re
from dataclasses import dataclass

import pytest

from ontoshelf.errors import InputError
from ontoshelf.settings import Section, Settings, setting, template
from ontoshelf.workspace import SECTIONS


@dataclass(frozen=True)
class Kettle(Section):
    TABLE = "kettle"

    litres: float = setting(1.5, "How much it holds.")
    teas: tuple[str, ...] = setting((), "What it is for.")


def read(tmp_path, data):
    (tmp_path / "s.toml").write_bytes(data)
    return Settings(tmp_path / "s.toml", [Kettle])[Kettle]


def test_a_file_saved_by_notepad_is_read(tmp_path):
    text = '[kettle]\r\nlitres = 2\r\nteas = ["龙井"]\r\n'
    assert read(tmp_path, text.encode("utf-8-sig")) == Kettle(2.0, ("龙井",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[kettle]\nliters = 2", "has no liters. It takes litres, teas"),
        ("[ketle]", "ketle is unknown"),
        ("kettle = 1", r"Write it as \[kettle\]"),
        ('[kettle]\nlitres = "2"', "litres must be a number"),
        ("[kettle]\nlitres = true", "litres must be a number"),
        ("[kettle]\nteas = [1]", "each of teas must be quoted text"),
        ("[kettle]\nlitres =", "line 2|end of document"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text.encode())


def test_the_template_states_the_real_defaults(tmp_path):
    (tmp_path / "s.toml").write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", template(SECTIONS)), "utf-8")
    settings = Settings(tmp_path / "s.toml", SECTIONS)
    assert [settings[kind] for kind in SECTIONS] == [kind() for kind in SECTIONS]
