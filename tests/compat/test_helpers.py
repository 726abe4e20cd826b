"""The run-time helpers against Octave, on drawn inputs."""

import numpy as np
import pytest

from pyported import compat
from pyported.compat.functions import _BUILT_IN
from pyported.runners import Call, Job, Program
from pyported.values.compare import difference
from pyported.values.tolerance import Tolerance

pytestmark = pytest.mark.parity

PROGRAM = Program("octave", {"steps.m": b"function r = steps(a, s, b)\nr = [a:s:b];\nend"})
rng = np.random.default_rng(7)
NUMBERS = [
    *(rng.normal(size=30) * 10.0 ** rng.integers(-6, 9, 30)),
    *[0, -3, 1e10, 123456789, 0.5, -2.5, 99999.5, np.inf, -np.inf, np.nan],
]
TEMPLATES = ["%d", "%5d|", "%-8.2f|", "%g", "%+e", "%08.3f", "a%%b%i\\n"]
STEPS = [
    (start, step, start + step * count + slack)
    for start, step, count in zip(
        rng.integers(-20, 20, 40) / 10,
        rng.choice([0.1, 0.3, -0.1, 0.05, 1 / 3, 1e-3], 40),
        rng.integers(0, 30, 40),
        strict=True,
    )
    for slack in (0, 1e-4)
]
SIGNED = ["--1", "+-1", "- -1", "-- 1", "---1", "-inf", "--inf", "-1d2"]
INTEGERS = [("%u", 1e19), ("%x", 1e19), ("%u", 1e20), ("%d", -(2.0**63)), ("%#x", 0), ("%+u", 8)]
CASES = {
    "round": (compat.round_half_away, [(x,) for x in NUMBERS]),
    "int8": (lambda x: compat.saturate(x, np.int8), [(x,) for x in NUMBERS]),
    "num2str": (compat.num2str, [(x,) for x in NUMBERS]),
    "mat2str": (compat.mat2str, [(x,) for x in NUMBERS]),
    "sprintf": (
        compat.sprintf,
        [(template, x) for template in TEMPLATES for x in NUMBERS] + INTEGERS,
    ),
    "str2double": (compat.str2double, [(text,) for text in SIGNED]),
    "isequal": (compat.is_equal, [("a", 97), ("a", 98), ("ab", "ab"), ("é", 233), (97, "a")]),
    "steps": (lambda start, step, stop: compat.inclusive_range(start, stop, step), STEPS),
    "magic": (compat.magic, [(n,) for n in range(1, 15)]),
}


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_octave(runner, name):
    helper, cases = CASES[name]
    [outcomes] = runner.run(PROGRAM, [Job(name, [Call(args) for args in cases])])
    differing = {
        args: str(found)
        for args, outcome in zip(cases, outcomes, strict=True)
        if (
            found := difference(outcome.values[0], helper(*args), Tolerance(rtol=1e-14, atol=1e-15))
        )
    }
    assert differing == {}


def test_natural_keeps_the_rank_of_named_fields():
    loaded = {"one": np.ones((1, 1)), "few": np.ones((1, 1)), "row": np.ones((1, 3))}
    shapes = {k: np.shape(v) for k, v in compat.natural(loaded, ranks={"few": 1}).items()}
    assert shapes == {"one": (), "few": (1,), "row": (3,)}


def test_grow_gives_each_new_struct_fields_of_its_own():
    structs = compat.grow([], 2, fill={"seen": []})
    structs[0]["seen"].append(1)
    assert structs[1] == {"seen": []}


def test_str2double_of_too_large_a_number_is_nan():
    assert np.isnan(compat.str2double("1e400"))


def test_octal_with_a_prefix_is_refused():
    with pytest.raises(ArithmeticError, match="%#o"):
        compat.sprintf("%#o", 8)


@pytest.mark.parametrize("name", ["round", "std", "sum", "size", "nonesuch"])
def test_a_name_that_means_something_else_in_numpy_is_refused(name):
    with pytest.raises(ArithmeticError, match=name):
        compat.function_named(name)


def test_functions_called_by_name_agree_with_octave(runner):
    names = sorted(_BUILT_IN)
    cases = [
        (name, x, 2.0) if name == "hypot" else (name, x) for name in names for x in (2.5, -2.5)
    ]
    [outcomes] = runner.run(PROGRAM, [Job("feval", [Call(args) for args in cases])])
    for (name, *args), outcome in zip(cases, outcomes, strict=True):
        got = compat.function_named(name)(*args)
        assert not difference(outcome.values[0], got, Tolerance(rtol=1e-14, atol=0)), name
