"""Text: joining it, and ``printf`` templates as f-strings."""

import ast

from pyported.compat.formatting import CONVERSION, unescape
from pyported.migrate.kinds import TEXT, Form, Type
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_int, flattened
from pyported.migrate.translate.model import Refusal


def as_text(value: Code) -> Code:
    """Numbers count as character codes."""
    kind = value.kind
    if kind.type in (Type.TEXT, Type.UNKNOWN) and kind.form is not Form.MATRIX:
        return value
    if not kind.is_number:
        raise Refusal(f"using `{value}` as one line of text")
    if kind.form is Form.EMPTY:
        return constant("")
    if kind.is_scalar:
        one = TEXT.shaped(Form.SCALAR)
        return (
            constant(chr(int(value.number)))
            if value.number
            else code("chr({})", as_int(value), kind=one)
        )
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
    literal = [isinstance(piece.node, ast.Constant | ast.JoinedStr) for piece in pieces]
    is_short_sum = (
        len(pieces) == 2
        and not all(literal)
        and not any(isinstance(piece.node, ast.JoinedStr) for piece in pieces)
    )
    embeddable = all(
        fixed or fits_in_f_string(piece) for fixed, piece in zip(literal, pieces, strict=True)
    )
    if is_short_sum or not any(literal) or not embeddable:
        total = pieces[0]
        for piece in pieces[1:]:
            total = code("{} + {}", total, piece, kind=TEXT)
        return total
    values: list[ast.expr] = []
    for fixed, piece in zip(literal, pieces, strict=True):
        node = piece.node if fixed else placeholder(piece).node
        for value in node.values if isinstance(node, ast.JoinedStr) else [node]:
            if values and isinstance(value, ast.Constant) and isinstance(values[-1], ast.Constant):
                value = ast.Constant(f"{values.pop().value!s}{value.value!s}")  # type: ignore[attr-defined]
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
    align = "<" if "-" in flags and width else ""
    if kind.type is Type.TEXT and kind.form is not Form.MATRIX:
        return f"{align or ('>' if width else '')}{width}{precision}" if type_ == "s" else None
    if (
        not (kind.is_scalar and kind.is_number)
        or kind.type is Type.COMPLEX
        or kind.nullable
        or "#" in flags
    ):
        return None
    sign = "+" if "+" in flags else " " if " " in flags else ""
    start = f"{align}{sign}{'0' if '0' in flags and not align else ''}{width}"
    if type_ in "fFeEgG":
        return f"{start}{'.0' if precision == '.' else precision}{type_}"
    if type_ not in "diu" or precision:
        return None
    if kind.type is Type.INT and not start:
        return ""
    if kind.type is not Type.FLOAT or kind.is_whole:
        return f"{start}.0f"
    return f"{start}g" if for_display else None
