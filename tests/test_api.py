import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from pyported import api
from pyported.cli import main
from pyported.errors import ArgumentError, AssignmentError, InputError, SetupError
from tests.grade.classes import RIGHT, WRONG, write_assignment
from tests.lms.archives import write_folder

pytestmark = pytest.mark.usefixtures("warm_workers")

MANUAL = Path(__file__).parents[1] / "docs/api.md"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_assignment(tmp_path / "hw")
    return write_folder(tmp_path, {"class/ada/twice.m": RIGHT, "class/bob/twice.m": WRONG})


def test_the_manual_runs_as_a_script_with_no_main_guard(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (tmp_path / "script.py").write_text("\n".join([*examples, "test_sigmoid()"]))
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout.count(b"Graded 2 of 2 submissions to ex2") == 1
    assert b"def sigmoid(z" in run.stdout


def test_from_threads_the_records_are_the_commands_output_and_nothing_is_printed(home, cli, capfd):
    with ThreadPoolExecutor() as threads:
        checked = threads.submit(api.check, "class/bob", Path("hw"))
        graded = threads.submit(api.grade, Path("class"), "hw", "graded", jobs=1)
        migrated = threads.submit(api.migrate, "class/ada/twice.m", "python", "hw")
    assert (checked.result().score, graded.result().scores) == (0, [10, 0])
    assert migrated.result().verified
    assert capfd.readouterr() == ("", "")
    assert cli("check", "class/bob", "-a", "hw").stdout == f"{checked.result()}\n"
    again = json.loads(cli("grade", "class", "-a", "hw", "-o", "graded", "--json").stdout)
    assert again == api.grade("class", "hw", "graded").to_json()


def test_a_notebook_shows_each_record(home):
    manager, client = start_new_kernel(cwd=str(home))

    def shown(code):
        messages = []
        reply = client.execute_interactive(code, timeout=120, output_hook=messages.append)
        assert reply["content"]["status"] == "ok", reply["content"]
        [result] = [m["content"] for m in messages if m["msg_type"] in ("execute_result", "stream")]
        return result["data"]["text/plain"]

    try:
        start = "from pyported.api import *\n"
        assert shown(start + "check('class/ada', 'hw')").startswith("hw: 10 of 10 points\n")
        assert "Graded 2 of 2" in shown("graded = grade('class', 'hw', 'out', jobs=1)\ngraded")
        assert "Mistake: You square it." in shown("graded.students[1]")
        assert "1 verified. Side by side" in shown("migrate('class/ada', 'python', 'hw')")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_an_error_in_the_callback_stops_the_workers_and_the_run_resumes(home):
    def impatient(done, total):
        if done:
            raise KeyboardInterrupt

    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt):
        api.grade("class", "hw", "out", jobs=2, progress=impatient)
    assert set(psutil.Process().children()) <= before
    steps = []
    graded = api.grade("class", "hw", "out", progress=lambda *step: steps.append(step))
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert sorted(student.reused for student in graded.students) == [False, True]


def test_an_assignment_that_prints_does_not_disturb_the_workers(home):
    file = home / "hw/assignment.py"
    file.write_text(f"print('loading', flush=True)\n{file.read_text()}")
    assert api.grade("class", "hw", "out", jobs=1).scores == [10, 0]


@pytest.mark.parametrize(
    ("function", "places", "options", "error", "cause"),
    [
        (api.check, ["nobody"], {}, InputError, "nobody"),
        (api.check, [""], {}, InputError, "does not exist"),
        (api.check, ["class/ada", Path("ex2")], {}, AssignmentError, "ex2"),
        (api.check, ["class/ada", "hw"], {"seed": -1}, ArgumentError, "seed"),
        (api.check, ["class/ada", "hw"], {"octave": Path("none")}, SetupError, "no Octave"),
        (api.grade, ["class", "hw", "out"], {"jobs": 0}, ArgumentError, "jobs"),
        (api.grade, ["class", "hw", "out"], {"lms": "sakai"}, ArgumentError, "canvas"),
        (api.grade, ["class", "hw", "out"], {"column": "hw"}, ArgumentError, "--gradebook"),
        (api.grade, ["class", "hw", "out"], {"gradebook": "hw"}, InputError, "hw is a folder"),
        (api.grade, ["class", "hw", "out"], {"out_of": float("nan")}, ArgumentError, "out_of"),
        (api.migrate, ["class", "out"], {"scripts": "demo.m"}, InputError, "demo.m"),
        (api.migrate, ["class", "out"], {"seconds": 0}, ArgumentError, "seconds"),
    ],
)
def test_bad_arguments_are_named_before_anything_is_written(
    home, function, places, options, error, cause
):
    with pytest.raises(error, match=cause):
        function(*places, **options)
    assert not (home / "out").exists()


@pytest.mark.parametrize("name", ["check", "grade", "migrate"])
def test_each_function_takes_its_commands_arguments(name):
    options = {parameter.name for parameter in main.get_command(None, name).params} - {"as_json"}
    assert getattr(api, name).__annotations__.keys() - {"progress", "return"} == options
