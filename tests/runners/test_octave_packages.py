"""Octave's packages. .ci/run installs them. Expected values are from the definitions."""

import math

import pytest
from numpy.testing import assert_allclose

from pyported.runners import Call, Job, Program, find_octave
from pyported.runners.octave_packages import (
    LOADED_ON_NEED,
    installed_packages,
    package_advice,
    with_packages,
)
from pyported.values import Handle

pytestmark = pytest.mark.skipif(
    not installed_packages(find_octave()).keys() >= set(LOADED_ON_NEED),
    reason="Octave's packages are not installed",
)


def program(body, **others):
    texts = {"f": f"function y = f(x)\n{body}\nend\n", **others}
    files = {f"{name}.m": text.encode() for name, text in texts.items()}
    return Program("octave", files, usual_names=True)


def value(runner, code, argument=0.0):
    [[outcome]] = runner.run(code, [Job("f", [Call((argument,))])])
    assert outcome.returned, outcome
    return outcome.values[0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y = butter(1, 0.5);", [[0.5, 0.5]]),
        ("y = normpdf(x);", 1 / math.sqrt(2 * math.pi)),
        ("y = dcgain(tf(6, [1 2]));", 3),
        ("y = max(bwlabel([1 0 1 0 1]));", 3),
        ("y = lsqnonlin(@(t) t - 2, x);", 2),
    ],
)
def test_each_package_is_loaded_on_need(runner, body, expected):
    assert_allclose(value(runner, program(body)), expected, rtol=1e-6)


def test_a_handle_among_the_arguments_may_need_one(runner):
    assert value(runner, program("y = x(0);"), Handle("@(t) normcdf(t)")) == 0.5


@pytest.mark.parametrize("start", ["", "pkg load statistics"])
def test_the_programs_own_functions_stay_in_front(runner, start):
    own = {name: f"function y = {name}(x)\ny = 10;\nend\n" for name in ("pca", "mean")}
    code = program(f"{start}\ny = normcdf(0) + pca(1) + mean(1);", **own)
    assert value(runner, code) == 20.5


def test_a_package_is_gone_for_the_next_program(runner):
    """Even in a block that shares processes, and with the same file names."""
    with runner.one_author():
        assert "packages" in value(runner, program("normcdf(0); y = which('mean');"))
        assert "packages" not in value(runner, program("y = which('mean');"))


def test_a_package_that_fails_to_load_leaves_the_programs_files_in_reach(runner):
    body = "try, __pyported_packages__('absent'); end\ny = other();"
    assert value(runner, program(body, other="function y = other()\ny = 7;\nend\n")) == 7


def test_plain_code_is_left_as_it_is():
    code = program("sigma(1) = mean(x); % range(x)\ny = pca(sigma(1));", pca="")
    assert with_packages(code, Job("f", []), find_octave()) is code


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("y = eval([char(98) 'utter' char(40) '1)']);", "Add `pkg load signal`"),
        ("pkg load absent", "apt-get install octave-absent"),
        ("y = qammod(1, 4);", "qammod needs Octave's communications package"),
        ("y = sigma + 1;", ""),
        ("y = buter(1);", ""),
    ],
)
def test_an_error_names_the_package_only_if_one_would_help(runner, line, advice):
    [[outcome]] = runner.run(program(line), [Job("f", [Call((0.0,))])])
    given = package_advice(outcome.error.message, line)
    assert advice in given
    assert bool(given) == bool(advice)


def test_a_function_whose_package_octave_does_not_name():
    assert "octave-image" in package_advice("'psnr' undefined", "y = psnr(a, b);")
