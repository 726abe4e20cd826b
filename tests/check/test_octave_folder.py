"""An Octave answer runs among its own files, as it does outside the sandbox."""

import random
import subprocess
from pathlib import PurePath

import pytest

from pyported.assignments import Assignment, Case, Function, Part
from pyported.check import Checker, Submission
from pyported.errors import InputError
from pyported.files import tree as limits
from pyported.files.tree import read_tree
from pyported.grade.review import doubts_about
from pyported.runners.installation import find_octave
from pyported.runners.octave_packages import installed_packages
from tests.check.answers import _checker
from tests.lms.archives import write_folder

pytestmark = pytest.mark.parity


def returning(name, value):
    return f"function y = {name}(varargin)\n y = {value};\nend\n"


QAMMOD = returning("one", "qammod(1, 4)")  # of a package that the tests do not install

# Each sets k = 1 in a plain Octave, given these files beside it.
SETTING_K = [
    *((f"k = {n}(3);", {f"{n}.m": returning(n, 1)}) for n in "line input save path stat".split()),
    ("k = my.sub.one();", {"+my/+sub/one.m": returning("one", 1), "one.m": returning("one", 2)}),
    ("k = one();", {"private/one.m": returning("one", "two() - 1"), "two.m": returning("two", 2)}),
    (
        "k = size_of(unit());",
        {
            "@unit/unit.m": returning("unit", "class(struct('n', 1), 'unit')"),
            "@unit/size_of.m": returning("size_of", "varargin{1}.n"),
        },
    ),
    (
        "addpath(fullfile(fileparts(mfilename('fullpath')), 'tools')); k = one();",
        {"tools/one.m": returning("one", 1), "old/one.m": returning("one", 2)},
    ),
    ("k = median([0 1 5]);", {"old/median.m": returning("median", 2)}),
    ("k = feval(['o' 'ne']);", {"one.m": returning("one", 1)}),
    ("settings;", {"settings.m": "k = 1;"}),
    ("k = mapFeature();", {"mapFeature.m": returning("mapFeature", 1)}),
    ("k = numel(fileread('big.txt')) / 360000;", {"big.txt": "x" * 360_000}),
    ("k = load('tokens.txt');", {"tokens.txt": "1"}),
    ("k = load('data/t.txt');", {"data/t.txt": "1", "t.txt": "2"}),
    ("k = load('../shared/k.cfg');", {"../shared/k.cfg": "1"}),
    ("load t", {"t.mat": "# name: k\n# type: scalar\n1\n"}),
    ("k = load(sprintf('run%d.bin', 7));", {"run7.bin": "1"}),
    ("k = load('t.txt');", {"t.txt": "1", "t-1.txt": "2"}),
    ("f = 'k'; k = isfile(f) * numel(dir('*.xyz')) * load(['./' f]);", {"k": "1", "a.xyz": ""}),
    ("f = fopen('k.txt', 'r+'); fputs(f, '1'); fclose(f); k = load('k.txt');", {"k.txt": "2"}),
]


def sigmoid(statement):
    return {"sigmoid.m": f"function g = sigmoid(z)\n{statement}\ng = 1 ./ (k + exp(-z));\nend\n"}


def hand_in(folder, files):
    (folder / "week 1").mkdir(parents=True, exist_ok=True)
    write_folder(folder / "week 1", files)
    return read_tree(folder)


def graded(runner, folder, files):
    """The verdict on sigmoid, and whether the grade is held."""
    tree = hand_in(folder, files)
    result = _checker(runner, "ex2", False).check(Submission(tree.files))
    return result.parts[0], " ".join(doubts_about(result, tree))


def generated_answers(seed):
    """Answers that together use all of SETTING_K, each a random few whose files do not clash."""
    answers = []
    for statement, files in random.Random(seed).sample(SETTING_K, len(SETTING_K)):
        names = {PurePath(path).stem for path in files}
        last = answers[-1] if answers else None
        if not last or len(last["statements"]) == 3 or names & last["names"]:
            answers.append(last := {"statements": [], "files": {}, "names": set()})
        last["statements"].append(f"{statement}\nproduct *= k; k = 0;")
        last["files"] |= files
        last["names"] |= names
    return [
        sigmoid(f"product = 1; {' '.join(each['statements'])} k = product;") | each["files"]
        for each in answers
    ]


def test_what_is_right_in_a_plain_octave_passes(runner, tmp_path):
    answers = generated_answers(seed=0)
    verdicts = [graded(runner, tmp_path / str(n), files)[0] for n, files in enumerate(answers)]
    script = "warning off; start = path;"
    for number in range(len(answers)):
        script += f"cd('{tmp_path}/{number}/week 1'); printf('%g ', sigmoid(0));"
        script += "cd /; clear -f; builtin('path', start);"
    octave = find_octave(None)
    command = [octave.executable, "--norc", "--eval", script]
    plain = subprocess.run(command, capture_output=True, text=True, env=octave.env or None)
    assert plain.stdout.split() == ["0.5"] * len(answers), plain.stderr
    assert [(v.status, v.message) for v in verdicts] == [("pass", "")] * len(answers)


@pytest.mark.parametrize(
    ("statement", "files"),
    [
        ("k = one();", {"one.m": returning("one", 2), "one-1.m": returning("one", 1)}),
        ("k = one();", {"one (2).m": returning("one", 2), "one (10).m": returning("one", 1)}),
        ("k = my.one();", {"../lib/+my/one.m": returning("one", 1)}),
        ("k = load('t.txt');", {"t.txt": "2", "t-1.txt": "1"}),
        ("k = load('data/t.txt');", {"t-1.txt": "1"}),
        ("k = load(fullfile('data', 't.txt'));", {"t.txt": "1"}),
        (r"k = load('data\T.txt');", {"data/t.txt": "1"}),
        ("k = 1; pause;", {"pause.m": "function pause()\n input('Go on?');"}),
    ],
)
def test_files_are_found_after_an_upload_moved_or_renamed_them(runner, tmp_path, statement, files):
    assert graded(runner, tmp_path, sigmoid(statement) | files)[0].status == "pass"


@pytest.mark.parametrize(
    ("statement", "files", "reason"),
    [
        ("k = one();", {"one.m": returning("one", 1), "one-1.m": returning("one", 2)}, "earlier"),
        ("k = load('big.txt');", {"big.txt": "1" + " " * 2000}, "past the limit"),
        ("k = load('C:/Users/me/t.txt');", {"t.txt": "1"}, "outside the submission"),
        ("k = submitted();", {"submitted.m": returning("submitted", 1)}, "never runs"),
        ("plot(1:3); k = max(xlim) / 3;", {}, "result of xlim"),
        ("try, k = qammod(1, 4); catch, k = 2; end", {}, "communications package"),
        ("try, k = one(); catch, g = 0; return; end", {"one.m": QAMMOD}, "communications package"),
        ("k = 2; try, pkg load absent; k = 1; end", {}, "octave-absent"),
        ("area = 2; plot(z); k = area;", {"big.txt": " " * 2000, "submit.m": ""}, None),
        ("k = one();", {"one.m": returning("one", 2), "one-1.m": returning("one", 2)}, None),
    ],
)
def test_a_loss_is_held_if_we_changed_what_it_touched(
    runner, tmp_path, monkeypatch, statement, files, reason
):
    monkeypatch.setattr(limits, "MAX_DATA_BYTES", 1000)
    verdict, doubts = graded(runner, tmp_path, sigmoid(statement) | files)
    assert verdict.score == 0
    assert reason in doubts if reason else not doubts


def test_a_caught_error_is_held_only_if_its_package_is_missing(runner, tmp_path):
    statement = "try, k = 4 * normcdf(0); if (k) k = misspelt(1); end; catch, k = 2; end"
    verdict, doubts = graded(runner, tmp_path, sigmoid(statement))
    assert verdict.score == 0
    if "statistics" in installed_packages(find_octave()):
        assert not doubts
    else:
        assert "statistics" in doubts


def test_an_error_is_placed_in_the_students_own_file(runner, tmp_path):
    files = sigmoid("save a.txt z; k = one();") | {"private/one.m": returning("one", "oops")}
    verdict, _ = graded(runner, tmp_path, files)
    assert (verdict.file, verdict.line) == ("week 1/private/one.m", 2)


@pytest.mark.parametrize("use", ["isfile(f) * load(['./' f])", "fscanf(fopen(f, 'r+'), '%d')"])
def test_the_assignments_data_is_in_the_current_folder_of_both_sides(runner, tmp_path, use):
    code = f"function y = rate(f)\n y = {use};"
    write_folder(tmp_path, {"solutions/rate.m": code, "helpers/k.txt": "7"})
    function = Function("y = rate(f)", lambda rng: [Case("k.txt")], [Part("Rate", 1)])
    checker = Checker(Assignment(1, "a", [function], helpers=["helpers"], folder=tmp_path), runner)
    answers = code, "function y = rate(f)\n y = 7;"
    assert [checker.check(Submission({"rate.m": a.encode()})).score for a in answers] == [1, 1]


def test_an_empty_folder_is_there_to_write_in(runner, tmp_path):
    (tmp_path / "week 1/out").mkdir(parents=True)
    files = sigmoid("k = 1; save out/k.txt k;")
    assert graded(runner, tmp_path, files)[0].status == "pass"


def test_a_credential_reaches_only_code_that_names_it(runner, tmp_path):
    files = {"token.mat": "private", "driver.m": "load token.mat"}
    files |= sigmoid("k = 1 + numel(dir('*.mat'));")
    assert graded(runner, tmp_path, files)[0].status == "pass"


@pytest.mark.parametrize("name", ["sigmoid.m", "one.m"])
def test_code_past_the_limit_is_not_graded(runner, tmp_path, name):
    files = sigmoid("k = one();") | {"one.m": returning("one", 1)}
    files[name] += " " * 2_000_000
    with pytest.raises(InputError, match=f"{name} is past the limit of 2,000,000"):
        graded(runner, tmp_path, files)
