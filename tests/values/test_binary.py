import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.errors import InputError
from pyported.runners import Call, Job, Program
from pyported.runners.records import read_outcomes
from pyported.values import Handle, Row
from pyported.values.binary import decode_file, encode_file
from pyported.values.compare import difference
from pyported.values.text import octave_literal, python_literal
from pyported.values.tolerance import EXACT, Tolerance
from tests.runners.programs import octave
from tests.values.strategies import values

ECHO = Program(
    "octave",
    {
        "same.m": b"function [y, kind] = same(x)\n y = x; kind = [class(x) mat2str(size(x))];",
        "evaluate.m": b"function y = evaluate(text)\n y = eval(text);",
        "apply.m": b"function y = apply(f, x)\n y = f(x);",
    },
)


def call(runner, name, *args, nargout=1):
    [[outcome]] = runner.run(ECHO, [Job(name, [Call(args, nargout)])])
    assert outcome.error is None
    return outcome.values


@pytest.mark.parity
@settings(max_examples=60)
@given(value=values)
def test_values_survive_a_trip_through_octave_as_data_and_as_text(runner, value):
    assert difference(value, call(runner, "same", value)[0], EXACT) is None
    assert difference(value, call(runner, "evaluate", octave_literal(value))[0], EXACT) is None


@given(values)
def test_python_literals_give_the_value_back(value):
    import scipy.sparse

    again = eval(python_literal(value), {"np": np, "scipy": scipy})
    assert difference(value, again, EXACT) is None


@pytest.mark.parametrize(
    "value", [np.uint8(200), np.float32(0.1), np.zeros(0, int), np.zeros((0, 2), bool)], ids=repr
)
def test_python_literals_keep_the_class_of_scalars_and_empty_arrays(value):
    again = eval(python_literal(value), {"np": np})
    assert (type(again), again.dtype, again.shape) == (type(value), value.dtype, value.shape)
    assert again.tobytes() == value.tobytes()


@pytest.mark.parity
@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (3, "double[1 1]"),
        (np.int64(3), "double[1 1]"),
        (np.arange(3), "double[3 1]"),
        (Row([1, 2]), "double[1 2]"),
        (np.ones((1, 2), bool), "logical[1 2]"),
        ([1, "a"], "cell[1 2]"),
        (np.array([["a", "b"], ["c", "d"]]), "char[2 2]"),
        (np.zeros((1, 3), [("a", object)]), "struct[1 3]"),
    ],
)
def test_what_octave_receives(runner, value, kind):
    assert call(runner, "same", value, nargout=2)[1] == kind


@pytest.mark.parity
@pytest.mark.parametrize(
    "expression",
    [
        "0:0.1:0.3",
        "5:-2:0",
        "3:2",
        "0 * (1:3)",
        "eye(2, 3)",
        "diag([1i 2])",
        "eye(3)(:, [2 3 1])",
        "eye(3)([2 3 1], :)",
        "find([0 1 1])",
        "repmat([-3 200], 1, 5000)",
        "sparse([1 0; 0 2]) > 1",
    ],
)
def test_compact_forms_equal_their_full_matrices(runner, expression):
    (compact,) = call(runner, "evaluate", expression)
    (full,) = call(runner, "evaluate", f"full([{expression}]) + 0.5")
    assert difference(full - 0.5, compact, Tolerance(rtol=0, atol=1e-15)) is None


@pytest.mark.parity
def test_handles_carry_what_they_captured(runner):
    handle = Handle("@(x) x .^ 2 - a", captured={"a": 2})
    assert call(runner, "apply", handle, 3)[0] == 7
    assert call(runner, "apply", Handle("@cos"), 0)[0] == 1
    assert call(runner, "same", handle)[0].captured["a"] == 2


@settings(max_examples=400)
@given(values, st.data())
def test_damaged_results_give_only_clear_errors(value, data):
    encoded = bytearray(encode_file({"record": [value]}))
    for _ in range(data.draw(st.integers(1, 4))):
        encoded[data.draw(st.integers(11, len(encoded) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(InputError):
        decode_file(bytes(encoded))
    for outcome in read_outcomes(bytes(encoded), 2):
        for result in outcome.values:
            difference(value, result)


def test_a_few_bytes_cannot_ask_for_all_memory():
    kind = b"double_range"
    start = encode_file({"r": 1})[:22] + struct.pack("<i", len(kind)) + kind
    with pytest.raises(InputError, match="stand for more than"):
        decode_file(start + b"\x07" + struct.pack("<3d", 1, 1e15, 1))


def test_deep_nesting_is_refused():
    value = 1
    for _ in range(60):
        value = [value]
    with pytest.raises(InputError, match="nested"):
        decode_file(encode_file({"r": value}))


@pytest.mark.parity
def test_a_range_has_the_elements_that_octave_gives_it(runner):
    body = """
        y = {};
        for first = [-1.1 0 0.3 1e6], for step = [0.001 0.1 -0.7 1/3], for count = -1:20
          range = first:step:first + count * step;
          y(end + 1, :) = {range, [range, 0](1:end - 1)};
        end, end, end
    """
    for stored, expanded in octave(runner, body).values[0]:
        assert difference(expanded, stored, Tolerance(rtol=1e-15, atol=1e-15)) is None


@pytest.mark.parity
def test_bytes_that_are_not_utf8_stay_distinct_and_return_to_octave(runner):
    codes = ["char([65 200])", "char([65 201])", "char([65 195 136])", r"'A\xc8'"]
    texts = [call(runner, "evaluate", code)[0] for code in codes]
    assert len({text.encode() for text in texts}) == len(codes)
    assert difference(texts[0], texts[1])
    assert "\ufffd" in texts[0]  # by which migrate knows that the text was not UTF-8
    [returned] = call(runner, "apply", Handle("@double"), texts[0] + "é")
    assert returned.tolist() == [[65, 200, 195, 169]]
