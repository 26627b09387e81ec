"""A command's answer, for programs and for people."""

import dataclasses
import re
from collections.abc import Iterable, Sequence

import click

# Titles and crawled text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclasses.dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Iterable[Sequence[object]]

    def show(self) -> None:
        import rich.box
        import rich.console
        import rich.table
        import rich.text

        table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in self.headings:
            table.add_column(rich.text.Text(plain(heading)), overflow="fold")
        for row in self.rows:
            table.add_row(*(rich.text.Text(plain(cell)) for cell in row))
        console = rich.console.Console()
        if not console.is_terminal:
            console.width = 10_000  # one row a line, for grep
        console.print(table)


class Reply:
    """`data` is printed under --json; otherwise each of `parts` is, in turn."""

    def __init__(self, data: object, *parts: str | Table, failed: bool = False) -> None:
        self.data = data
        self.parts = parts
        self.failed = failed

    def show(self) -> None:
        for part in self.parts:
            if isinstance(part, Table):
                part.show()
            else:
                click.echo(plain(part))


def plain(value: object) -> str:
    return "" if value is None else _CONTROL.sub("", str(value))
