"""Run the examples in the README and the manual. The tutorial has a test of its own."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook

pytestmark = pytest.mark.usefixtures("warm_workers")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for folder in ("examples", "octave_ref"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


def run(cli, command):
    program, *words = shlex.split(command)
    if program == "python":
        return subprocess.run(
            [sys.executable, *words], check=True, capture_output=True
        ).stdout.decode()
    outcome = cli(*words)
    assert outcome.exit_code in (0, 1), outcome.output
    return outcome.output


def follow(cli, session):
    """Run the commands of a console block, and find each of its other lines in their output."""
    for line in session.splitlines():
        if line.startswith("$ "):
            output = run(cli, line[2:])
        elif line != "...":
            assert line in output


def test_the_grading_manual_takes_one_class_to_the_upload(cli, clone):
    manual = (ROOT / "docs/grading.md").read_text("utf-8")
    for kind, block in re.findall(r"```(console|csv)\n(.*?)```", manual, re.DOTALL):
        if kind == "console":
            follow(cli, block)
        else:
            with Path("graded/overrides.csv").open("a") as overrides:
                overrides.write(block)
    rows = [line.split(",") for line in Path("graded/gradebook.csv").read_text().splitlines()]
    uploaded = {row[1]: row[3] for row in rows}
    assert [uploaded[student] for student in ("4006", "4012", "4023")] == ["9", "8", "10"]
    assert {"4017", "4062"} < uploaded.keys()


def test_the_readmes_commands_print_what_it_shows(cli, clone):
    for block in blocks("README.md", "console"):
        follow(cli, block)
    for kind, file in [
        ("matlab", "octave_ref/logistic/costFunctionReg.m"),
        ("py", "demo-output/ex2-python/costFunctionReg.py"),
    ]:
        (shown,) = blocks("README.md", kind)
        assert set(shown.splitlines()) <= set(Path(file).read_text("utf-8").splitlines())


def test_the_fit_page_shows_the_real_table(cli, clone):
    assert blocks("docs/fit.md", "text")[0] in run(cli, blocks("docs/fit.md", "sh")[0])


def test_the_readmes_library_example_finds_the_cost_that_fit_does(clone):
    names = {}
    exec(blocks("README.md", "python")[0], names)
    assert f"1    {names['J']:.6f}" in blocks("docs/fit.md", "text")[0]
    found = names.pop("J")
    exec(blocks("docs/fminunc.md", "python")[0], names)
    assert names["J"] == found


@pytest.mark.parametrize("page", ["ports", "syntax", "testing-ports"])
def test_a_pages_example_runs(clone, page):
    exec(blocks(f"docs/{page}.md", "python")[0], {})


def test_the_load_pages_example_runs(course_data, tmp_path, monkeypatch):
    for file in ("ex2/ex2data1.txt", "ex5/ex5data1.mat"):
        shutil.copy(course_data / file, tmp_path)
    monkeypatch.chdir(tmp_path)
    workbook = Workbook()
    workbook.create_sheet("2024").append([120, 3, 250_000])
    workbook.save("houses.xlsx")
    names = {}
    exec(blocks("docs/load.md", "python")[0], names)
    assert (names["data"].shape, names["X"].shape) == ((100, 3), (12, 1))
    assert names["prices"].tolist() == [[120, 3, 250_000]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
