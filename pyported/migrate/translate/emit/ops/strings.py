"""Text: joining it, and ``printf`` templates as f-strings."""

import ast
from functools import reduce

from pyported.compat.formatting import CONVERSION, unescape
from pyported.migrate.kinds import TEXT, Form, Kind, Type
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_int, flattened
from pyported.migrate.translate.model import Refusal


def as_text(value: Code) -> Code:
    """``value`` as one line of text. Numbers count as character codes."""
    kind = value.kind
    if kind.type in (Type.TEXT, Type.UNKNOWN) and kind.form is not Form.MATRIX:
        return value
    if not kind.is_number:
        raise Refusal(f"using `{value}` as one line of text")
    if kind.form is Form.EMPTY:
        return constant("")
    if value.number:
        return constant(chr(int(value.number)))
    if kind.is_scalar:
        return code("chr({})", as_int(value), kind=TEXT.shaped(Form.SCALAR))
    return code("''.join(map(chr, {}))", as_int(flattened(value)), kind=TEXT)


def placeholder(value: Code, specification: str = "") -> Code:
    """``f"{value:specification}"``"""
    layout = ast.JoinedStr([ast.Constant(specification)]) if specification else None
    return Code(ast.JoinedStr([ast.FormattedValue(value.node, -1, layout)]), TEXT)


def fits_in_f_string(value: Code) -> bool:
    """Before Python 3.12, an f-string cannot hold every expression."""
    return not any(
        isinstance(node, ast.JoinedStr | ast.Lambda | ast.Starred)
        or (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and not node.value.isidentifier()
        )
        for node in ast.walk(value.node)
    )


def joined_text(pieces: list[Code]) -> Code:
    """One literal or f-string where that reads well, and otherwise a sum."""
    pieces = [piece for piece in pieces if piece.text != ""] or [constant("")]
    if len(pieces) == 1:
        return pieces[0].having(TEXT)
    computed = [piece for piece in pieces if not _is_literal(piece)]
    has_f_string = any(isinstance(piece.node, ast.JoinedStr) for piece in pieces)
    is_short_sum = len(pieces) == 2 and computed and not has_f_string
    if is_short_sum or len(computed) == len(pieces) or not all(map(fits_in_f_string, computed)):
        return reduce(lambda left, right: code("{} + {}", left, right, kind=TEXT), pieces)
    return _f_string(pieces)


def _is_literal(piece: Code) -> bool:
    return isinstance(piece.node, ast.Constant | ast.JoinedStr)


def _f_string(pieces: list[Code]) -> Code:
    values: list[ast.expr] = []
    for piece in pieces:
        node = (piece if _is_literal(piece) else placeholder(piece)).node
        for value in node.values if isinstance(node, ast.JoinedStr) else [node]:
            match values[-1:], value:
                case [ast.Constant(before)], ast.Constant(text):
                    values[-1] = ast.Constant(f"{before!s}{text!s}")
                case _:
                    values.append(value)
    is_plain = len(values) == 1 and isinstance(values[0], ast.Constant)
    return Code(values[0] if is_plain else ast.JoinedStr(values), TEXT)


def formatted(template: Code, args: list[Code], for_display: bool = False) -> Code:
    """What ``sprintf`` gives. Text that is only shown may spell Inf, NaN and 1e+06 Python's way."""
    if template.text is not None:
        text = unescape(template.text)
        if (direct := _as_f_string(text, args, for_display)) is not None:
            return direct
        if "\\" not in text:
            template = constant(text)
    return call_code("sprintf", as_text(template), *args, kind=TEXT)


def _as_f_string(template: str, args: list[Code], for_display: bool) -> Code | None:
    pieces, position, waiting = [], 0, list(args)
    for found in CONVERSION.finditer(template):
        pieces.append(constant(template[position : found.start()]))
        position = found.end()
        if found["type"] == "%":
            pieces.append(constant("%"))
            continue
        if not waiting or "*" in found[0]:
            return None
        value = waiting.pop(0)
        specification = _specification(found.groupdict(""), value, for_display)
        if specification is None or not fits_in_f_string(value):
            return None
        pieces.append(placeholder(value, specification))
    return None if waiting else joined_text([*pieces, constant(template[position:])])


def _specification(parts: dict[str, str], value: Code, for_display: bool) -> str | None:
    """Python's format for one conversion, if there is one that means the same."""
    flags, width, precision, type_ = (parts[k] for k in ("flags", "width", "precision", "type"))
    kind = value.kind
    if kind.type is Type.TEXT and kind.form is not Form.MATRIX:
        align = "<" if "-" in flags else ">"
        layout = align + width if width else ""
        return layout + precision if type_ == "s" else None
    is_real = kind.is_number and kind.type is not Type.COMPLEX
    if not (is_real and kind.is_scalar) or kind.nullable or "#" in flags:
        return None
    layout = _number_layout(flags, width)
    if type_ in "fFeEgG":
        return f"{layout}{'.0' if precision == '.' else precision}{type_}"
    return _integer_format(layout, kind, for_display) if type_ in "diu" and not precision else None


def _number_layout(flags: str, width: str) -> str:
    sign = next((flag for flag in "+ " if flag in flags), "")
    if "-" in flags and width:
        return f"<{sign}{width}"
    return f"{sign}{'0' if '0' in flags else ''}{width}"


def _integer_format(layout: str, kind: Kind, for_display: bool) -> str | None:
    """``%d``, which in Octave prints a fraction as ``%g`` would."""
    if kind.type is Type.INT and not layout:
        return ""
    if kind.type is not Type.FLOAT or kind.is_whole:
        return f"{layout}.0f"
    return f"{layout}g" if for_display else None
