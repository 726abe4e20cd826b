"""A course with several folders, packages and documents, migrated as a whole."""

import io
import json
import subprocess
import sys
import zipfile

import pytest

from pyported.files.output_folder import OutputFolder
from pyported.migrate.pipeline import MigrationSettings
from pyported.migrate.project import migrate_source
from tests.migrate.folders import write


def function(name, value):
    return f"function y = {name}(x)\ny = {value};\nend\n"


def paragraph(style, inside):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{inside}</w:p>'


def run(text, marks=""):
    return f"<w:r><w:rPr>{marks}</w:rPr><w:t>{text}</w:t></w:r>"


def mlx(*paragraphs):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{"".join(paragraphs)}</w:body></w:document>'
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("matlab/document.xml", document)
    return packed.getvalue()


def ipynb(language, *cells):
    listed = [{"cell_type": kind, "source": text} for kind, text in cells]
    return json.dumps({"cells": listed, "metadata": {"kernelspec": {"language": language}}})


FORMULA = f'<w:customXml w:element="equation">{run(r"x_1^2")}</w:customXml>'
COURSE = {
    "the tools/twice.m": function("twice", "2 * x"),
    "week1/main.m": "addpath('../the tools')\na = twice(step(3));\n"
    "b = shapes.step(a) + sum([1 2]);",
    "week1/step.m": function("step", "x + 1"),
    "week1/+shapes/step.m": function("step", "x + 100"),
    "week1/notes.pdf": "",
    "week2/step.m": function("step", "x - 1"),
    "week2/sum.m": function("sum", "x + 0.5"),
    "week2/main.mlx": mlx(
        paragraph("title", run("Growth")),
        paragraph("code", run("a = twice(step(3));")),
        paragraph("text", run("Now ") + run("square ", "<w:b/>") + FORMULA + run(" for 5$.")),
        paragraph("code", run("b = sum(a^2);")),
        paragraph("ListParagraph", run("Done")),
    ),
    "week2/other.ipynb": ipynb("python", ("code", "x = 1")),
}


def migrate_all(runner, folder, files, **settings):
    source = write(folder / "course", files)
    return migrate_source(runner, source, folder / "out", MigrationSettings(**settings), print)


def cells(path):
    found = json.loads(path.read_text())["cells"]
    return [(cell["cell_type"], "".join(cell["source"])) for cell in found]


@pytest.fixture(scope="module")
def course(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with OutputFolder(folder / "out") as earlier:  # release 0.1.0 copied a shared file like this
        earlier.write("week1/twice.py", "def twice(x):\n    return 0\n")
    return folder / "out", migrate_all(runner, folder, COURSE)


def test_each_file_is_translated_once_into_its_own_folder(course):
    out, migration = course
    assert {file.source: file.file.relative_to(out).as_posix() for file in migration.files} == {
        "the tools/twice.m": "the tools/twice.py",
        "week1/main.m": "week1/main.py",
        "week1/step.m": "week1/step.py",
        "week1/+shapes/step.m": "week1/shapes/step.py",
        "week2/main.mlx": "week2/main.ipynb",
        "week2/step.m": "week2/step.py",
        "week2/sum.m": "week2/sum_.py",
    }
    assert migration.verified and len(migration.files) == 7
    assert [path.parent.name for path in out.rglob("twice.py")] == ["the tools"]
    assert "__at" not in migration.report.read_text() + str(migration)


def test_the_written_files_run_and_pass_their_tests_from_any_folder(course):
    out, _ = course
    check = (
        "import runpy, sys, pytest; sys.path.insert(0, 'out/week1'); before = set(sys.modules);"
        "assert runpy.run_path('out/week1/main.py')['b'] == 111; del sys.path[0];"
        "[sys.modules.pop(name) for name in ('twice', 'step', 'shapes', 'shapes.step')];"
        "sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', 'out']))"
    )
    done = subprocess.run([sys.executable, "-c", check], cwd=out.parent, capture_output=True)
    assert done.returncode == 0 and b"skipped" not in done.stdout, done.stdout + done.stderr


def test_a_function_that_no_addpath_leads_to_is_named(course):
    [main] = [file for file in course[1].files if file.source == "week2/main.mlx"]
    assert [n.message for n in main.notes if n.kind == "shared"] == [
        "no addpath leads to the tools/twice.m, but nothing nearer has that name"
    ]


def test_a_live_script_keeps_its_prose_and_equations(course):
    found = cells(course[0] / "week2/main.ipynb")
    assert [text for kind, text in found if kind == "markdown"] == [
        "# Growth",
        r"Now **square** $x_1^2$ for 5\$.",
        "- Done",
    ]
    assert [kind for kind, _ in found] == ["markdown", "code"] * 2 + ["markdown"]
    assert found[3][1] == "b = sum_(a**2)"


def test_every_other_file_is_listed(course):
    _, migration = course
    assert migration.to_json()["passed_over"] == [
        {
            "source": "week1/notes.pdf",
            "reason": "a document, which may still tell of the Octave code",
        },
        {"source": "week2/other.ipynb", "reason": "a notebook in Python"},
    ]
    assert "week1/notes.pdf" in str(migration) and "week1/notes.pdf" in migration.report.read_text()


def test_notebooks_and_plain_text_live_scripts_become_notebooks(runner, tmp_path):
    files = {
        "lab.ipynb": ipynb(
            "octave",
            ("code", function("half", "x / 2")),
            ("code", "%%file third.m\n" + function("third", "x / 3")),
            ("markdown", "Take $x/6$:"),
            ("code", "z = half(third(12));"),
        ),
        "live.m": "%[text] # Title\nx = 2; %[output:1a]\n%%\n%[text] So $x\\_1 = \\\\pi$\ny = x;\n"
        '%[appendix]{"version":"1.0"}\n%---\n',
    }
    assert migrate_all(runner, tmp_path, files).verified
    assert cells(tmp_path / "out/lab.ipynb")[-1] == ("code", "z = half(third(12))")
    assert cells(tmp_path / "out/lab.ipynb")[-2][1].endswith("Take $x/6$:")
    texts = [text for _, text in cells(tmp_path / "out/live.ipynb")]
    assert texts == ["# Title", "x = 2", r"So $x_1 = \pi$", "y = x"]
