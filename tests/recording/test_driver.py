import pytest

from pyported.errors import InputError
from pyported.recording import record_driver
from pyported.runners import Program
from pyported.values.text import case_literal


def record(runner, function, driver, seconds=10):
    program = Program("octave", {"f.m": function.encode(), "my demo.m": driver.encode()})
    return record_driver(runner, program, "my demo.m", ["f"], seconds)


@pytest.mark.parity
def test_arguments_nargout_results_and_captured_values(runner):
    function = "% Help.\nfunction [y, n] = f(g, x)\n y = g(x); n = nargout;\n"
    recording = record(
        runner, function, "k = 3; f(@(t) k * t, 2);\nclear all\n[a, b] = f(@sqrt, 9);"
    )
    first, second = recording.calls["f"]
    assert first.args[0].captured == {"k": 3}
    assert (first.args[1], first.values) == (2, (6,))
    assert (second.args[0].octave, second.nargout, second.values) == ("@sqrt", 2, (3, 2))
    assert recording.failure is None


def test_an_endless_driver_is_stopped_and_its_calls_are_kept(runner):
    recording = record(runner, "function y = f(x)\n y = x;", "for k = 1:1e9, f(k); end", 0.2)
    assert [call.args[0] for call in recording.calls["f"][:7]] == [1, 2, 3, 4, 5, 6, 7]
    assert recording.failure.identifier == "pyported:enough"


@pytest.mark.parity
def test_the_drivers_own_calls_are_told_from_inner_ones_and_errors_do_not_stop_it(runner):
    function = (
        "function y = f(n)\n if n < 0, error('no'); end\n y = 1;\n if n, y = n * f(n - 1); end"
    )
    driver = "f(30)  % deep\n(f(-1)), try, f(-2); end\nx = f(2);\nundefined_name\nf(3)"
    recording = record(runner, function, driver)
    own = [(call.args[0], call.ending) for call in recording.calls["f"] if call.site]
    assert own == [(30, "returned"), (-1, "uncaught"), (-2, "caught"), (2, "returned")]
    assert (recording.counts, recording.failure.line) == ({"f": 4}, 4)


def test_python_arguments_keep_their_exact_types(runner):
    calls = [
        "(1, 2.0, 'a'), [[], ()], None",
        "np.array([1, 2]), {3: (np.inf, True)}, 10**30",
        "{1, 2}, range(1, 3)",
    ]
    driver = "import numpy as np\nfrom mine import f\nf(0, c=1), f(0, last=1)\nf()\n"
    files = {
        "mine.py": b"def f(a, b=5, c=6, *, last=0):\n    return 1",
        "demo.py": (driver + "".join(f"f({call})\n" for call in calls)).encode(),
    }
    recording = record_driver(runner, Program("python", files), "demo.py", ["f"])
    written = [case_literal(call.args) for call in recording.calls["f"]]
    assert written == ["(0, 5, 1)", "()", *(f"({c.replace('10**30', str(10**30))})" for c in calls)]
    assert recording.counts == {"f": 6}


def test_a_syntax_error_in_a_python_driver_has_its_line(runner):
    with pytest.raises(InputError, match=r"demo\.py, line 2: "):
        record_driver(runner, Program("python", {"demo.py": b"x = 1\nf(1 2)"}), "demo.py", ["f"])
