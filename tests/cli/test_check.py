import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest

from tests.check.answers import OCTAVE, spoilt
from tests.runners.programs import box_of, sleepers, wait_until


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_a_right_folder_exits_0_and_names_its_files(cli, tmp_path):
    outcome = cli("check", write(tmp_path, OCTAVE))
    assert outcome.exit_code == 0
    assert outcome.stdout.startswith("ex2: 100 of 100 points\nFiles: costFunction.m, ")


def test_a_wrong_zip_exits_1_with_one_json_document(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for name, text in spoilt("costFunctionReg.m", "theta(1) = 0;", "").items():
            archive.writestr(f"ex2/{name}", text)
    outcome = cli("check", tmp_path / "work.zip", "--json")
    result = json.loads(outcome.stdout)
    assert (outcome.exit_code, result["format"], result["score"]) == (1, 2, 70)
    assert result["parts"][-1]["mistake"].keys() == {"id", "message"}


def test_links_are_not_followed_and_tokens_are_not_shown(cli, tmp_path):
    student = tmp_path / "student"
    student.mkdir()
    write(tmp_path, OCTAVE)
    (student / "sigmoid.m").symlink_to(tmp_path / "sigmoid.m")
    thief = "function p = predict(theta, X)\n error(fileread(file_in_loadpath('token.txt')));"
    write(student, {"token.txt": "private", "predict.m": thief})
    outcome = cli("check", student, "-a", "ex2", "--json")
    assert json.loads(outcome.stdout)["parts"][0]["status"] == "missing"
    assert "private" not in outcome.stdout


def test_what_cannot_be_done_exits_2_with_the_remedy(cli, tmp_path):
    assert "add -a FOLDER" in cli("check", tmp_path).stderr
    assert "pyported init" in cli("check", tmp_path, "-a", "ex9").stderr
    outcome = cli("check", write(tmp_path, OCTAVE), "--octave", "nowhere")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert "Install it with" in outcome.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_check_exits_130_and_leaves_nothing(tmp_path, ending):
    marker = f"32.{os.getpid()}{ending:d}"
    write(tmp_path, {"sigmoid.m": f"function g = sigmoid(z)\n exec('sleep', '{marker}');"})
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from pyported.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "check", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as check:
        wait_until(lambda: sleepers(marker))
        box = box_of(check.pid)
        check.send_signal(ending)
        assert (check.stderr.read(), check.wait()) == (b"Interrupted.\n", 130)
    assert not box.exists()
    wait_until(lambda: not sleepers(marker))
