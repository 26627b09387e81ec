import openpyxl
import pytest

from ontoshelf import Workspace
from ontoshelf.catalog import parcels

ROWS = [
    ["书名", "作者", "ISBN", "定价", "库位"],
    ["围城", "钱锺书", "9787020024759", "39", "3-12"],
    ["边城", "沈从文", "9787020024750", "1.234"],
    ["", "无名氏", "", "10"],
    *[["活着", "余华", "", "20"]] * 3,
    ["", "无名氏", "", "10"],
]


@pytest.fixture
def listed(tmp_path):
    book = openpyxl.Workbook()
    for name, width in (("乙", 5), ("甲", 4)):
        sheet = book.create_sheet(name)
        for row in ROWS:
            sheet.append(row[:width])
    book.save(tmp_path / "list.xlsx")
    return tmp_path / "list.xlsx"


def imported(folder, path):
    folder.mkdir()
    (folder / "ontoshelf.toml").write_text("[workers]\nprocesses = 2", "utf-8")
    with Workspace.create(folder) as workspace:
        report = workspace.catalog.import_file("offers", path, discount="75折")
        return report, workspace.catalog.entries(workspace.catalog.ids("offers"))


def test_worker_processes_read_a_file_as_this_one_does(tmp_path, listed, monkeypatch):
    report, entries = here = imported(tmp_path / "here", listed)
    assert len(entries) == report.added == 10
    places = [(problem.sheet, problem.row) for problem in report.problems]
    assert places == [(sheet, row) for sheet in "乙甲" for row in (3, 3, 4, 8)]
    monkeypatch.setattr(parcels, "LINES", 2)
    monkeypatch.setattr(parcels, "FEW", 1)
    monkeypatch.setattr(parcels.Parcel, "of", None)  # so that only another process can make one
    assert imported(tmp_path / "there", listed) == here
