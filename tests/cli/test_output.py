import sys

from ontoshelf.cli import output
from ontoshelf.cli.output import Table


def test_a_piped_table_has_one_aligned_line_for_each_row(capsys):
    Table(
        ("Title", "Year"), iter([("湿地\n生态\x1b", 2024), ("Bogs", None), ("Fens", 1999)])
    ).show()
    assert capsys.readouterr().out.splitlines() == [
        "Title       Year",
        "────────────────",
        "湿地 生态   2024",
        "Bogs",
        "Fens        1999",
    ]


def test_one_long_cell_does_not_widen_every_row(capsys):
    Table(("A", "B"), [("x" * 5000, 1), ("y", 2)]).show()
    assert capsys.readouterr().out.splitlines()[-1] == "y".ljust(output.WIDEST_COLUMN) + "   2"


def test_a_terminal_gets_long_cells_folded_to_its_width(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    Table(("A",), [("[red]" + "x" * 100,)]).show()
    shown = capsys.readouterr().out
    assert (shown.count("x"), "x" * 41 in shown, "[red]" in shown) == (100, False, True)


def test_a_table_without_columns_prints_nothing(capsys):
    Table((), [()]).show()
    assert capsys.readouterr().out == ""
