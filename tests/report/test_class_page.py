"""The class report in a real browser, opened from disk."""

import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyported.files.output_folder import OutputFolder
from pyported.report import class_files
from pyported.report.class_results import Attention, ClassResults, StudentResult, file_names
from pyported.report.grades_csv import grades_csv
from pyported.results import Counterexample, Diagnosis, Result, Verdict
from tests.report.browser import open_chromium

MARKUP = '</script><img src=x onerror="document.title=1">'
PASSED = Result("hw", 10, 10, (Verdict("Twice", "twice", "pass", 10, 10),))
FAILED_PART = Verdict(
    *("Twice", "twice", "fail", 0, 10),
    mistake=Diagnosis("squared", "You square it."),
    message=MARKUP,
    counterexample=Counterexample({"x": "3"}, "y", "6", MARKUP, "twice(3)"),
    behaviour="same",
)
FAILED = Result("hw", 0, 10, (FAILED_PART,))


def make_roll(students):
    stems = file_names([(name, number) for number, name, _ in students])
    rows = [
        StudentResult(number, name, stem, result, doubts=() if result else (MARKUP,))
        for (number, name, result), stem in zip(students, stems, strict=True)
    ]
    attention = [Attention(row, doubt) for row in rows for doubt in row.doubts]
    return ClassResults("hw", "", [("Twice", 10)], 0, "Canvas", rows, attention, [MARKUP])


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromium-driver")
    with open_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    students = [("1", MARKUP, FAILED), ("2", "Zoë #50% 李", FAILED), ("3", "Unread", None)]
    roll = make_roll(students + [(str(n), f"Student {n}", PASSED) for n in range(4, 251)])
    with OutputFolder(tmp_path_factory.mktemp("report")) as folder:
        for row in roll.students[:3]:
            class_files.write_student(folder, row, {"twice.m": f"% {MARKUP}"})
        class_files.write_class(folder, roll)
    return (folder.path / "index.html").as_uri()


@pytest.fixture
def page(browser, index):
    browser.get(index)
    yield lambda selector: browser.find_element("css selector", selector)
    assert browser.get_log("browser") == []
    assert browser.find_elements("css selector", "img") == []


def names(browser):
    return browser.execute_script(
        "return [...document.querySelectorAll('#rows a')].map(a => a.textContent)"
    )


def test_what_needs_a_person_comes_first_and_markup_stays_text(browser, page):
    assert page("section").get_attribute("id") == "attention"
    assert page("section").text.count(MARKUP) == 2
    assert names(browser)[0] == MARKUP
    assert "99%" in page("#parts").text
    page("#rows a").click()
    assert page("body").text.count(MARKUP) == 4  # name, message, output and code


def test_paging_sorting_and_searching(browser, page):
    assert len(names(browser)) == 200
    page("#more").click()
    assert len(names(browser)) == 250
    page("[data-sort=id]").click()
    page("[data-sort=id]").click()
    assert names(browser)[:2] == ["Student 250", "Student 249"]
    page("[data-sort=score]").click()
    assert names(browser)[:3] == ["Unread", "Zoë #50% 李", MARKUP]
    page("#search").send_keys("ZOE squared")
    assert names(browser) == ["Zoë #50% 李"]
    page("#rows a").click()
    assert page("h1").text == "Zoë #50% 李 (2)"


@pytest.mark.parametrize("section", ["scores", "parts", "mistakes", "behaviours"])
def test_a_group_shows_its_students(browser, page, section):
    page(f"#{section} button").click()
    assert names(browser) == [MARKUP, "Zoë #50% 李"]
    page("#filter").click()
    assert page("#shown").text == "250 of 250"


@given(st.lists(st.tuples(st.text(), st.text("aA./\\~2 con")), max_size=6))
def test_file_names_are_distinct_and_safe(students):
    stems = file_names(students * 2)
    assert len({stem.casefold() for stem in stems}) == 2 * len(students)
    assert all(0 < len(s.encode()) < 200 and not set(s) & set('./\\:*?"<>|\0') for s in stems)


@given(st.text('=+-@a \t\n;,"', max_size=6), st.sampled_from(",;\t"))
def test_no_name_becomes_a_formula_whichever_separator_a_spreadsheet_expects(name, separator):
    text = grades_csv(make_roll([(name, name, PASSED)]))
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
