"""Everything that docs/matlab.md lists works, with the same results on every Octave."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from pyported.runners import Call, Job, Program
from pyported.runners.matlab.library import ROUTED, function_names
from pyported.syntax.dialect import declaring

pytestmark = pytest.mark.parity

HERE = Path(__file__).parent
FILES = {
    "marks.csv": "id,mark\r\n1,2.5\r\n2,absent\r\n",
    "ragged.csv": "1,2\n3,4\n5\n",
    "commas.csv": "1,5;2,25\n3;4\n",
    "mixed.txt": "1\t2\n3 4\n",
    "indexed.csv": "i,j\n1,2\n3,4\n",
    "spaced.txt": "time (s), height (m)\n1 2 NaN\n3 4 NaN\n",
    "scaled.m": """function y = scaled(x, factor)
        arguments
            x (1,:) double  % a comment
            factor (1,1) {mustBeNumeric, mustBePositive} = 10
        end
        y = x * factor;""",
    "styled.m": """function y = styled(a, ...
            b, options)
        arguments
            a
            b = 2 * a
            options.Style char {mustBeMember(options.Style, {'plain', 'bold'})} = 'plain'
            options.Width
        end
        y = {nargin, a, b, options.Style, isfield(options, 'Width')};
        end""",
    "pairs.m": """function total = pairs(a, b)
        arguments (Repeating)
            a double
            b {mustBeInteger}
        end
        total = [a{:}] * [b{:}]';
        end""",
    "rounded.m": """function y = rounded(x)
        arguments (Output)
            y int8
        end
        y = 0;
        if x < 0, return, end
        y = x;  % converted on the way out
        end""",
    "greeting.m": """function text = greeting(name)
        arguments, name string, end
        text = char('Hello, ' + name);
        end""",
    # Strings leave Octave as characters, so this says which values were strings.
    "shown.m": """function value = shown(value)
        if iscell(value), value = cellfun(@shown, value, 'UniformOutput', false);
        elseif isstring(value), value = struct('strings', {cellstr(value)});
        end""",
}


class Example(NamedTuple):
    entries: list[str]
    code: str
    expected: str
    raises: bool
    dialect: str | None


def read_examples():
    for line in (HERE / "examples.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            entries = line.split()[1:]
        elif line and not line.startswith("#"):
            code, arrow, expected = re.split(" (=>|!!) ", line.removeprefix("* "))
            only_matlab = line.startswith("*") or '"' in line
            for dialect in ["matlab"] if only_matlab else ["matlab", None]:
                yield Example(entries, code, expected, arrow == "!!", dialect)


EXAMPLES = list(read_examples())


def as_function(number, example):
    # The last statement starts after the last semicolon outside brackets and quotes.
    depth = start = 0
    for found in re.finditer(r"""(?<![\w)\]}])'[^']*'|"[^"]*"|[][(){};]""", example.code):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] == ";" and not depth:
            start = found.end()
    expected = "0" if example.raises else example.expected
    text = f"""function [got, expected] = example{number}()
        A = [1 2; 3 4]; B = reshape(1:8, 2, 2, 2); N = [1 NaN; 3 4];
        {example.code[:start]} got = {example.code[start:]};
        got = shown(got); expected = shown({expected});"""
    return declaring(text, example.dialect)


@pytest.fixture(scope="module")
def outcomes(runner):
    texts = {f"example{n}.m": as_function(n, example) for n, example in enumerate(EXAMPLES)}
    files = {name: text.encode() for name, text in (FILES | texts).items()}
    calls = [Call((name.removesuffix(".m"),), nargout=2) for name in texts]
    return runner.run(Program("octave", files), [Job("feval", calls, seconds=60)])[0]


def assert_same(got, expected):
    assert type(got) is type(expected)
    if isinstance(expected, dict):
        assert_same(got["strings"], expected["strings"])
    elif isinstance(expected, str):
        assert got == expected
    else:
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
        if expected.dtype == object:
            for pair in zip(got.flat, expected.flat, strict=True):
                assert_same(*pair)
        elif expected.dtype == float:
            np.testing.assert_allclose(got, expected, rtol=1e-13)
        else:
            np.testing.assert_array_equal(got, expected)


def test_every_example_gives_its_documented_result(outcomes):
    wrong = []
    for example, outcome in zip(EXAMPLES, outcomes, strict=True):
        try:
            if example.raises:
                assert outcome.error and example.expected in outcome.error.message, outcome
            else:
                assert not outcome.error, outcome.error.message
                assert_same(*outcome.values)
        except AssertionError as error:
            wrong.append(
                f"{example.code} ({example.dialect}): {' '.join(str(error).split())[:300]}"
            )
    assert not wrong, "\n".join(wrong)


def test_the_table_the_library_and_the_examples_list_the_same():
    manual = (HERE.parents[2] / "docs" / "matlab.md").read_text(encoding="utf-8")
    table = manual.partition("## What is supported")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", table))))
    assert listed == {entry for example in EXAMPLES for entry in example.entries}
    assert listed >= function_names() | ROUTED.keys() - {"ode23", "ode45"}
    for name in filter(str.isidentifier, listed - {"arguments"}):
        assert any(f"{name}(" in example.code for example in EXAMPLES), name
