"""Short programs in the style of courses on numerical methods, algorithms and machine learning."""

from pathlib import Path

import pytest

from tests.migrate.translate.agreement import lines, run_snippets

pytestmark = pytest.mark.parity

PROGRAMS = lines(Path(__file__).with_name("programs.txt").read_text())


@pytest.fixture(scope="module")
def programs(runner):
    return run_snippets(runner, PROGRAMS)


@pytest.mark.parametrize("text", PROGRAMS, ids=lambda text: text[:40])
def test_agrees_with_octave(programs, text):
    programs[text].assert_agrees()
