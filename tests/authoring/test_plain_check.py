"""The handout's check_answers.m, run as a student would: in an Octave that has no pyported."""

import re
import subprocess

import pytest

from pyported.assignments import load_assignment
from pyported.authoring.handout import write_handout
from pyported.check import Checker, Submission
from pyported.runners import find_octave
from pyported.syntax.lexer import scan
from tests.authoring.folders import assignment, write

FUNCTIONS = """
Function("[s, m] = stats(v)", given(Case(Row([1., 2, 6])), Case(Row([987654.]), drafted=True),
         Case(Row([]), raises=True)), [Part("s", 1, ["s"]), Part("m", 1, ["m"], classes=True)],
         forbid=["max"]),
Function("area = disc(r)", given(Case(2., ["Ann's"]), Case(3., ["Bo"])), [Part("disc", 1)],
         script=True, typed=True, effects=["printed text"]),
Function("f = scale(g)", given(Case(Handle("@(x) !x + 2"), [[1.], [0.]])), [Part("f", 1)],
         handle_calls=True),
Function("store(s)", given(Case({"name": "a.txt", "v": 2.5})), [Part("store", 1)],
         effects=["written files"]),
Function("odds = fixed", given(Case()), [Part("odds", 1)], script=True),
"""
GIVEN = "def given(*cases): return lambda rng: cases"
RIGHT = {
    "stats.m": "function [s, m] = stats(v)\nassert(~isempty(v)); s = sum(v);"
    "m.last = {uint8(v(end))};",
    "disc.m": "% The area.\nwho = input('', 's'); area = pi * r^2;\n"
    "fprintf('%s disc: %.2f\\n', who, area);",
    "scale.m": "function f = scale(g)\nf = @(x) 3 * g(x);",
    "store.m": "function store(s)\nf = fopen(s.name, 'w'); fprintf(f, '%g,1\\n', s.v); fclose(f);",
    "fixed.m": "odds = 424241:2:424245;",
}
ALSO_RIGHT = {
    "disc.m": "clc; clear all\nr = 7;\nfprintf('Who? '); who = input('', 's')\narea = pi * r * r\n"
    "disp([who ' disc']); disp(area)",
    "store.m": RIGHT["store.m"].replace("%g", "%.3f"),
    "fixed.m": "odds = [1; 3; 5];",  # only its size is known
}
WRONG = {
    "stats.m": "function [s, m] = stats(v)\nif isempty(v), s = 0; m = 0; return; end\n"
    "s = sum(v); m.last = {v(end)};",
    "disc.m": RIGHT["disc.m"].replace("disc:", "disk:"),
    "scale.m": RIGHT["scale.m"].replace("3 * g(x)", "num2str(3 * g(x))"),
    "store.m": RIGHT["store.m"].replace(",1", " 1"),
    "fixed.m": "odds = 1:2;",
}


def run_octave(code, folder):
    octave = find_octave(None)
    command = [octave.executable, "--norc", "--quiet", "--eval", code]
    return subprocess.run(
        command, cwd=folder, env=octave.env, capture_output=True, text=True, check=True
    ).stdout


@pytest.fixture(scope="module")
def handout(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    solutions = {f"solutions/{name}": text for name, text in RIGHT.items()}
    assignment(folder / "hw", FUNCTIONS, solutions, GIVEN)
    write_handout(load_assignment(folder / "hw"), runner, folder / "out")
    return folder / "out"


@pytest.mark.parametrize(
    ("answers", "passes"), [({}, False), (RIGHT | ALSO_RIGHT, True), (WRONG, False)]
)
def test_it_agrees_with_pyported_check(handout, runner, tmp_path, answers, passes):
    files = {path.name: path.read_text() for path in handout.glob("*.m")} | answers
    printed = run_octave("check_answers", write(tmp_path, files))
    assert re.findall(r"^(pass|FAIL)", printed, re.M) == ["pass" if passes else "FAIL"] * 6, printed
    assert "does not use: max" in printed
    assert {path.name for path in tmp_path.iterdir()} == files.keys()

    checker = Checker(load_assignment(handout / "samples"), runner)
    result = checker.check(Submission({name: text.encode() for name, text in files.items()}))
    assert result.score == (6 if passes else 0), result


def test_it_uses_only_what_matlab_has(handout):
    tokens = list(scan((handout / "check_answers.m").read_text()))
    octave_only = {"!", "!=", "+=", "++", "printf", "puts", "rows", "columns", "endif", "until"}
    assert octave_only.isdisjoint(token.text for token in tokens)
    assert not any(token.text.startswith(('"', "#")) for token in tokens)


def test_a_handout_shows_no_drafted_case_and_no_only_answer(handout):
    everything = "".join(path.read_text() for path in handout.rglob("*.*") if path.is_file())
    assert "987654" not in everything
    assert "424241" not in everything
    assert (handout / "disc.m").read_text().startswith("% The area.\n% Each case sets r")


def test_it_knows_signs_and_changes_to_given_files(runner, tmp_path):
    function = """Function("note(x)", given(Case(2.), Case(3.)), [Part("note", 1)],
        effects=["printed text", "written files"]),"""
    right = "function note(x)\nfprintf('%d != 0 in [0, 9), 5! = 120\\n', x);"
    right += "dlmwrite('log.txt', x, '-append');"
    files = {"solutions/note.m": right, "helpers/log.txt": "1\n"}
    assignment(tmp_path / "hw", function, files, GIVEN, 'helpers=["helpers"]')
    write_handout(load_assignment(tmp_path / "hw"), runner, tmp_path / "out")
    edits = [("5! = ", "5!="), ("!= 0", "== 0"), ("9)", "9]"), (", x, '-", ", -x, '-")]
    for number, edit in enumerate(edits):
        write(tmp_path / "out", {f"{number}/note.m": right.replace(*edit)})
    code = "for k = 0:3, copyfile(sprintf('%d/note.m', k), '.'); clear note; check_answers; end"
    printed = run_octave(code, tmp_path / "out")
    assert re.findall(r"^(pass|FAIL)", printed, re.M) == ["pass", "FAIL", "FAIL", "FAIL"], printed
