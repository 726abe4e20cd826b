import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from pyported.course import open_assignment
from pyported.errors import ArgumentError, InputError
from pyported.grade.autograder import STUDENT_UID
from pyported.grade.gradescope import build_bundle
from pyported.runners import Runner
from tests.grade.classes import RIGHT, WRONG, octave, write_assignment
from tests.lms.archives import write_folder, zipped

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope's container runs as root")


@pytest.fixture(scope="module")
def root():
    with replica(write_assignment) as folder:
        yield folder


@contextmanager
def replica(write):
    """Gradescope's folders, at a place that any user can reach, as /autograder is."""
    with tempfile.TemporaryDirectory() as home:
        Path(home).chmod(0o755)
        assignment = open_assignment(write(Path(home, "hw")))
        bundle = build_bundle(assignment, Path(home, "bundle.zip"))
        shutil.rmtree(assignment.folder)
        root = Path(home, "autograder")
        shutil.unpack_archive(bundle, root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "results").mkdir()
        (root / "results").chmod(0o777)
        yield root


@pytest.fixture(params=["landlock", "other-user"])
def each_sandbox(request, monkeypatch):
    monkeypatch.setenv("PYPORTED_SANDBOX", request.param)


def reachable_python(folder):
    """This Python or, if it is in a private folder such as /root, a copy that any user can run."""
    base, packages = Path(sys.base_prefix), Path(sysconfig.get_path("purelib"))
    if all(each.stat().st_mode & stat.S_IXOTH for each in (*base.parents, *packages.parents)):
        return sys.executable
    unused = shutil.ignore_patterns("site-packages", "test", "*.opt-?.pyc", "*.a", "include")
    shutil.copytree(base, folder, symlinks=True, ignore=unused, copy_function=linked)
    shutil.copytree(packages, folder / packages.relative_to(sys.prefix), copy_function=linked)
    return str(folder / "bin/python3")


def linked(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def autograde(root, files, python=sys.executable):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write_folder(root / "submission", files)
    environment = os.environ | {"PYPORTED_PYTHON": python}
    subprocess.run(["bash", "run_autograder"], cwd=root, env=environment, check=True)
    return json.loads((root / "results/results.json").read_text())


@as_root
def test_results_follow_gradescopes_contract(root):
    right, wrong = autograde(root, {"twice.m": RIGHT}), autograde(root, {"hw/twice.m": WRONG})
    assert (right["score"], right["tests"][0]["status"]) == (10, "passed")
    [test] = wrong["tests"]
    assert (wrong["score"], test["score"], test["max_score"]) == (0, 0, 10)
    assert (test["name"], test["status"]) == ("Twice", "failed")
    assert "You square it." in test["output"]
    assert wrong["output_format"] == wrong["test_output_format"] == "text"


TASKS = {
    "assignment.py": """from pyported.assignments import *
assignment = Assignment(format=2, name="tasks", functions=[
    Function("s = more(n)", lambda rng: [Case(2.0, [3.0])], [Part("script", 1)],
             script=True, typed=True, effects=["printed text"], forbid=["while"]),
    Function("f = scale(a)", lambda rng: [Case(2.0, [[5.0]]), Case(-1.0, [], raises=True)],
             [Part("handle", 2)], handle_calls=True, effects=["written files", "plotted data"]),
])""",
    "solutions/more.m": "s = n + input(''); fprintf('sum %d\\n', s);",
    "solutions/scale.m": """function f = scale(a)
        assert(a > 0); f = @(x) a * x; csvwrite('a.txt', a); plot([1 2], [a a]);""",
}
SCALE = """import matplotlib.pyplot as plt
def scale(a):
    assert a > 0
    print(a, file=open("a.txt", "w"), flush=True)
    plt.plot([1, 2], [a, a])
    return lambda x: a * x
"""


@as_root
def test_every_kind_of_task_is_graded_in_python():
    answer = {"more.py": "s = n + int(input())\nprint('sum', s)", "scale.py": SCALE}
    with replica(lambda folder: write_folder(folder, TASKS)) as root:
        results = autograde(root, answer, reachable_python(root.parent / "python"))
    assert [test["score"] for test in results["tests"]] == [1, 2], results


@as_root
def test_student_code_can_neither_read_the_reference_nor_write_the_results(root, each_sandbox):
    reference = root / "source/assignment/solutions/twice.m"
    assert reference.exists()
    kept_out = (
        f'getuid() != 0 && fopen("{reference}") < 0 && fopen("{root}/source/config.json") < 0'
        f' && fopen("{root}/results/results.json", "w") < 0'
    )
    assert autograde(root, {"twice.m": octave(f"y = 2 * x * ({kept_out});")})["score"] == 10


@as_root
def test_student_code_can_leave_nothing_for_its_next_run(root, each_sandbox):
    """A run that is lent a reference function could otherwise pass it to one that is shown."""
    with tempfile.TemporaryDirectory() as name, tempfile.NamedTemporaryFile() as others:
        Path(name).chmod(0o1777)
        body = f"""
            fopen("{name}/left", "w");
            kept_in = system("perl -MPOSIX -e 'exit(socket(S, 2, 1, 0) || setsid() > 0)'") == 0;
            y = 2 * x * kept_in;
        """
        assert autograde(root, {"twice.m": octave(body)})["score"] == 10
        assert not Path(name, "left").exists()
        assert Path(others.name).exists()


@as_root
def test_sleeping_children_and_greed_cost_only_the_student(root, each_sandbox):
    """The wrong answer runs twice, so the second run needs the processes that the first left."""
    children = (
        "for k = 1:200, p = fork(); if p < 0, break; elseif !p, exec('sleep', '30'); end, end"
    )
    greed = "y = ones(10000);"  # 800 MB
    [test] = autograde(root, {"twice.m": octave(f"{children}\n{greed}")})["tests"]
    assert "out of memory" in test["output"]
    assert not [p for p in psutil.process_iter(["uids"]) if p.info["uids"].real == STUDENT_UID]


def test_a_real_account_is_never_used_as_its_files_would_be_removed():
    with pytest.raises(ArgumentError, match="account"):
        Runner(user=0)


@as_root
def test_a_refused_submission_is_told_why(root):
    assert "leads out" in autograde(root, {"a.zip": zipped({"../a.m": ""})})["output"]


def test_the_bundle_carries_pyported_and_a_seed_of_its_own(tmp_path):
    seeds = set()
    for name in "a.zip", "b.zip":
        with zipfile.ZipFile(build_bundle(open_assignment("ex2"), tmp_path / name)) as bundle:
            seeds.add(json.loads(bundle.read("config.json"))["seed"])
            assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111
            assert bundle.read("setup.sh").startswith(b"#!")
            assert "lib/pyported/octave_ref/logistic/sigmoid.m" in bundle.namelist()
            assert f"numpy=={version('numpy')}" in bundle.read("requirements.txt").decode()
    assert len(seeds) == 2
    with pytest.raises(InputError, match="already exists"):
        build_bundle(open_assignment("ex2"), tmp_path / "a.zip")


def test_an_unfinished_assignment_is_not_packed(tmp_path):
    file = write_assignment(tmp_path / "hw") / "assignment.py"
    file.write_text(file.read_text().replace("(2, 3, 5)", "()"))
    with pytest.raises(InputError, match="the cases for twice"):
        build_bundle(open_assignment(file), tmp_path / "a.zip")
    assert not (tmp_path / "a.zip").exists()


def test_solutions_beside_the_assignments_folder_keep_their_place(tmp_path):
    folder = write_assignment(tmp_path / "course/hw")
    (folder / "solutions").rename(tmp_path / "course/shared")
    text = (folder / "assignment.py").read_text()
    text = text.replace('name="hw",', 'name="hw", solutions=["../shared"],')
    write_folder(tmp_path / "course", {"hw/assignment.py": text, "exam.m": ""})
    with zipfile.ZipFile(build_bundle(open_assignment(folder), tmp_path / "a.zip")) as bundle:
        assert json.loads(bundle.read("config.json"))["assignment"] == "assignment/hw"
        assert [name for name in bundle.namelist() if name.startswith("assignment/")] == [
            "assignment/hw/assignment.py",
            "assignment/shared/twice.m",
            "assignment/shared/twice.py",
        ]
