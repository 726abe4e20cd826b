"""The two observers give the same record for the same program."""

import pytest

from pyported.observe.octave.observer import END_OF_SECTION, OctaveObserver
from pyported.observe.python.observer import PythonObserver
from pyported.runners import SCRIPT, Call, Job

pytestmark = pytest.mark.parity

OCTAVE = f"""\
clear all
n = input('How many? ');
{END_OF_SECTION}
n = 2 * n;
fprintf('Twice: '); disp(num2str(n));
plot([1 2], [5 n]);
error('stop here');
"""
PYTHON = """\
import matplotlib.pyplot as plt
n = int(input('How many? '))
# %%
n = 2 * n
print('Twice:', n)
plt.plot([1, 2], [5, n])
raise ValueError('stop here')
"""


def in_octave(runner, text, calls, seconds=5, answers=()):
    observer = OctaveObserver(runner, {"work.m": text.encode()}, {"work": text}, answers)
    return observer.observe(Job("work", calls, seconds), seeds=[0] * len(calls))


def test_a_script_is_seen_alike_up_to_its_error(runner, tmp_path):
    [octave] = in_octave(runner, OCTAVE, [SCRIPT], answers=["4"])
    (tmp_path / "work.py").write_text(PYTHON)
    observer = PythonObserver(tmp_path, answers=["4"], seconds=60, plots=True)
    python = observer.script("work", lambda namespace, section: {"n": namespace["n"]})
    for observed in octave.observed, python.observed:
        assert [section["n"] for section in observed.sections] == [4]
        assert "".join(observed.printed) == "Twice: 8\n"
        [series] = observed.marks
        assert (series.kind, [list(part) for part in series.data]) == ("line", [[1, 2], [5, 8]])
        assert observed.deliberate
    assert octave.observed.error == "work.m, line 7: stop here"
    assert python.observed.error.startswith("ValueError: stop here")


def test_after_two_hangs_octave_tries_no_further_call(runner):
    text = "function y = work(x)\n while x > 1, end\n y = x;"
    runs = in_octave(runner, text, [Call((x,)) for x in (2, 1, 2, 1)], seconds=0.2)
    late = "no end after 0.2 s"
    assert [run.observed.error for run in runs] == [late, "", late, "not tried"]
    assert runs[1].observed.outputs == [1]


def test_python_notes_a_changed_argument_and_leaves_the_callers_alone(tmp_path):
    (tmp_path / "work.py").write_text("def f(a, b):\n    b['x'].append(a)\n    return a\n")
    args = (float("nan"), {"x": []})
    assert PythonObserver(tmp_path).call("work", "f", args).observed.changed_arguments == [1]
    assert args[1] == {"x": []}


def test_each_frame_of_an_animation_is_a_picture_of_its_own(tmp_path):
    (tmp_path / "frames.py").write_text(
        "import matplotlib.pyplot as plt\n"
        "for draw in plt.semilogy, plt.plot:\n"
        "    plt.clf()\n"
        "    [line] = draw([1, 2], [3, 4])\n"
        "plt.clf()\n"
        "line.set_ydata([5, 6])\n"  # it is no longer shown
    )
    observer = PythonObserver(tmp_path, seconds=60, plots=True, renders=False)
    seen = observer.script("frames", lambda namespace, section: {}).observed
    assert (seen.error, len(seen.marks), seen.log_axes) == ("", 2, {1: "y", 2: ""})
