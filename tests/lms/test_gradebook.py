import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pyported.errors import InputError
from pyported.lms import blackboard, brightspace, canvas, folders, moodle
from pyported.lms.gradebook import read_gradebook
from pyported.lms.model import HandIn
from pyported.lms.table import read_table

# Each {} is a cell that may be filled.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,ex1 (11),Homework ex2 (12),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,100.00,10.00,(read only)\r\n"
    '"Doe, Jane",4821,00123,jdoe,A,90.00,{},90.00\r\n'
    '"李, 四",4822,00124,lsi,A,EX,{},\r\n'
    '"Doe, Jane",4823,00125,jdoe2,B,,{},\r\n'
)
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Group,Grade,"Maximum grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)"\n'
    '"Participant 1","Jane Doe",a@example.org,Submitted,"Team A",{},100.00,Yes,"1 May, 9:00",-\n'
    '"Participant 2","Al Roe",b@example.org,Submitted,"Team B",{},100.00,Yes,"1 May, 9:00",-\n'
    '"Participant 3","Jane Doe",c@example.org,Submitted,"Team B",{},100.00,Yes,-,-\n'
)
GERMAN_MOODLE = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert,Bewertet\n"
    'Teilnehmer/in1,Jo Roe,Abgegeben,{},"10,00",Ja,-,-\n'
    'Teilnehmer/in2,Jo Roe,Abgegeben,{},"10,00",Ja,-,-\n'
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"HW [Total Pts: 50 Score] |77"\n'
    '"Doe"\t"Jane"\t"jdoe"\t"00123"\t"{}"\n'
    '"Roe"\t"Al"\t"aroe"\t"00124"\t"{}"\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:20 Weight:5>,"
    "End-of-Line Indicator\n#001,Doe,Jane,{},#\n#002,Roe,Al,{},#\n#003,Doe,Jane,{},#\n"
)


def student(number, name, *keys):
    return HandIn(number, name, [], keys=keys)


@pytest.fixture
def fill(tmp_path):
    def fill(template, source, scores, old=("", "", ""), encoding="utf-8", column=None, **options):
        out_of = options.pop("out_of", None)
        path = tmp_path / "export.csv"
        path.write_bytes(template.format(*old).encode(encoding))
        book = read_gradebook(path, "ex2", column, out_of)
        hand_ins, points = zip(*scores, strict=True)
        filled = book.fill(source, hand_ins, points, 100, **options)
        return filled.contents.decode(encoding), filled

    return fill


def test_canvas_matches_by_id_and_scales(fill):
    scores = [(student("4823", "doejane"), 85), (student("4822", "李四"), 0)]
    text, filled = fill(CANVAS, canvas, scores)
    assert text == CANVAS.format("", "0", "8.5")
    assert (filled.problems, [member.id for member in filled.absent]) == ([], ["4821"])


def test_a_canvas_group_is_pointed_out(fill):
    text, filled = fill(CANVAS, canvas, [(student("4821", "team3"), 50)])
    assert text == CANVAS.format("5", "", "")
    assert "group" in filled.problems[0][1]


def test_held_scores_and_existing_grades_are_left_alone(fill):
    scores = [(student("4821", "doejane"), 50), (student("4822", "李四"), None)]
    scores.append((student("4823", "doejane"), 70))
    old = "EX", "", "7.00"
    text, filled = fill(CANVAS, canvas, scores, old)
    assert text == CANVAS.format(*old)
    assert ([place for place, _ in filled.problems], filled.absent) == ([0], [])
    assert fill(CANVAS, canvas, scores, old, replace=True)[0] == CANVAS.format("5", "", "7.00")


def test_moodle_by_participant_by_group_and_blind(fill):
    assert fill(MOODLE, moodle, [(student("3", "Jane Doe"), 70)])[0] == MOODLE.format("", "", "70")
    assert fill(MOODLE, moodle, [(student("2", "Participant"), 5)])[0] == MOODLE.format("", "5", "")
    assert fill(MOODLE, moodle, [(student("1", "Team B"), 70)])[0] == MOODLE.format("", "70", "70")


def test_a_moodle_group_never_takes_the_row_of_a_student_with_its_number(fill):
    text, filled = fill(MOODLE, moodle, [(student("1", "Team C"), 70)])
    assert text == MOODLE.format("", "", "")
    assert filled.problems


def test_a_translated_worksheet_with_decimal_commas(fill):
    text, _ = fill(GERMAN_MOODLE, moodle, [(student("2", "Jo Roe"), 75)])
    assert text == GERMAN_MOODLE.format("", '"7,5"')


def test_blackboards_utf16(fill):
    scores = [(student("aroe", "Al Roe", "aroe"), 85)]
    text, _ = fill(BLACKBOARD, blackboard, scores, ("", "Needs Grading"), "utf-16-le")
    assert text == BLACKBOARD.format("", "42.5")


def test_a_namesake_with_another_id_gets_nothing(fill):
    text, filled = fill(BLACKBOARD, blackboard, [(student("aroe2", "Al Roe", "aroe2"), 85)])
    assert text == BLACKBOARD.format("", "")
    assert "another id" in filled.problems[0][1]


def test_brightspace_matches_only_names_that_are_unique(fill):
    scores = [(student("1-9", "Jane Doe"), 50), (student("2-9", "Al Roe"), 100)]
    text, filled = fill(BRIGHTSPACE, brightspace, scores)
    assert text == BRIGHTSPACE.format("", "20", "")
    assert "2 rows" in filled.problems[0][1]
    twins = [(student("2-9", "Al Roe"), 50), (student("4-9", "Al Roe"), 100)]
    assert fill(BRIGHTSPACE, brightspace, twins)[0] == BRIGHTSPACE.format("", "", "")


def test_one_systems_own_ids_mean_nothing_in_another(fill):
    scores = [(student("4821", "Al Roe"), 50), (student("00124", "00124", "00124"), 100)]
    assert fill(CANVAS, moodle, scores)[0] == CANVAS.format("", "10", "")


def test_a_plain_table_with_a_title_short_rows_and_another_encoding(fill):
    table = "Class list\n\nUsername;Name;ex1;ex2\njdoe;Zoë{}\naroe;Al;3,5;{}"
    scores = [(student(name, name, name), 72.5) for name in ("JDoe", "aroe")]
    text, _ = fill(table, folders, scores, encoding="cp1252")
    assert text == table.format(";;72,5", "72,5")


def test_the_column_can_be_named_and_is_never_guessed(fill):
    scores = [(student("4823", "doejane"), 85)]
    assert "B,85,," in fill(CANVAS, canvas, scores, column="EX1")[0]
    with pytest.raises(InputError, match=r"--column.*ex1 \(11\)"):
        fill(CANVAS.replace("ex2", "2"), canvas, scores)


def test_an_lms_column_with_no_maximum_is_never_filled_unscaled(fill):
    scores = [(student("4823", "doejane"), 85)]
    translated = CANVAS.replace("Points Possible", "Mögliche Punkte")
    assert fill(translated, canvas, scores)[0] == translated.format("", "", "8.5")
    bare = CANVAS.replace("10.00", "")
    with pytest.raises(InputError, match="--out-of"):
        fill(bare, canvas, scores)
    assert fill(bare, canvas, scores, out_of=20)[0] == bare.format("", "", "17")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a gradebook"),
        ("a,b\n1,2", "not a gradebook"),
        ("PK\0\0", "export the gradebook as CSV"),
        ('ID,ex2\n"1,', "line 2"),
        ("Name,ID,ex2\nDoe, Jane,1,5", "row 2"),
        ("Name,ID\nJane,1", "no column"),
    ],
)
def test_clear_refusals(fill, text, cause):
    with pytest.raises(InputError, match=cause):
        fill(text, folders, [])


@given(
    st.lists(st.lists(st.text('a1,;"\n é', max_size=4), min_size=3, max_size=3), max_size=4),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 2),
)
@example(rows=[[" ", "", ""]], quoting=csv.QUOTE_MINIMAL, column=0)
def test_only_the_chosen_cells_change(tmp_path_factory, rows, quoting, column):
    rows = [list("abcdefghijklmnopqrstuvwxyz" * 2), *rows]
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path)
    assert table.with_cells(column, {}) == path.read_bytes()
    changed = table.with_cells(column, {len(rows) - 1: "8,5"}).decode()
    rows[-1][column] = "8,5"
    read_back = list(csv.reader(io.StringIO(changed, newline=""), skipinitialspace=False))
    assert read_back == rows


def test_a_group_named_after_a_student_does_not_get_that_students_grade(fill):
    worksheet = MOODLE.replace("Team B", "Jane Doe")
    text, _ = fill(worksheet, moodle, [(student("1", "Jane Doe"), 70)])
    assert text == worksheet.format("70", "", "")
