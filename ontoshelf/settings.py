"""ontoshelf.toml. Each package declares its own table, as a `Section`."""

import dataclasses
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from ontoshelf import limits
from ontoshelf.errors import InputError

T = TypeVar("T")
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "quoted text"}


def setting(default: T, meaning: str) -> T:
    """Declares a field of a `Section`: a bool, int, float, str or tuple of str."""
    return dataclasses.field(default=default, metadata={"meaning": meaning})


@dataclasses.dataclass(frozen=True)
class Section:
    """One table. A subclass checks its ranges in `__post_init__`, raising `InputError`."""

    TABLE: ClassVar[str]


S = TypeVar("S", bound=Section)


class Settings:
    """A settings file, checked whole so that a misspelt name never passes for a default."""

    def __init__(self, path: Path, sections: Iterable[type[Section]]) -> None:
        try:
            tables = parse_toml(path.read_text("utf-8-sig")) if path.exists() else {}
            self._sections = {kind: _read(kind, tables.pop(kind.TABLE, {})) for kind in sections}
            if tables:
                known = ", ".join(f"[{kind.TABLE}]" for kind in self._sections)
                raise InputError(f"{next(iter(tables))} is unknown. The tables are {known}.")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def __getitem__(self, kind: type[S]) -> S:
        section = self._sections[kind]
        assert isinstance(section, kind)
        return section


def parse_toml(text: str) -> dict[str, Any]:
    """For a caller that puts the file's name before the message."""
    if len(text.encode()) > limits.TOML_FILE:
        raise InputError(f"it is over the limit of {limits.spelt(limits.TOML_FILE)}. Shorten it.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply. Correct it.") from None


def template(sections: Iterable[type[Section]]) -> str:
    """A settings file with every default written out as a comment."""
    lines = ["# Settings of this ontoshelf workspace. To change one, remove the # before it."]
    for kind in sections:
        lines += ["", f"[{kind.TABLE}]"]
        for field in dataclasses.fields(kind):
            default = json.dumps(field.default, ensure_ascii=False)
            lines += [f"## {field.metadata['meaning']}", f"# {field.name} = {default}"]
    return "\n".join(lines) + "\n"


def _read(kind: type[S], table: Any) -> S:
    if not isinstance(table, dict):
        raise InputError(f"{kind.TABLE} is a table. Write it as [{kind.TABLE}].")
    defaults = {field.name: field.default for field in dataclasses.fields(kind)}
    if unknown := sorted(table.keys() - defaults.keys()):
        raise InputError(f"[{kind.TABLE}] has no {unknown[0]}. It takes {', '.join(defaults)}.")
    return kind(**{name: _like(defaults[name], value, name) for name, value in table.items()})


def _like(default: object, value: Any, name: str) -> Any:
    """`value` in the type of `default`."""
    if isinstance(default, tuple) and isinstance(value, list):
        return tuple(_like("", item, f"each of {name}") for item in value)
    if type(default) is float and type(value) is int:
        return float(value)
    if type(value) is not type(default):
        raise InputError(f"{name} must be {KINDS.get(type(default), 'a list')}, not {value!r}.")
    return value
