"""Values as text: literals to paste into either language, and short descriptions."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from pyported.values import Array, Handle, Row, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell, is_huge_int, is_numeric, is_sparse, is_struct_array


def number_text(number: Any, digits: int | None = None) -> str:
    """As Octave spells it. Without ``digits``, the shortest text that gives the same number."""
    if np.iscomplexobj(number):
        real, imaginary = number_text(number.real, digits), number_text(number.imag, digits)
        if not np.isfinite(number):
            return f"complex({real},{imaginary})"
        return f"{real}{'' if imaginary.startswith('-') else '+'}{imaginary}i"
    text = repr(float(number)) if digits is None else f"{float(number):.{digits}g}"
    return text.removesuffix(".0").replace("nan", "NaN").replace("inf", "Inf")


def describe(value: Value) -> str:
    """A value's size and kind, in a few words."""
    if is_huge_int(value):
        return "a whole number too large for a float"
    held = to_octave(value)
    if isinstance(held, str):
        return f"the text {held[:60]!r}{'...' if len(held) > 60 else ''}"
    if isinstance(held, Mapping):
        return f"a struct with fields {', '.join(sorted(map(str, held)))[:200]}"
    if isinstance(held, Handle):
        return f"the function {held.octave[:60]}"
    if not (isinstance(held, np.ndarray) or is_sparse(held)):
        return f"a {type(held).__name__}"
    if held.shape == (1, 1) and is_numeric(held):
        return "a single number"
    kind = {"O": "cell", "V": "struct array", "U": "block of text"}.get(held.dtype.kind, "array")
    return f"a {'x'.join(map(str, held.shape))} {kind}"


def octave_literal(value: Value, digits: int | None = None) -> str:
    """An Octave expression for the value, exact unless ``digits`` is given."""
    held = to_octave(value)

    def literal(item: Value) -> str:
        return octave_literal(item, digits)

    if isinstance(held, str):
        return _characters(held)
    if isinstance(held, Handle):
        if not held.captured:
            return held.octave
        values = ", ".join(map(literal, held.captured.values()))
        return f"feval(@({', '.join(held.captured)}) {held.octave}, {values})"
    if isinstance(held, Mapping):
        return f"struct({', '.join(f'{literal(k)}, {{{literal(v)}}}' for k, v in held.items())})"
    if is_sparse(held):
        entries = held.tocoo()
        columns: list[Value] = [entries.row + 1.0, entries.col + 1.0, entries.data, *held.shape]
        return f"sparse({', '.join(map(literal, columns))})"
    if (names := held.dtype.names) is not None:
        return f"struct({', '.join(f'{literal(name)}, {literal(held[name])}' for name in names)})"
    if held.dtype == object:
        return _octave_array(held, "{}", ", ", lambda item: _bracketed(literal(item)))
    if held.dtype.kind == "U":
        return _octave_array(held, "[]", " ", lambda letter: literal(str(letter)))
    text = _octave_array(held, "[]", " ", lambda number: number_text(number, digits))
    if held.dtype.kind in "biu":
        return f"{'logical' if held.dtype == bool else held.dtype.name}({text})"
    return f"single({text})" if held.dtype in (np.float32, np.complex64) else text


def _characters(text: str) -> str:
    """In single quotes, as double ones would make a string in MATLAB."""
    pieces = [
        f"char({ord(control)})" if control else "'" + plain_text.replace("'", "''") + "'"
        for control, plain_text in re.findall(r"([\x00-\x1f\x7f])|([^\x00-\x1f\x7f]+)", text)
    ]
    return f"[{' '.join(pieces)}]" if len(pieces) > 1 else "".join(pieces) or "''"


def _bracketed(literal: str) -> str:
    # Inside braces, a space would end an anonymous function's body.
    return f"({literal})" if literal.startswith("@") else literal


def _octave_array(array: Array, brackets: str, gap: str, text: Callable[[Any], str]) -> str:
    size = ", ".join(map(str, array.shape))
    if array.size == 0:
        return f"{'cell' if brackets == '{}' else 'zeros'}({size})"
    if array.ndim > 2:
        row = array.reshape(1, -1, order="F")
        return f"reshape({_octave_array(row, brackets, gap, text)}, {size})"
    rows = "; ".join(gap.join(map(text, row)) for row in array)
    return rows if array.size == 1 and brackets == "[]" else brackets[0] + rows + brackets[1]


def python_literal(value: Value, digits: int | None = None) -> str:
    """A Python expression for the value as Python code gets it. It may use ``np`` and ``scipy``."""

    def literal(item: Value) -> str:
        return python_literal(item, digits)

    if isinstance(value, Row):
        return literal(np.ravel(value.values))
    if isinstance(value, Handle):
        bound = ", ".join(f"{name}={literal(item)}" for name, item in value.captured.items())
        return f"(lambda {bound}: {value.python})()" if bound else value.python or value.octave
    if text := container_literal(value, literal):
        return text
    if is_sparse(value):
        entries = value.tocoo()
        data = f"({literal(entries.data)}, ({literal(entries.row)}, {literal(entries.col)}))"
        return f"scipy.sparse.csc_array({data}, shape={value.shape})"
    if isinstance(value, np.ndarray) and value.ndim:
        if digits is None and value.size and value.dtype == np.float64:  # far quicker than by item
            return f"np.array({_with_numpy_names(repr(value.tolist()))})"
        return _python_array(value, literal)
    if isinstance(value, np.generic) and not _is_implied(value.dtype):
        return f"np.{value.dtype.name}({literal(value.item())})"
    value = value.item() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float):
        return _with_numpy_names(repr(value if digits is None else float(f"{value:.{digits}g}")))
    return repr(value)


def _with_numpy_names(floats: str) -> str:
    return floats.replace("nan", "np.nan").replace("inf", "np.inf")


def call_literal(name: str, args: Iterable[Value], language: str) -> str:
    """A call of the function ``name``, in "octave" or in "python"."""
    literal = octave_literal if language == "octave" else python_literal
    return f"{name}({', '.join(map(literal, args))})"


def case_literal(value: Value) -> str:
    """A Python expression for the value as a ``Case`` holds it, with ``Row`` and ``Handle``."""
    if isinstance(value, Row):
        return f"Row({case_literal(np.asarray(value.values))})"
    if isinstance(value, Handle):
        captured = f", {case_literal(value.captured)}" if value.captured else ""
        return f"Handle({value.octave!r}, {value.python!r}{captured})"
    return container_literal(value, case_literal) or python_literal(value)


def container_literal(value: object, literal: Callable[[Any], str]) -> str | None:
    """A Python expression for a dict, list, tuple, cell or struct array, or else None.

    ``literal`` writes each item.
    """
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if is_cell(value):
        return f"np.fromiter({literal(list(value.flat))}, object).reshape({value.shape})"
    if is_struct_array(value):
        items = ", ".join(str(container_literal(tuple(item), literal)) for item in value.flat)
        return f"np.fromiter([{items}], {value.dtype.descr}).reshape({value.shape})"
    return None


def _python_array(array: Array, literal: Callable[[Value], str]) -> str:
    if array.size == 0:
        is_plain = array.dtype == np.float64 or array.dtype.kind in "SU"
        return f"np.zeros({array.shape}{'' if is_plain else f', {array.dtype.name!r}'})"
    dtype = "" if _is_implied(array.dtype) else f", np.{array.dtype.name}"
    return f"np.array({literal(array.tolist())}{dtype})"


def _is_implied(dtype: np.dtype[Any]) -> bool:
    """Whether NumPy gives this type to Python's own numbers or text."""
    return dtype in (np.float64, np.int64, np.complex128, bool) or dtype.kind in "SU"
