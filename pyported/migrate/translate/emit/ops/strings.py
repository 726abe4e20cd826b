"""Text: joining it, and ``printf`` templates as f-strings."""

import ast
import re
from functools import reduce
from typing import NamedTuple

from pyported.compat.formatting import CONVERSION, sprintf, unescape
from pyported.migrate.kinds import TEXT, Form, Type
from pyported.migrate.translate.emit.code import Code, Flattened, call_code, code, constant
from pyported.migrate.translate.emit.ops.convert import as_int, as_matrix, flattened, is_character
from pyported.migrate.translate.model import Refusal

_LIKE_INF_OR_NAN = re.compile("inf|nan|na(%|$)")

TEXT_ROWS = TEXT.shaped(Form.MATRIX)


def from_codes(codes: Code) -> Code:
    """The characters that have these codes, in one row or in several."""
    if codes.kind.form not in (Form.COLUMN, Form.MATRIX):
        return as_text(codes)
    return code("_from_code_table({})", as_matrix(codes), kind=TEXT_ROWS)


def transposed_text(text: Code) -> Code:
    """The columns of ``text`` as rows. Those of one line are its characters."""
    if text.kind.form is not Form.MATRIX:
        return code("list({})", text, kind=TEXT_ROWS, origin=Flattened(text))
    if isinstance(text.origin, Flattened):
        return text.origin.array
    return code("[''.join(column) for column in zip(*{})]", text, kind=TEXT_ROWS)


def as_text(value: Code) -> Code:
    """``value`` as one line of text. Numbers count as character codes."""
    kind = value.kind
    if kind.type in (Type.TEXT, Type.UNKNOWN) and kind.form is not Form.MATRIX:
        return value
    if not kind.is_number:
        raise Refusal(f"using `{value}` as one line of text")
    if kind.form is Form.EMPTY:
        return constant("")
    if kind.form in (Form.COLUMN, Form.MATRIX, Form.ARRAY) and not kind.data_dependent:
        raise Refusal(f"making text in several rows of `{value}`")
    if value.number and value.number > 0:
        return constant(chr(int(value.number)))
    if kind.is_scalar:
        return code("_char({})", value, kind=TEXT.shaped(Form.SCALAR))
    return code("_char({})", flattened(value), kind=TEXT)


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
            and not re.fullmatch(r"[\w.+<]+", node.value)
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
    """What ``sprintf`` gives. Text that is only shown may spell Inf and NaN Python's way."""
    for arg in args:
        is_text = arg.kind.type is Type.TEXT and arg.kind.form is not Form.MATRIX
        if not (is_text or arg.kind.is_number or arg.kind.type in (Type.UNKNOWN, Type.FILE)):
            raise Refusal(f"formatting `{arg}`, which is neither numbers nor one line of text")
    if template.text is not None:
        text = unescape(template.text)
        if (direct := _as_f_string(text, args, for_display)) is not None:
            return direct
        if (rounds := in_rounds(text, args, for_display)) is not None and rounds.width == 1:
            each = code("''.join({} for value in {})", rounds.text, rounds.values, kind=TEXT)
            # With no values, Octave still writes the template once.
            return code("{} or {}", each, rounds.empty, kind=TEXT) if rounds.empty else each
        if "\\" not in text:
            template = constant(text)
    return call_code("sprintf", as_text(template), *args, kind=TEXT)


class Rounds(NamedTuple):
    """A template that repeats until an array is used up: ``text``, ``for value in values``."""

    text: Code
    values: Code
    width: int  # how many numbers each round takes; `value` is an array if that is several
    empty: str  # what Octave writes if there are no numbers


def in_rounds(template: str, args: list[Code], for_display: bool) -> Rounds | None:
    """``template``, whose escapes are resolved, as an f-string for each round of one array."""
    count = sum(found["type"] != "%" for found in CONVERSION.finditer(template))
    if len(args) != 1 or not count or not args[0].kind.is_number or args[0].kind.is_scalar:
        return None
    values, number = flattened(args[0]), args[0].kind.shaped(Form.SCALAR)
    items = [code("value", kind=number)]
    if count > 1:
        values = code("{}.reshape(-1, {})", values, count)
        items = [code("value[{}]", k, kind=number) for k in range(count)]
    text = _as_f_string(template, items, for_display)
    if text is None:
        return None
    return Rounds(text, values, count, sprintf(template.replace("\\", "\\\\"), []))


def _as_f_string(template: str, args: list[Code], for_display: bool) -> Code | None:
    # The elements of `[a, b]` count one by one.
    waiting = [part for arg in args for part in (arg.kind.is_number and arg.parts) or [arg]]
    pieces, position, has_floats = [], 0, False
    # One call can respell Inf and NaN in the whole text, unless other words may hold those letters.
    words = [template, *(arg.text for arg in waiting if arg.kind.type is Type.TEXT)]
    at_once = all(each is not None and not _LIKE_INF_OR_NAN.search(each) for each in words)
    for found in CONVERSION.finditer(template):
        pieces.append(constant(template[position : found.start()]))
        position = found.end()
        if found["type"] == "%":
            pieces.append(constant("%"))
            continue
        if not waiting or "*" in found[0] or isinstance(waiting[0].node, ast.Starred):
            return None
        if found["type"] in "feg" and _may_be_nan(waiting[0]) and not for_display:
            if set(found["flags"]) & set("0 "):  # Octave applies neither flag to Inf or NaN
                return None
            has_floats = True
        piece = _conversion(found.groupdict(""), waiting.pop(0), at_once or for_display)
        if piece is None:
            return None
        pieces.append(piece)
    if waiting or "%" in CONVERSION.sub("", template):
        return None
    text = joined_text([*pieces, constant(template[position:])])
    return code("_spelled({})", text, kind=TEXT) if at_once and has_floats else text


def _may_be_nan(value: Code) -> bool:
    return value.kind.type is Type.FLOAT and value.number is None


def _conversion(parts: dict[str, str], value: Code, keeps_spelling: bool) -> Code | None:
    """Python's way to write ``value`` by one conversion, if there is one that means the same."""
    flags, width, precision, type_ = (parts[k] for k in ("flags", "width", "precision", "type"))
    kind = value.kind
    precision = ".0" if precision == "." else precision
    if kind.type is Type.TEXT:
        if type_ != "s" and not (type_ == "c" and is_character(value)):
            return None
        return _in_braces(value, _alignment(flags, width) + precision)
    is_real = kind.is_number and kind.type is not Type.COMPLEX
    if not (is_real and kind.is_scalar) or kind.nullable or "#" in flags:
        return None
    layout = _number_layout(flags, width)
    if type_ in "feg":
        layout += precision + type_
        if keeps_spelling or not _may_be_nan(value):
            return _in_braces(value, layout)
        return _in_braces(code("_spelled({}, {})", value, layout, kind=TEXT), "")
    if type_ not in "di" or precision:
        return None
    return _as_integer(value, flags, width)


def _as_integer(value: Code, flags: str, width: str) -> Code | None:
    """``%d``, which in Octave writes a fraction as ``%g`` would."""
    if value.kind.type is not Type.FLOAT:
        layout = _number_layout(flags, width)
        whole = as_int(value) if value.kind.type is Type.BOOL else value
        return _in_braces(whole, layout and f"{layout}d")
    if flags.strip("-"):
        return None
    return _in_braces(code("_in_full({})", value), _alignment(flags, width))


def _alignment(flags: str, width: str) -> str:
    if not width:
        return ""
    return f"<{width}" if "-" in flags else f">{width}"


def _in_braces(value: Code, specification: str) -> Code:
    if value.text is not None:
        return constant(format(value.text, specification))
    if value.number is not None:
        return constant(format(value.number, specification))
    if value.kind.type is Type.TEXT and not specification and not fits_in_f_string(value):
        return value
    if fits_in_f_string(value):
        return placeholder(value, specification)
    return call_code("format", value, *([specification] if specification else []), kind=TEXT)


def _number_layout(flags: str, width: str) -> str:
    sign = next((flag for flag in "+ " if flag in flags), "")
    if "-" in flags and width:
        return f"<{sign}{width}"
    return f"{sign}{'0' if '0' in flags else ''}{width}"
