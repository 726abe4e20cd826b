"""Octave's labels as matplotlib's. Octave reads TeX anywhere, matplotlib only between dollars."""

import ast
import re
from collections.abc import Callable

from pyported.migrate.kinds import TEXT, Form, Type
from pyported.migrate.translate.emit.code import Code, code, list_code, raw_string
from pyported.migrate.translate.emit.ops.strings import joined_text

_SYMBOLS = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau
    phi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega infty pm times leq geq neq
    approx circ cdot partial nabla int sim propto rightarrow leftarrow""".split()
_SYMBOL = rf"\\(?:{'|'.join(_SYMBOLS)})"
# An underscore inside a longer word is more likely a name's than a subscript.
_SCRIPT = rf"[_^](?:{_SYMBOL}|\{{(?:{_SYMBOL}\b|[-+*/=,.() A-Za-z0-9])+\}}|[A-Za-z0-9](?![A-Za-z]))"
_MATH = re.compile(rf"\{{{_SYMBOL}\}}|{_SYMBOL}|{_SCRIPT}")
_FONT = re.compile(r"\\(?:bf|it|rm|sl) ?|\\(?:fontsize|fontname|color)\{[^}]*\}")


def label(value: Code, interpreter: str = "tex") -> Code:
    """The text of a title or a label. The rows of a cell or of a matrix become its lines."""
    if value.kind.is_number:
        return code("f'{{{}:g}}'", value, kind=TEXT) if value.kind.is_scalar else value
    if value.kind.type is Type.CELL or value.kind.form is Form.MATRIX:
        if not value.parts:
            return code("'\\n'.join({})", value, kind=TEXT)
        lines = [label(part, interpreter) for part in value.parts]
        return joined_text([x for line in lines for x in (raw_string("\n"), line)][1:])
    convert = {"tex": _from_tex, "latex": _from_latex}.get(interpreter, _plain)
    return Code(_converted(value.node, convert), value.kind)


def labels(value: Code, interpreter: str = "tex") -> Code:
    """A list of labels, from a cell, the rows of a matrix or one text."""
    if value.kind.type is Type.TEXT and value.kind.form is not Form.MATRIX:
        return list_code(label(value, interpreter))
    if value.parts and not value.kind.is_number:
        return list_code(*(label(part, interpreter) for part in value.parts))
    if value.kind.is_number and value.kind.is_vector:
        return code("[f'{{tick:g}}' for tick in {}]", value)
    return list_code(label(value)) if value.kind.is_number and value.kind.is_scalar else value


def _converted(node: ast.expr, convert: Callable[[str], str]) -> ast.expr:
    """``node`` with its literal text converted."""
    match node:
        case ast.Constant(str() as text):
            return raw_string(convert(text)).node
        case ast.BinOp(left, ast.Add() as op, right) if convert is _from_tex:
            return ast.BinOp(_converted(left, convert), op, _converted(right, convert))
        case ast.JoinedStr(values) if convert is _from_tex:
            texts = (_converted(x, convert) if isinstance(x, ast.Constant) else x for x in values)
            plain = (ast.Constant(x.value) if isinstance(x, ast.Constant) else x for x in texts)
            return ast.JoinedStr(list(plain))
    return node


def _plain(text: str) -> str:
    return text.replace("$", r"\$") if text.count("$") > 1 else text


def _from_tex(text: str) -> str:
    text = _FONT.sub("", text)
    if not _MATH.search(text):
        return _plain(text)
    # Neighbouring pieces join, but two scripts of one sort would be an error in one formula.
    formulas = _MATH.sub(lambda found: f"${found[0]}$", text.replace("$", r"\$"))
    return re.sub(rf"({_SYMBOL})\$\$(?=[_^\\])", r"\1", formulas)


def _from_latex(text: str) -> str:
    """matplotlib knows only part of LaTeX, and would stop at the rest when it draws."""
    from matplotlib.mathtext import MathTextParser

    text = text.replace("$$", "$")
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return text.replace("$", "")
    return text
