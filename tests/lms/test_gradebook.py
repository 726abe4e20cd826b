import csv
import io
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pyported.errors import InputError
from pyported.lms.gradebook import Grade, parse_gradebook, with_status
from pyported.lms.model import HandIn
from pyported.lms.table import parse_table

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
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"ex2 [Total Pts: 50 Score] |77"\n'
    '"Doe"\t"Jane"\t"jdoe"\t"00123"\t"{}"\n'
    '"Roe"\t"Al"\t"aroe"\t"00124"\t"{}"\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,ex2 Points Grade <Numeric MaxPoints:20 Weight:5>,"
    "End-of-Line Indicator\n#001,Doe,Jane,{},#\n#002,Roe,Al,{},#\n#003,Doe,Jane,{},#\n"
)


def student(number, name, *keys):
    return HandIn(number, name, [], keys=keys)


def fill(template, layout, scores, old=("", "", ""), encoding="utf-8", comment="", **options):
    """The rows of the upload, and all that is known of it."""
    export = template.format(*old).encode(encoding)
    column, out_of = options.pop("column", None), options.pop("out_of", None)
    book = parse_gradebook(export, "export.csv", ("ex2", "Logistic regression"), column, out_of)
    hand_ins = [replace(hand_in, layout=layout) for hand_in, _ in scores]
    grades = [None if score is None else Grade(score, comment) for _, score in scores]
    filled = book.fill(hand_ins, grades, 100, **options)
    return [row for row in parse_table(filled.contents, "upload").rows if any(row)], filled


def given_to(rows, key, grade):
    return {row[key]: row[grade] for row in rows[1:]}


JANE = [(student("4823", "doejane"), 85)]
AL = [(student("aroe", "Al Roe", "aroe"), 85.5)]


def test_canvas_gets_only_who_and_the_one_grade():
    rows, filled = fill(CANVAS, "canvas", [*JANE, (student("4822", "李四"), 0)])
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework ex2 (12)"],
        ["李, 四", "4822", "00124", "lsi", "A", "0"],
        ["Doe, Jane", "4823", "00125", "jdoe2", "B", "8.5"],
    ]
    assert (filled.problems, [member.id for member in filled.absent]) == ([], ["4821"])


@pytest.mark.parametrize("saved", ["4823.0", "4823.00", '"4823,0"'])
def test_an_id_that_a_spreadsheet_gave_decimals_is_matched_and_goes_back_whole(saved):
    rows, filled = fill(CANVAS.replace("4823,00125", f"{saved},125.0"), "canvas", JANE)
    assert (rows[1][1:3], rows[1][-1], filled.problems) == (["4823", "125"], "8.5", [])
    table = f"Student ID,Grade\n{saved},{{}}\n"
    for key in "4823", "4823.0":
        assert fill(table, "folders", [(student("a", "a", key), 85)])[1].written == 1


def test_a_canvas_group_is_pointed_out():
    rows, filled = fill(CANVAS, "canvas", [(student("4821", "team3"), 50)])
    assert given_to(rows, 1, -1) == {"4821": "5"}
    assert "group" in filled.problems[0][1]


def test_anonymous_canvas_is_one_message_and_nobody_is_absent():
    rows, filled = fill(CANVAS, "canvas", [(student(f"anon_aB3x{n}", "anon"), 50) for n in (1, 2)])
    assert (rows[1:], filled.problems, filled.absent, filled.written) == ([], [], [], 0)
    assert "anonymous" in filled.obstacle


def test_held_scores_and_existing_grades_have_no_row_that_could_undo_a_newer_grade():
    scores = [(student("4821", "doejane"), 50), (student("4822", "李四"), None)]
    scores.append((student("4823", "doejane"), 70))
    old = "EX", "", "7.00"
    rows, filled = fill(CANVAS, "canvas", scores, old)
    assert given_to(rows, 1, -1) == {"4823": "7"}
    assert ([place for place, _ in filled.problems], filled.absent, filled.written) == ([0], [], 0)
    rows, _ = fill(CANVAS, "canvas", scores, old, replace=True)
    assert given_to(rows, 1, -1) == {"4821": "5", "4823": "7"}


def test_a_name_goes_back_as_text_and_in_utf8():
    export = CANVAS.replace("李, 四", "=1+1").replace("Doe, Jane", "Müller, José")
    scores = [(student("4823", "müllerjosé"), 85), (student("4822", "11"), 0)]
    rows, filled = fill(export, "canvas", scores, encoding="cp1252")
    assert ([row[0] for row in rows[1:]], filled.problems) == (["'=1+1", "Müller, José"], [])
    assert "Müller".encode() in filled.contents


def moodle_grades(worksheet, number, name, score=70, **options):
    rows, filled = fill(worksheet, "moodle", [(student(number, name), score)], **options)
    assert filled.written == len(rows) - 1
    return {row[0][-1]: row[2] for row in rows[1:]}, [problem for _, problem in filled.problems]


def test_moodle_by_participant_by_group_and_blind():
    rows, _ = fill(MOODLE, "moodle", [(student("3", "Jane Doe"), 70)])
    assert rows == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 3", "Jane Doe", "70", "-"],
    ]
    assert moodle_grades(MOODLE, "2", "Participant") == ({"2": "70"}, [])
    assert moodle_grades(MOODLE, "1", "Team B") == ({"2": "70", "3": "70"}, [])


@pytest.mark.parametrize("name", ["Team C", "Jane Does it", "Participants"])
def test_a_moodle_group_never_takes_the_row_of_a_student_with_its_number(name):
    grades, problems = moodle_grades(MOODLE, "1", name)
    assert (grades, len(problems)) == ({}, 1)


@pytest.mark.parametrize(("title", "cell"), [("Department", "Physics"), ("ID number", "2")])
@pytest.mark.parametrize("words", [{}, {"Identifier": "ID", "Group,": "Gruppe,"}])
def test_only_the_group_column_says_who_is_in_a_group(title, cell, words):
    worksheet = MOODLE.replace("Email address", title).replace("a@example.org", cell)
    for old, new in ({"Team B": cell} | words).items():
        worksheet = worksheet.replace(old, new)
    assert moodle_grades(worksheet, "9", cell) == ({"2": "70", "3": "70"}, [])


def test_groups_whose_names_differ_only_in_marks_are_kept_apart():
    worksheet = MOODLE.replace("Team A", "Team-B")
    assert moodle_grades(worksheet, "9", "Team-B")[0] == {"1": "70"}
    assert moodle_grades(worksheet, "9", "Team.B")[0] == {}


def test_a_group_named_after_a_student_does_not_get_that_students_grade():
    assert moodle_grades(MOODLE.replace("Team B", "Jane Doe"), "1", "Jane Doe")[0] == {"1": "70"}


def test_what_moodle_would_skip_is_listed_and_not_counted():
    for worksheet in MOODLE.replace("Yes", "No"), GERMAN_MOODLE.replace("Ja,", "Nein,"):
        grades, [problem] = moodle_grades(worksheet.replace("Jo Roe", "Al Roe"), "2", "Al Roe")
        assert (grades, "cannot be changed" in problem) == ({}, True)
    grades, [problem] = moodle_grades(MOODLE, "2", "Al Roe", out_of=200)
    assert (grades, "above the column's maximum" in problem) == ({}, True)


@pytest.mark.parametrize(
    "worksheet",
    [
        MOODLE.replace("Maximum grade", "Scale").replace("100.00", '"Poor\nGood"'),
        GERMAN_MOODLE.replace("10,00", "Schlecht\nGut"),
    ],
)
def test_a_moodle_scale_takes_no_points(worksheet):
    with pytest.raises(InputError, match="a scale"):
        fill(worksheet, "moodle", [], out_of=10)


@pytest.mark.parametrize(
    ("status", "late"), [("Draft (not submitted)", False), ("Submitted - 3 days late", True)]
)
def test_moodles_status_becomes_a_remark(status, late):
    book = parse_gradebook(MOODLE.replace("Submitted", status).encode(), "", ("ex2", ""))
    hand_in = replace(student("2", "Al Roe"), layout="moodle")
    known = with_status(hand_in, book.match([hand_in])[0])
    assert (known.late, status in known.remarks[0]) == (late, True)


def test_a_row_above_moodles_header_is_not_taken_for_it():
    titled = "Who,,,,,Grading,,,,\n" + MOODLE.removeprefix("\ufeff")
    assert moodle_grades(titled, "1", "Team B") == ({"2": "70", "3": "70"}, [])


def test_a_translated_worksheet_with_decimal_commas():
    rows, _ = fill(GERMAN_MOODLE, "moodle", [(student("2", "Jo Roe"), 75)])
    assert rows[0][2:] == ["Bewertung", "Bewertet"]
    assert rows[1:] == [["Teilnehmer/in2", "Jo Roe", "7,5", "-"]]


@pytest.mark.parametrize("english", [True, False])
def test_moodles_comment_is_html_and_keeps_the_teachers_own(english):
    head, *lines = MOODLE.replace("Identifier", "Identifier" if english else "ID").splitlines()
    old = "<p>Well done</p><p>Feedback for an earlier run</p>"
    worksheet = "\n".join([f"{head},Feedback comments", *(f"{line},{old}" for line in lines)])
    rows, _ = fill(worksheet, "moodle", [(student("2", "Al Roe"), 5)], comment="Al\n<b>=1")
    assert rows[1][-2:] == ["-", "<p>Well done</p><p>Feedback for Al<br>&lt;b&gt;<wbr>=1</p>"]


def test_blackboards_utf16_with_its_comment_columns():
    old = "", "Needs Grading"
    rows, filled = fill(BLACKBOARD, "blackboard", AL, old, "utf-16-le", comment="Al")
    assert filled.contents.startswith('\ufeff"Last Name"\t'.encode("utf-16-le"))
    assert dict(zip(rows[0][2:], rows[1][2:], strict=True)) == {
        "Username": "aroe",
        "Student ID": "00124",
        "ex2 [Total Pts: 50 Score] |77": "42.75",
        "Grading Notes": "",
        "Notes Format": "SMART_TEXT",
        "Feedback to Learner": "<p>Feedback for Al</p>",
        "Feedback Format": "SMART_TEXT",
    }


def test_blackboards_cells_are_written_as_the_column_shows_them():
    percent = BLACKBOARD.replace("50 Score", "20 Percentage")
    assert fill(percent, "blackboard", AL)[0][1][4] == "85.5"
    assert fill(percent, "blackboard", AL, ("70.00%", ""))[0][1][4] == "85.5%"
    for schema in "Letter", "Complete/Incomplete", "Honours":
        with pytest.raises(InputError, match=schema):
            fill(BLACKBOARD.replace("Score", schema), "blackboard", AL)


@pytest.mark.parametrize("old", ["Needs Grading(95.00)", "In Progress (40)"])
def test_a_grade_behind_a_new_attempt_is_kept_and_listed(old):
    rows, filled = fill(BLACKBOARD, "blackboard", AL, ("", old))
    assert (rows[1:], old in filled.problems[0][1]) == ([], True)


def test_a_namesake_with_another_id_gets_nothing():
    rows, filled = fill(BLACKBOARD, "blackboard", [(student("aroe2", "Al Roe", "aroe2"), 85)])
    assert (rows[1:], "another id" in filled.problems[0][1]) == ([], True)


def test_brightspace_gets_no_names_and_matches_only_those_that_are_unique():
    scores = [(student("1-9", "Jane Doe"), 50), (student("2-9", "Al Roe"), 100)]
    rows, filled = fill(BRIGHTSPACE, "brightspace", scores)
    assert (rows[0][::2], rows[1:]) == (
        ["OrgDefinedId", "End-of-Line Indicator"],
        [["#002", "20", "#"]],
    )
    assert "2 rows" in filled.problems[0][1]
    twins = [(student("2-9", "Al Roe"), 50), (student("4-9", "Al Roe"), 100)]
    assert fill(BRIGHTSPACE, "brightspace", twins)[0][1:] == []
    with pytest.raises(InputError, match="OrgDefinedId or Username"):
        fill(BRIGHTSPACE.replace("OrgDefinedId", "Email"), "brightspace", scores)


def test_one_systems_own_ids_mean_nothing_in_another():
    scores = [(student("4821", "Al Roe"), 50), (student("00124", "00124", "00124"), 100)]
    for layout in "moodle", "folders":
        assert given_to(fill(CANVAS, layout, scores)[0], 1, -1) == {"4822": "10"}


def test_a_plain_table_keeps_every_other_byte():
    table = "Class list\n\nUsername;Name;ex1;ex2\njdoe;Zoë{}\naroe;Al;3,5;{}"
    scores = [(student(name, name, name), 72.5) for name in ("JDoe", "aroe")]
    _, filled = fill(table, "folders", scores, encoding="cp1252")
    assert filled.contents == table.format(";;72,5", "72,5").encode("cp1252")


def chosen(titles, **options):
    columns = "".join(f",{title} ({number})" for number, title in enumerate(titles))
    export = f"Student,ID,Section{columns}\nPoints Possible,,{',10' * len(titles)}\nJo,1,A\n"
    return fill(export, "canvas", [], **options)[0][0][-1].rpartition(" (")[0]


@pytest.mark.parametrize(
    "titles",
    [
        ["ex2", "ex2 reading quiz"],
        ["Exercise 2", "Exercise 1", "Exercise 20", "Exercise 2.1"],
        ["Ex. 02: Logistic Regression", "Midterm"],
        ["Logistic regression", "ex1"],
        ["Score"],
    ],
)
def test_a_column_that_is_plainly_the_assignments_is_found(titles):
    assert chosen(titles) == titles[0]


@pytest.mark.parametrize(
    "titles",
    [
        ["Exercise 2", "ex2 reading quiz"],
        ["ex2 reading quiz"],
        ["ex2 resubmission", "ex1"],
        ["Midterm"],
        ["ex3"],
        ["ex2", "ex2"],
        ["Homework 2"],
    ],
)
def test_a_column_is_never_guessed(titles):
    with pytest.raises(InputError, match=rf"export.csv: .*--column.*{titles[0]}"):
        chosen(titles)


def test_a_named_column_has_to_match_in_full():
    assert chosen(["Midterm", "ex2"], column="MIDTERM") == "Midterm"
    for title in "Quiz", "Quiz 2.1":
        with pytest.raises(InputError, match="no column for grades is titled"):
            chosen(["Quiz 1.2"], column=title)


@pytest.mark.parametrize("points", ["", "0", "0.00"])
def test_an_lms_column_with_no_maximum_is_never_filled_unscaled(points):
    bare = CANVAS.replace("10.00", points).replace("Points Possible", "Mögliche Punkte")
    with pytest.raises(InputError, match="--out-of"):
        fill(bare, "canvas", JANE)
    assert fill(bare, "canvas", JANE, out_of=20)[0][1][-1] == "17"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a gradebook"),
        ("a,b\n1,2", "not a gradebook"),
        ("PK\0\0", "export it as CSV"),
        ('ID,ex2\n"1,', "line 2"),
        ("Name,ID,ex2\nDoe, Jane,1,5", "row 2"),
        ("Name,ID\nJane,1", "no column"),
    ],
)
def test_clear_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        fill(text, "folders", [])


@given(
    st.lists(st.lists(st.text('a1,;"\n é', max_size=4), min_size=3, max_size=3), max_size=4),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.integers(0, 2),
)
@example(rows=[[" ", "", ""]], quoting=csv.QUOTE_MINIMAL, column=0)
def test_only_the_chosen_cells_change(rows, quoting, column):
    rows = [list("abcdefghijklmnopqrstuvwxyz" * 2), *rows]
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows(rows)
    table = parse_table(text.getvalue().encode(), "table.csv")
    assert table.with_cells(column, {}) == text.getvalue().encode()
    changed = table.with_cells(column, {len(rows) - 1: "8,5"}).decode()
    rows[-1][column] = "8,5"
    read_back = list(csv.reader(io.StringIO(changed, newline=""), skipinitialspace=False))
    assert read_back == rows
