"""Answers written for MATLAB, in its files and in either dialect."""

import io
import json
import zipfile

import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission

pytestmark = pytest.mark.parity

SOLUTION = "function y = label(x)\ny = ['n=' num2str(sum(x))];\n"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.fixture(scope="module")
def check(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hw")
    (folder / "solutions").mkdir()
    (folder / "solutions/label.m").write_text(SOLUTION)
    cases = [Case(3.0), Case(12.0)]
    function = Function(
        "y = label(x)", parts=[Part("label", 1)], cases=lambda rng: cases, seconds=0.5
    )
    checker = Checker(Assignment(2, "hw", [function], folder=folder), runner)

    def result(files):
        encoded = {k: v if isinstance(v, bytes) else v.encode() for k, v in files.items()}
        return checker.check(Submission(encoded))

    return result


def answer(check, body):
    return check({"label.m": f"function y = label(x)\n{body}\nend"}).parts[0]


def notes(part):
    return " ".join(f"[{note.kind}] {note.message}" for note in part.notes)


def is_held(part):
    return any(note.kind.holds_grade for note in part.notes)


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("y = sprintf('n=%d', sum(x, 'all'));", ""),
        ('y = "n=" + x;', 'label.m, line 2: "n=" is one string in MATLAB'),
        ("y = sprintf('n=%d', x * length(\"hello\"));", "graded as MATLAB reads it"),
        ('y = ["n=" num2str(x)];', "graded as Octave reads it"),
        ('y = ["n=" num2str(x)];  # only Octave has this comment', ""),
        ("y = sprintf('n=%d', x * count('A', 'a', IgnoreCase=true));", "graded as MATLAB"),
        ("y = ''; if isstring(\"a\"), y = sprintf('n=%d', x); end", "graded as MATLAB"),
        ("y = sprintf('n=%d', x * mod('a', 2));", "graded as MATLAB reads it"),
        ("y = sprintf('n=%d', x * cov([1 2 3], [1 2 3]));", "graded as Octave 7 reads it"),
        ("y = sprintf('n=%d', x * cov(1:3, 1:3)(2, 1)); # newer", "graded as Octave reads it"),
    ],
)
def test_an_answer_passes_in_either_dialect_and_a_note_says_which(check, body, note):
    part = answer(check, body)
    assert part.status == "pass"
    assert note in notes(part) if note else not part.notes


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("t = table(x); y = '';", "table exists in MATLAB"),
        ("y = sort(x, ...\n 'ComparisonMethod', 'abs');", "sort with 'ComparisonMethod'"),
        ("y = histcounts(x, 3);", "histcounts without edges needs MATLAB"),
        ('shape = "same"; y = "n=" + conv(x, 1, shape);', "may accept a string"),
        ("while sum(x, 'all'), end", "slow in Octave"),
        ("y = numberToWords(x);", "numberToWords is not in this Octave or in the answer"),
        ("y = null(x, 'r');", "MATLAB may accept this call of null"),
        ("try, x(2); catch e, y = strcmp(e.identifier, 'MATLAB:badsubscript'); end", "MATLAB:bad"),
        ("y = cellfun(@sumk, {x});", "sumk is not in this Octave"),
        ("try, y = duration(x); catch, y = ''; end", "duration exists in MATLAB"),
        ("y = evalc('d = datetime(x, 1, 1)'); d = datetime;", "a part of MATLAB's datetime"),
    ],
)
def test_a_loss_that_may_be_octaves_fault_is_held_with_the_call_named(check, body, named):
    part = answer(check, body)
    assert part.score == 0 and is_held(part)
    assert named in notes(part)


@pytest.mark.parametrize(
    ("body", "message", "line"),
    [
        ('total = x;\ny = "n=" + totl;', "'totl' undefined", 3),
        ("count = count + 1; y = '';", "'count' undefined", 2),
        ("table(2) = table(1); y = '';", "'table' undefined", 2),
        ("arguments\n x (1,2) cell\nend\ny = '';", "x must be of class cell", 3),
        ("day = x; y = days;", "'days' undefined", 2),
        ("y = num2srt(x);", "'num2srt' undefined", 2),
        ("y = Sprintf('n=%d', x);", "'Sprintf' undefined", 2),
        ("y = ['n=' num2str(summ(x))];", "'summ' undefined", 2),
        ("digits = '0123';\ny = digts(x);", "'digts' undefined", 3),
        ("y = values2(1, :);", "'values2' undefined", 2),
        ("y = as_text(x);", "'as_text' undefined", 2),
        ("y = numberToWords(x);  # MATLAB has no such comment", "'numberToWords' undefined", 2),
        ("y = size();", "Invalid call to size", 2),
        ('y = "n:" + x;', "y is wrong on 2 of 2 cases.", 0),
    ],
)
def test_a_wrong_answer_fails_with_its_cause(check, body, message, line):
    part = answer(check, body)
    assert (part.score, is_held(part), part.line) == (0, False, line)
    assert part.message.startswith(message)


def test_text_is_passed_as_strings_where_the_driver_has_them(runner, tmp_path):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions/ask.m").write_text("function y = ask(x, all)\ny = [x all{2} '?'];")
    (tmp_path / "driver.m").write_text('ask("a", ["b", "c"])')
    function = Function("y = ask(x, all)", lambda rng: [Case("a", ["b", "c"])], [Part("ask", 1)])
    submission = Submission({"ask.m": b"function y = ask(x, all)\ny = x + all(2) + '?';"})
    for drivers, status in (["driver.m"], "pass"), ([], "error"):
        assignment = Assignment(2, "hw", [function], folder=tmp_path, drivers=drivers)
        assert Checker(assignment, runner).check(submission).parts[0].status == status


def mlx(*paragraphs):
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>'
        f"<w:r><w:t><![CDATA[{text}]]></w:t></w:r></w:p>"
        for style, text in paragraphs
    )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        zipped.writestr("matlab/document.xml", document)
    return archive.getvalue()


def notebook(language, *cells):
    code = [{"cell_type": "code", "source": cell} for cell in cells]
    return json.dumps({"metadata": {"kernelspec": {"language": language}}, "cells": code})


def containers(value):
    """Each way of handing in the function, and where its second line is."""
    function = f"function y = label(x)\ny = [start() num2str({value})];\nend"
    start = "function s = start()\ns = 'n=';\nend"
    prose = ("text", "function y = label(x) is wanted"), ("CodeExampleLine", "label(")
    return [
        ("hw.m", f"clear all\nlabel(1)\n{start}\n{function}", 7, ""),
        ("label.m", f"label(1)\n{function}\n{start}", 3, ""),
        ("hw.mlx", mlx(("code", "label(1)"), *prose, ("code", f"{function}\n{start}")), 3, ""),
        ("label.mlx", mlx(*prose, ("code", f"{function}\n{start}")), 2, ""),
        (
            "hw.m",
            f"%[text] Task\nlabel(1) %[output:1a]\n%%\n{function}\n{start}\n\n%[appendix]{{}}\n",
            3,
            "",
        ),
        ("hw.ipynb", notebook("octave", "x = (", start, f"1;\n{function}"), 0, "(cell 3, line 3)"),
        (
            "hw.ipynb",
            notebook("python", f"%%file start.m\n{start}", f"%%file label.m\n{function}"),
            0,
            "(cell 2, line 3)",
        ),
    ]


@pytest.mark.parametrize("at", range(7))
def test_a_function_is_found_in_scripts_live_scripts_and_notebooks(check, at):
    path, contents, _, _ = containers("x")[at]
    result = check({path: contents})
    assert (result.score, result.files, result.notes) == (result.max_score, (path,), ())

    path, contents, line, place = containers("typo")[at]
    part = check({path: contents}).parts[0]
    assert (part.file, part.line, part.message) == (path, line, f"'typo' undefined {place}".strip())


def test_prose_before_a_function_is_no_script(check):
    part = check({"label.m": f"Write a function here\n{SOLUTION}end"}).parts[0]
    assert "only comments may come before" in part.message


def test_a_notebook_with_a_right_and_a_wrong_version_is_held(check):
    result = check({"hw.ipynb": notebook("matlab", SOLUTION, SOLUTION.replace("n=", "m="))})
    assert [note.kind for note in result.notes] == ["needs_person"]


def test_a_damaged_live_script_matters_only_where_work_is_missing(check):
    assert not check({"label.m": SOLUTION, "hw.mlx": b"PK"}).notes
    [note] = check({"hw.mlx": b"PK"}).notes
    assert note.kind.holds_grade and "hw.mlx is not a readable live script" in note.message
