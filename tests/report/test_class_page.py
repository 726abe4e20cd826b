"""The class report and the students' pages in a real browser, opened from disk."""

import csv
import io
import shutil
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selenium.webdriver import ActionChains, Keys

from pyported.files.output_folder import OutputFolder
from pyported.report import class_files
from pyported.report.class_results import (
    Attention,
    ClassResults,
    Decision,
    StudentResult,
    file_names,
)
from pyported.report.grades_csv import grades_csv
from pyported.report.student_page import FilePlace, Listing, StudentFiles
from pyported.results import Counterexample, Diagnosis, Note, NoteKind, Repair, Result, Verdict
from tests.report.browser import low_contrast, open_chromium

MARKUP = '</script><img src=x onerror="document.title=1">'
LUKASZ = "Łukasz Zoë #50% 李"
PASSED = Result("hw", 10, 10, (Verdict("Twice", "twice", "pass", 10, 10),))
FAILED_PART = Verdict(
    *("Twice", "timesTwo", "fail", 0, 10),
    mistake=Diagnosis("squared", "You square the intercept."),
    message=MARKUP,
    file="twice.m",
    repair=Repair("twice.m", 110, "y = x ^ 2;", "y = x * 2;", "`^` to `*`"),
    counterexample=Counterexample({"x": "3 " * 99}, "y", "6", MARKUP, "twice(3)"),
    behaviour="same",
)
FAILED = Result("hw", 0, 10, (FAILED_PART,))
PAIRED = replace(FAILED, parts=(replace(FAILED_PART, mistake=Diagnosis("squared+sign", "Both.")),))
TIMED_OUT = Result("hw", 0, 10, (Verdict("Twice", "twice", "timeout", 0, 10),))
CODE = f"function y = twice(x) % {MARKUP}\n" + "y = sum('a', 1);\n" * 150 + "x + " * 99
FILES = StudentFiles(
    "/a/long/path" * 9,
    [Listing("twice.m", CODE, "octave", "loses points", {"Twice": (110, "stops here")})],
    [FilePlace("twice.m", "jo_1_2_twice.m" * 5, last="uploaded last")],
)


def make_roll(students):
    stems = file_names([(name, number) for number, name, _ in students])
    rows = [
        StudentResult(number, name, stem, result, doubts=() if result else (MARKUP,), max_score=10)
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
    students = [("1", MARKUP, FAILED), ("3", "Unread", None), ("2", LUKASZ, PAIRED)]
    students += [(str(4000 + n), f"Student {n}", PASSED) for n in range(4, 250)]
    cells = {"student": "3", "part": "", "mistake": "", "score": "", "comment": "Hm", "by": "TA"}
    roll = make_roll([*students, ("4250", "Slow", TIMED_OUT)])
    roll = replace(roll, decisions=[Decision(2, "Unread_3", "", comment="Hm", cells=cells)])
    with OutputFolder(tmp_path_factory.mktemp("report")) as folder:
        for page in list(class_files.student_pages(roll))[:3]:
            class_files.write_student(folder, page, lambda: FILES, "stamp")
        class_files.write_class(folder, roll)
    return (folder.path / "index.html").as_uri()


@pytest.fixture
def page(browser, index):
    browser.get("about:blank")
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
    assert "98%" in page("#parts").text
    page("#rows a").click()
    assert page("body").text.count(MARKUP) == 4  # name, message, output and code
    assert page("ins").text == "+ y = x * 2;"
    page("#waiting").click()
    assert "No grade yet" in page("main > p").text
    assert all(words in page("#hold").text for words in ("jo_1_2", "uploaded last", "What to do"))


def test_paging_and_sorting(browser, page):
    assert len(names(browser)) == 200
    page("#more").click()
    assert len(names(browser)) == 250
    page("[data-sort=id]").click()
    page("[data-sort=id]").click()
    assert names(browser)[:2] == ["Slow", "Student 249"]
    page("[data-sort='0']").click()
    assert names(browser)[:5] == ["Unread", "Slow", MARKUP, LUKASZ, "Student 4"]


def test_searching(browser, page):
    for query, found in {
        "Student 40": ["Student 40"],
        "lukasz ZOE": [LUKASZ],
        "intercept": [MARKUP],
        "times_two": [MARKUP, LUKASZ],
        "425": ["Slow"],
    }.items():
        page("#search").clear()
        page("#search").send_keys(query)
        assert names(browser) == found


def test_each_group_shows_its_students(browser, page):
    lost = [MARKUP, LUKASZ, "Slow"]
    groups = {"scores": lost, "parts": lost, "standings": lost}
    for section, found in (
        groups | dict.fromkeys(["mistakes", "behaviours", "repairs"], lost[:2])
    ).items():
        page(f"#{section} button").click()
        assert names(browser) == found
    page("#filter").click()
    assert page("#shown").text == "250 of 250"


def test_back_and_next_keep_to_the_list(browser, page):
    page("#mistakes button").click()
    page("#search").send_keys("squared")
    page("[data-sort=id]").click()
    page("[data-sort=id]").click()
    page("#rows a").click()
    page("#next").click()
    assert (page("h1").text, page("#next").is_displayed()) == (f"{MARKUP} (1)", False)
    for way_back in (
        page("#class").click,
        lambda: browser.execute_script("history.go(-3)"),
        browser.refresh,
    ):
        way_back()
        assert names(browser) == [LUKASZ, MARKUP]
        assert page("#search").get_property("value") == "squared"
        assert page("#filter").text == "Twice: squared"


def test_the_keyboard_alone_reaches_a_student(browser, page):
    def tab_to(selector):
        for _ in range(40):
            ActionChains(browser).send_keys(Keys.TAB).perform()
            if browser.execute_script(
                "return document.activeElement.matches(arguments[0])", selector
            ):
                ActionChains(browser).send_keys(Keys.ENTER).perform()
                return
        pytest.fail(f"the keyboard does not reach {selector}")

    tab_to("#mistakes button")
    assert browser.switch_to.active_element == page("#filter")
    tab_to("#rows a")
    tab_to(".part a")
    line = "return document.querySelector(':target').getBoundingClientRect().top / innerHeight"
    assert 0 <= browser.execute_script(line) < 1
    assert page(":target") == page(".listing > span:nth-child(110)")


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (390, "dark")])
def test_on_a_phone_nothing_is_cut_off_and_all_text_has_aa_contrast(browser, page, width, scheme):
    size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    cut = """return [...document.querySelectorAll('html, pre, .wide, .scroll')]
        .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.outerHTML.slice(0, 40))"""
    try:
        for link in "#mistakes button", "#rows a", "#waiting":
            page(link).click()
            assert (browser.execute_script(cut), low_contrast(browser)) == ([], [])
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_decisions_of_several_pages_are_saved_with_the_files_own_rows(browser, page, tmp_path):
    where = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)

    def save(score, comment):
        page("[name=score]").send_keys(score)
        page("[name=comment]").send_keys(comment)
        page("#decision button").click()
        deadline = time.monotonic() + 30
        while not (tmp_path / "overrides.csv").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        text = (tmp_path / "overrides.csv").read_text("utf-8-sig")
        (tmp_path / "overrides.csv").unlink()
        return list(csv.reader(io.StringIO(text)))

    page("#mistakes button").click()
    save("4", "")
    page("#rows a").click()
    page("[name=score]").send_keys("11")
    assert "from 0 to 10" in page("[name=score]").get_property("validationMessage")
    page("[name=score]").clear()
    assert save("7,5", '=1, "Zoë"') == [
        ["student", "part", "mistake", "score", "comment", "by"],
        ["3", "", "", "", "Hm", "TA"],
        ["", "Twice", "squared", "4", "", ""],
        ["1", "", "", "7,5", '\'=1, "Zoë"', ""],
    ]
    browser.execute_script("localStorage.clear()")


def test_a_repair_is_not_handed_back():
    [student] = make_roll([("1", "Jo", FAILED)]).students
    assert "square" in student.feedback and "x * 2" not in student.feedback


def test_a_failed_edge_case_is_marked_in_the_grades():
    part = replace(PASSED.parts[0], notes=(Note(NoteKind.EDGE_CASE, ""),))
    assert "Twice fails an edge case" in grades_csv(
        make_roll([("1", "Jo", replace(PASSED, parts=(part,)))])
    )


@given(st.lists(st.tuples(st.text(), st.text("aA./\\~2 con")), max_size=6))
def test_file_names_are_distinct_and_safe(students):
    stems = file_names(students * 2)
    assert len({stem.casefold() for stem in stems}) == 2 * len(students)
    assert all(0 < len(s.encode()) < 200 and not set(s) & set('./\\:*?"<>|\0') for s in stems)


def cells_for(name, separator=","):
    text = grades_csv(make_roll([(name, name, PASSED)]))
    return [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]


@given(st.text('=+-@a \t\n;,"', max_size=6), st.sampled_from(",;\t"))
def test_no_name_becomes_a_formula_whichever_separator_a_spreadsheet_expects(start, separator):
    for call in "SUM(A1)", "1+SUM (A1)", "app|topic!A1", "[other.xls]a!A1":
        cells = cells_for(start + call, separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells_for(start))


@pytest.mark.parametrize(
    "text", ["late; -2", "ok; -2 for style (line 3); +1 bonus", "To do:\n- labels!\n- units; @Jo"]
)
def test_words_after_a_sign_stay_as_they_were_typed(text):
    assert cells_for(text).count(text) == 2
