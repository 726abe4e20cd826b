import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

from pyported import load
from pyported.errors import InputError
from pyported.loading import files, read_file
from pyported.loading.table import parse_table

EXPECTED = [[0.5, -2, 1], [1200.25, 0.03, 0]]
PLAIN = "0.5,-2,1\n1200.25,0.03,0\n"


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return save


@pytest.mark.parametrize(
    "contents",
    [
        PLAIN,
        PLAIN.strip(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace(",", ", "),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "\t\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t").replace(".", ","),
        PLAIN.replace(",", " ").replace("\n", ";\n"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        PLAIN.encode("utf-16-be"),
        PLAIN.encode("utf-32"),
        PLAIN.encode("utf-32-le"),
        PLAIN.encode("utf-32-be"),
        ("größe,b,c\n" + PLAIN).encode("cp1252"),
        gzip.compress(PLAIN.encode(), mtime=0),
        "   5.0e-01  -2.0e+00 1\n 1.20025e+03\t3e-2   0\n",
        "% made today\n0.5 -2 1 % first\n# 9 9 9\n1200.25 0.03 0\n",
        "\n\n0.5,-2,1\n,,\n\n1200.25,0.03,0\n,,\n",
        "a,b,c\n" + PLAIN,
        "Results; spring 2024\n\nExported,2024\nx1,# of rooms,2nd try\n" + PLAIN,
        '"a, in\nmetres",b,c\n' + PLAIN,
        "a,b,c\nm,-,kg\n" + PLAIN,
        "sep=;\na;b;c\n0,5;-2;1\n1.200,25;0,03;0\n",
        '"0.5","−2",TRUE\n"1,200.25",".03",FALSE\n',
        ",a,b,c\n0,0.5,-2,1\n1,1200.25,0.03,0\n",
        ",,,\n,a,b,c\n,0.5,-2,1\n,1200.25,0.03,0\n",
    ],
)
def test_the_forms_in_which_people_save_a_table(saved, contents):
    table = load(saved(contents))
    assert table.dtype == np.float64
    assert table.tolist() == EXPECTED


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ("7", [[7]]),
        ("1 2 3", [[1, 2, 3]]),
        ("y\n1\n2", [[1], [2]]),
        ("House prices\n1,2\n3,4", [[1, 2], [3, 4]]),
        ("0,1,2\n3,4,5", [[0, 1, 2], [3, 4, 5]]),
        ("NaN NA\n-Inf 1D2", [[np.nan, np.nan], [-np.inf, 100]]),
        ("1,234;2\n3;4", [[1.234, 2], [3, 4]]),
    ],
)
def test_small_tables_stay_two_dimensional(saved, contents, expected):
    assert_array_equal(load(saved(contents)), np.array(expected, float), strict=True)


def test_names_and_line_numbers(saved):
    table = read_file(saved("Title\n\na;b\n1;2\n\n3;4\n"))
    assert (table.names, list(table.lines)) == (("a", "b"), [4, 6])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8", "line 4: expected 3 values, but found 2"),
        ("1 2\n3 4 5\n6 7 8", "line 1: expected 3 values, but found 2"),
        ("1,2,3\n4,5,\n6,7,8", "line 2: expected 3 values, but found 2"),
        ("1,2,3\n4,,6", "line 2, column 2: the cell is empty"),
        ("1,,3", "line 1, column 2: the cell is empty"),
        ("1\t2\t3\n\t5\t6", "line 2, column 1: the cell is empty"),
        ("a,b,c\n1,2\n3,4", "line 1 names 3 columns"),
        ("l,2,3\n4,5,6", "line 1, column 1: 'l' is not a number"),
        ("12kg\n4\n5", "line 1, column 1: '12kg'"),
        ("1.2.3\n4\n5", "line 1, column 1"),
        ("n/a,n/a\n4,5", "line 1, column 1: 'n/a'"),
        ("1,2\n#N/A,3\n4,5", "line 2, column 1: '#N/A'"),
        ("1,2\n3,40%", "line 2, column 2: '40%'"),
        ("1;2\n3;40 %", "line 2, column 2: '40 %'"),
        ("1,2\n3,4\nTotal,6", "line 3, column 1: 'Total'"),
        ("1,5;2\n3.25;4", "line 2, column 1: '3.25' does not have the table's decimal mark"),
        ("x,y,z\n1,2,3\nx,y,z\n4,5,6", "line 3, column 1"),
        ("0,1,2\n0.5,0.2,1", "line 1 may be data or the header"),
        ("", "no rows of numbers"),
        ("a,b\n", "no rows of numbers"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "neither text nor"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], "compressed data is damaged"),
    ],
)
def test_a_fault_names_the_file_and_the_place(saved, contents, message):
    with pytest.raises(InputError, match=rf"data\.txt: .*{message}"):
        load(saved(contents))


@pytest.mark.parametrize(
    ("contents", "with_point", "with_comma"),
    [
        ("1,234\t5", [[1234, 5]], [[1.234, 5]]),
        ("1.234;5", [[1.234, 5]], [[1234, 5]]),
        ("price\n1,5", [[1, 5]], [[1.5]]),
    ],
)
def test_numbers_that_read_both_ways_need_the_decimal_mark(saved, contents, with_point, with_comma):
    path = saved(contents)
    with pytest.raises(InputError, match=r"may be .* decimal="):
        load(path)
    assert load(path, decimal=".").tolist() == with_point
    assert load(path, decimal=",").tolist() == with_comma


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused(saved, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="limit of 1 MB"):
        load(saved(pack(b"1\n" * 600_000)))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        load(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="directory"):
        load(tmp_path)


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2)),
    st.sampled_from([(",", "."), (" ", "."), ("\t", "."), (";", "."), (";", ",")]),
    st.sampled_from(["", "Notes\n", "% 1,2;3\n"]),
)
def test_every_double_comes_back_exactly(values, marks, title):
    separator, decimal = marks
    rows = (separator.join(f"{v:.16e}".replace(".", decimal) for v in row) for row in values)
    assert_array_equal(parse_table(title + "\n".join(rows), decimal).values, values, strict=True)


@settings(max_examples=500)
@given(st.text('01.,;|-e "\t\n\r#%a\xa0', max_size=30), st.sampled_from([None, ".", ","]))
@pytest.mark.filterwarnings("error")
def test_any_text_is_a_table_or_a_clear_error(text, decimal):
    try:
        table = parse_table(text, decimal)
    except InputError:
        return
    assert table.values.size
    assert len(table.values) == len(table.lines)


def test_a_tilde_is_the_home_folder_as_in_octave(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "table.csv").write_text(PLAIN)
    assert_array_equal(load("~/table.csv"), EXPECTED)


@pytest.mark.parametrize(
    ("header", "encoding"), [("面积,房间,价格", "gbk"), ("икс,игрек,зет", "cp1251")]
)
def test_a_header_without_latin_letters_may_be_in_a_legacy_encoding(tmp_path, header, encoding):
    (tmp_path / "table.csv").write_text(f"{header}\n{PLAIN}", encoding=encoding)
    assert_array_equal(load(tmp_path / "table.csv"), EXPECTED)


def test_a_faulty_first_row_under_a_header_is_not_taken_for_a_title():
    with pytest.raises(InputError, match="line 2"):
        parse_table(f"a,b,c\nlost,1,\n{PLAIN}", None)


def test_the_row_numbers_of_rs_write_table_are_dropped():
    table = parse_table('"x" "y"\n"1" 5 6\n"2" 7 8\n', None)
    assert (table.names, table.values.tolist()) == (("x", "y"), [[5, 6], [7, 8]])


def test_a_space_between_tabs_on_every_line_is_in_doubt():
    text = "1\t100 200\n3\t300 400\n"
    with pytest.raises(InputError, match="line 1: '100 200' may be one number or two"):
        parse_table(text, None)
    assert parse_table(text, ".").values.tolist() == [[1, 100200], [3, 300400]]
