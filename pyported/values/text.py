"""Values as text: literals to paste into either language, and short descriptions."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyported.values import Handle, Row, Value
from pyported.values.convert import to_octave
from pyported.values.predicates import is_sparse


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
    """Its size and kind, in a few words."""
    value = to_octave(value)
    if isinstance(value, str):
        return f"the text {value[:60]!r}{'...' if len(value) > 60 else ''}"
    if isinstance(value, Mapping):
        return f"a struct with fields {', '.join(sorted(map(str, value)))[:200]}"
    if isinstance(value, Handle):
        return f"the function {value.octave[:60]}"
    if not hasattr(value, "shape"):
        return f"a {type(value).__name__}"
    if value.shape == (1, 1) and value.dtype.kind in "biufc":
        return "a single number"
    kind = {"O": "cell", "V": "struct array", "U": "block of text"}.get(value.dtype.kind, "array")
    return f"a {'x'.join(map(str, value.shape))} {kind}"


def octave_literal(value: Value, digits: int | None = None) -> str:
    """An Octave expression for the value, exact unless ``digits`` is given."""
    value = to_octave(value)

    def literal(item: Value) -> str:
        return octave_literal(item, digits)

    if isinstance(value, str):
        return '"' + re.sub(r'[\\"\x00-\x1f\x7f]', _octave_escape, value) + '"'
    if isinstance(value, Handle):
        if not value.captured:
            return value.octave
        names, values = ", ".join(value.captured), ", ".join(map(literal, value.captured.values()))
        return f"feval(@({names}) {value.octave}, {values})"
    if isinstance(value, Mapping):
        return f"struct({', '.join(f'{literal(k)}, {{{literal(v)}}}' for k, v in value.items())})"
    if is_sparse(value):
        entries = value.tocoo()
        columns = (entries.row + 1.0, entries.col + 1.0, entries.data, *value.shape)
        return f"sparse({', '.join(map(literal, columns))})"
    if (names := value.dtype.names) is not None:
        return f"struct({', '.join(f'{literal(name)}, {literal(value[name])}' for name in names)})"
    if value.dtype == object:
        return _octave_array(value, "{}", ", ", lambda item: _bracketed(literal(item)))
    if value.dtype.kind == "U":
        return _octave_array(value, "[]", " ", lambda letter: literal(str(letter)))
    text = _octave_array(value, "[]", " ", lambda number: number_text(number, digits))
    if value.dtype.kind in "biu":
        return f"{'logical' if value.dtype == bool else value.dtype.name}({text})"
    return f"single({text})" if value.dtype in (np.float32, np.complex64) else text


def _octave_escape(found: re.Match[str]) -> str:
    return {"\\": r"\\", '"': r"\"", "\n": r"\n"}.get(found[0], f"\\{ord(found[0]):03o}")


def _bracketed(literal: str) -> str:
    # Inside braces, a space would end an anonymous function's body.
    return f"({literal})" if literal.startswith("@") else literal


def _octave_array(array: NDArray[Any], brackets: str, gap: str, text: Callable[[Any], str]) -> str:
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
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{name!r}: {literal(item)}' for name, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if is_sparse(value):
        entries = value.tocoo()
        data = f"({literal(entries.data)}, ({literal(entries.row)}, {literal(entries.col)}))"
        return f"scipy.sparse.csc_array({data}, shape={value.shape})"
    if isinstance(value, np.ndarray) and value.ndim:
        return _python_array(value, literal)
    value = value.item() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float):
        text = repr(value if digits is None else float(f"{value:.{digits}g}"))
        return text.replace("nan", "np.nan").replace("inf", "np.inf")
    return repr(value)


def _python_array(array: NDArray[Any], literal: Callable[[Value], str]) -> str:
    if array.dtype.kind in "OV":
        items = ", ".join(
            f"({', '.join(map(literal, item))},)" if array.dtype.names else literal(item)
            for item in array.flat
        )
        dtype = array.dtype.descr if array.dtype.names else "object"
        return f"np.fromiter([{items}], {dtype}).reshape({array.shape})"
    if array.size == 0:
        return f"np.zeros({array.shape})"
    usual = array.dtype in (np.float64, np.int64, np.complex128, bool) or array.dtype.kind == "U"
    return f"np.array({literal(array.tolist())}{'' if usual else f', np.{array.dtype.name}'})"
