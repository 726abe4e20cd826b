import pytest

from pyported.recording import record_driver
from pyported.runners import Program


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


def test_an_endless_driver_still_gives_calls_from_all_along_its_run(runner):
    recording = record(runner, "function y = f(x)\n y = x;", "for k = 1:1e9, f(k); end", 0.2)
    assert [call.args[0] for call in recording.calls["f"][:7]] == [1, 2, 3, 4, 8, 16, 32]
    assert recording.failure.identifier == "pyported:enough"
