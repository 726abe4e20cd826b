"""What many entries share."""

from collections.abc import Callable
from dataclasses import replace

from pyported.migrate.kinds import Form, Kind, Type, outputs
from pyported.migrate.translate.emit.code import Code, code, tuple_code
from pyported.migrate.translate.emit.ops.convert import (
    as_count,
    as_float,
    as_matrix,
    as_number,
    flattened,
)
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall, builtin

ROW = Kind(Type.FLOAT, Form.ROW)
COLUMN = Kind(Type.FLOAT, Form.COLUMN)
MATRIX = Kind(Type.FLOAT, Form.MATRIX)

# How an argument is prepared, by its letter in a definition.
_PREPARE: dict[str, Callable[[Code], Code]] = {
    "x": as_number,
    "n": as_count,
    "v": lambda value: flattened(as_number(value)),
    "M": lambda value: as_matrix(as_number(value)),
    "F": lambda value: as_float(as_matrix(as_number(value))),
    "s": as_text,
    "*": lambda value: value,
}
_FORMS: dict[str, dict[int, Callable[[BuiltinCall], Code]]] = {}


def define(names: str, arguments: str, template: str, kind: Kind | Callable[..., Kind]) -> None:
    """Translate calls of ``names`` that have one argument for each letter of ``arguments``.

    The letters are x for numbers, n for a count, v for a 1-D array, M for a 2-D one, F for a 2-D
    one of floats, s for text and * for anything. ``kind`` is that of the result, or a function
    from the kinds of the arguments to it. A float result is complex if an argument is.
    """

    def translate(call: BuiltinCall) -> Code:
        args = [_PREPARE[letter](arg) for letter, arg in zip(arguments, call.args, strict=True)]
        kinds = [arg.kind for arg in call.args]
        result = kind if isinstance(kind, Kind) else kind(*kinds)
        return code(template, *args, kind=complex_if(result, *kinds))

    for name in names.split():
        _FORMS.setdefault(name, {})[len(arguments)] = translate
        builtin(name)(_by_argument_count)


def _by_argument_count(call: BuiltinCall) -> Code:
    form = _FORMS[call.name].get(len(call.args))
    if form is None:
        raise call.refuse(f"with {len(call.args)} arguments")
    return form(call)


def complex_if(kind: Kind, *sources: Kind | None) -> Kind:
    is_complex = any(source and source.type is Type.COMPLEX for source in sources)
    return replace(kind, type=Type.COMPLEX) if is_complex and kind.type is Type.FLOAT else kind


def like_first(first: Kind, *_: Kind) -> Kind:
    """Floats in the shape of the first argument, or in a row if that is one number."""
    return first.of(Type.FLOAT) if first.rank else ROW


def several(*parts: Code) -> Code:
    """Outputs that can each be worked out without the others."""
    return Code(tuple_code(*parts).node, outputs(*(part.kind for part in parts)), parts)
