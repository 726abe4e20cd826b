import datetime

import pytest
from openpyxl import Workbook

from pyported import load
from pyported.errors import InputError
from pyported.loading import read_file


@pytest.fixture
def saved(tmp_path):
    def save(**sheets):
        workbook = Workbook()
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_a_table_under_a_title_and_beside_a_margin(saved):
    rows = [
        ["Prices; 2024"],
        [],
        [None, "size\nm²", "# sold"],
        [None, 1.234, True],
        [None, "7", 1e-9],
    ]
    table = read_file(saved(About=[["Made in spring"]], Data=rows))
    assert table.values.tolist() == [[1.234, 1], [7, 1e-9]]
    assert (table.names, list(table.lines)) == (("size m²", "# sold"), [4, 5])
    assert table.notes == ("line 1 was skipped as a title",)


def test_one_of_several_sheets_is_never_guessed(saved):
    path = saved(Train=[[1, 2]], Test=[[3, 4]])
    with pytest.raises(InputError, match=r"'Train', 'Test' all hold numbers.*--sheet"):
        load(path)
    assert load(path, sheet="Test").tolist() == [[3, 4]]
    with pytest.raises(InputError, match=r"no sheet 'test', only .*'Test'"):
        load(path, sheet="test")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["#DIV/0!", "#DIV/0!"], "line 2, column 1: '#DIV/0!' is not a number"),
        (["# 3", 4], "line 2, column 1: '# 3' is not a number"),
        (["3 % of it", 4], "line 2, column 1: '3 % of it' is not a number"),
        ([None, 4], "line 2, column 1: the cell is empty"),
        ([3, datetime.date(2024, 1, 2)], "line 2, column 2: '2024-01-02' is not a number"),
        (["1,234", 4], "line 2: '1,234' is stored as text"),
    ],
)
def test_a_fault_names_the_sheet_and_the_row(saved, row, message):
    with pytest.raises(InputError, match=rf"book\.xlsx: sheet 'Data': {message}"):
        load(saved(Data=[[1.5, 2], row, [5, 6]]))


def test_the_decimal_mark_is_for_numbers_stored_as_text(saved):
    assert load(saved(Data=[[1.234, "1,5"]]), decimal=",").tolist() == [[1.234, 1.5]]


@pytest.mark.parametrize("place", ["ZZ39999", "XFD1048576"])
def test_a_stray_cell_far_away_is_a_clear_error(tmp_path, place):
    workbook = Workbook()
    workbook.active["A1"] = workbook.active[place] = 1
    workbook.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=r"book\.xlsx: .*(stray cell|Cell limit)"):
        load(tmp_path / "book.xlsx")
