import gzip
import io
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

from pyported import load
from pyported.errors import InputError, InputWarning
from pyported.loading import blocks, files, read_file
from pyported.loading import table as tables

EXPECTED = [[0.5, -2, 1], [1200.25, 0.03, 0]]
PLAIN = "0.5,-2,1\n1200.25,0.03,0\n"


pytestmark = pytest.mark.filterwarnings("ignore::pyported.errors.InputWarning")


def parse_table(text, decimal):
    return tables.parse_table(io.StringIO(text, newline=None), decimal)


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
        ("1.234.567\t2", [[1234567, 2]]),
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
        (b"PK\x03\x04...", "cannot be read as a workbook"),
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


@pytest.mark.parametrize(
    "error",
    "#¡DIV/0! #N/D #Н/Д #DEEL/0! #¿NOMBRE? #NV #I/T #YOK #Δ/Υ #ДЕЛ/0! ### Err:502".split(),
)
@pytest.mark.parametrize(
    "text", ["1;2\n{};3\n4;5", "a,b\n{0},{0}\n4,5", "1\n{}\n2", "1 2 {0}\n3 4 {0}", "{}|1\n2|3"]
)
def test_a_spreadsheets_error_in_any_language_is_no_comment(text, error):
    with pytest.raises(InputError, match=r"line \d.* is not a number"):
        parse_table(text.format(error), None)


def test_an_unknown_word_in_the_place_of_a_number_is_no_comment():
    with pytest.raises(InputError, match="line 2, column 1: '#MANGLER'"):
        parse_table("1;2\n#MANGLER;3,5\n4;5", None)


@pytest.mark.parametrize(
    "comment", ["#DATA", "#X Y", "#TODO check 2", "# 9 9", "#note 1", "#km/h", "## a"]
)
def test_a_comment_needs_no_space(comment):
    assert parse_table(f"{comment}\n1 2\n3 4", None).values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        (",a\n2001,5\n2002,6\n2003,7", [[2001, 5], [2002, 6], [2003, 7]], "was kept"),
        (",a\n0,5\n7,6", [[0, 5], [7, 6]], "was kept"),
        (",a\n1,5\n2,6", [[5], [6]], "numbers the rows, so it was left out"),
        ("Prices\na,b\n1,2", [[1, 2]], "line 1 was skipped"),
        ("a,b\nlost,lost\n1,2", [[1, 2]], "line 1 was skipped"),
        ("Run,7\nSpring\n1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]], "2 lines from line 1 to 2"),
    ],
)
def test_no_row_or_column_goes_without_a_word(saved, text, expected, note):
    with pytest.warns(InputWarning, match=rf"data\.txt: .*{note}"):
        assert load(saved(text)).tolist() == expected


def test_a_header_comments_and_empty_rows_need_no_note():
    assert parse_table("% made today\na,b\n\n1,2\n", None).notes == ()


@pytest.mark.parametrize(
    ("last", "outcome"), [("1.5;2", 1.234), ("1,5;2", 1234), ("1;2", "line 1: '1.234' may be")]
)
def test_the_last_row_of_a_long_table_may_settle_the_decimal_mark(last, outcome):
    text = "1.234;5\n" * 10_000 + last
    if isinstance(outcome, str):
        with pytest.raises(InputError, match=outcome):
            parse_table(text, None)
    else:
        assert parse_table(text, None).values[0, 0] == outcome


def test_a_value_in_the_margin_far_down_is_not_dropped():
    with pytest.raises(InputError, match="line 101, column 1"):
        parse_table(",1,2\n" * 100 + "9,1,2\n", None)


@given(
    st.lists(st.sampled_from(["1;2", "3,5;4", "", "% note", '"5\n";6', ";;"]), max_size=20),
    st.integers(1, 30),
)
def test_the_size_of_a_block_changes_nothing(lines, size):
    text = "\n".join(["a;b", *lines, "7;8"])
    whole = parse_table(text, None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_CHARACTERS", size)
        pieces = parse_table(text, None)
    assert_array_equal(pieces.values, whole.values)
    starts = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip('"')[:1].isdigit()]
    assert list(pieces.lines) == list(whole.lines) == starts


def test_a_table_of_single_digits_takes_under_five_times_its_files_size(saved, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 1000)
    path = saved("é,b,c,d\n" + "1,2,3,4\n" * 40_000)
    load(saved(PLAIN, "warm.txt"))
    tracemalloc.start()
    load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * path.stat().st_size


@pytest.mark.parametrize("blank", ["\f", "\v", "\u2003"])
def test_a_line_of_any_kind_of_space_is_empty(saved, blank):
    assert_array_equal(load(saved(f"{PLAIN}{blank}\n".replace(",", " "))), EXPECTED)


def test_commas_or_spaces_as_the_separator_are_in_doubt():
    text = "1,5 120,3\n2,5 130,7\n"
    with pytest.raises(InputError, match="line 1: commas or spaces may separate"):
        parse_table(text, None)
    assert parse_table(text, ",").values.tolist() == [[1.5, 120.3], [2.5, 130.7]]
    assert parse_table(text, ".").values.tolist() == [[1, 5120, 3], [2, 5130, 7]]
    for settled in '1,"5 120",3\n', "1, 5 120, 3\n":
        assert parse_table(settled, None).values.tolist() == [[1, 5120, 3]]
