"""The kinds of sandbox are tried in turn, and code never runs with none."""

import os
import shutil
import subprocess
import sys

import pytest

from pyported.errors import SetupError
from pyported.runners import Runner, landlock
from pyported.runners.sandbox import CHOICE, PACKAGE
from tests.runners.programs import python, value


@pytest.fixture
def bwrap(monkeypatch, tmp_path):
    """Put a shell script in the place of bubblewrap."""
    monkeypatch.delenv(CHOICE, raising=False)

    def replace_with(script):
        path = tmp_path / "bwrap"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return replace_with


@pytest.fixture
def no_landlock(monkeypatch):
    monkeypatch.setattr(landlock, "_CREATE_RULESET", -1)


def test_a_bubblewrap_that_lacks_an_option_is_used_without_it(bwrap):
    refuse = "echo 'bwrap: Unknown option --size' >&2; exit 1"
    bwrap(f'case "$*" in *--size*) {refuse};; esac; exec {shutil.which("bwrap")} "$@"')
    with Runner() as runner:
        assert value(python(runner, "return 1")) == 1
        assert runner.sandbox_kind("python") == "older-bubblewrap"


def test_where_namespaces_are_forbidden_landlock_grades_the_course(monkeypatch):
    monkeypatch.delenv(CHOICE, raising=False)
    # As in Docker: root, but with no right to make a namespace.
    container = ["bwrap", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    container += ["--dev-bind", "/", "/"]
    script = (
        "from pyported.api import check; from pyported.runners import Runner\n"
        "with Runner() as runner: print(runner.sandbox_kind('octave'))\n"
        "print(check('octave_ref/logistic', 'ex2').score)"
    )
    command = [*container, sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=PACKAGE.parent, text=True).split()
    assert (printed[0], float(printed[1])) == ("landlock", 100)


def test_without_a_sandbox_nothing_runs_unless_trusted(bwrap, no_landlock, tmp_path):
    bwrap("echo 'bwrap: No permissions to create namespace' >&2")
    touch = f"pathlib.Path({str(tmp_path / 'ran')!r}).touch()"
    reasons = r"(?s)No permissions.*Landlock: .*--trusted"
    with Runner() as runner:
        for _ in range(2):
            with pytest.raises(SetupError, match=reasons):
                python(runner, touch)
    assert not (tmp_path / "ran").exists()
    with Runner(trusted=True) as trusted:
        python(trusted, touch)
    assert (tmp_path / "ran").exists()


def test_a_missing_bubblewrap_says_how_to_install_it_here(monkeypatch, no_landlock):
    monkeypatch.delenv(CHOICE, raising=False)
    monkeypatch.setattr(shutil, "which", lambda name, **_: name if name == "dnf" else None)
    with Runner() as runner, pytest.raises(SetupError, match="sudo dnf install bubblewrap"):
        python(runner, "pass")


@pytest.mark.parametrize("kind", ["none", "other-user", "docker"])
def test_the_variable_cannot_turn_the_sandbox_off(monkeypatch, kind):
    monkeypatch.setenv(CHOICE, kind)
    with Runner() as runner, pytest.raises(SetupError, match="use one of bubblewrap"):
        python(runner, "pass")
