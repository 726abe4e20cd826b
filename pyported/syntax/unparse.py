"""A tree back to Octave text that parses to an equal tree and runs on every supported Octave.

MATLAB's strings and ``Name=value`` are written so that they mean the same in every dialect.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto

from pyported.syntax import tree
from pyported.syntax.dialect import declaring
from pyported.syntax.strings import quote


class _Level(IntEnum):
    """How tightly an expression holds together."""

    ASSIGN = auto()
    EITHER = auto()
    BOTH = auto()
    UNION = auto()
    INTERSECTION = auto()
    COMPARISON = auto()
    RANGE = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    POWER = auto()
    LITERAL = auto()  # a suffix would run into it: 1.', 'a'', @f(x)
    INDEXED = auto()


_MARKS = {tree.Colon: ":", tree.End: "end", tree.Ignored: "~"}
_BINARY = {
    op: level
    for level, ops in {
        _Level.EITHER: "||",
        _Level.BOTH: "&&",
        _Level.UNION: "|",
        _Level.INTERSECTION: "&",
        _Level.COMPARISON: "< <= == != >= >",
        _Level.SUM: "+ -",
        _Level.PRODUCT: r"* / \ .* ./ .\ ",
        _Level.POWER: "^ .^",
    }.items()
    for op in ops.split()
}


def unparse(node: tree.Node) -> str:
    """An expression as one line, or a statement or file as lines that each end in a newline."""
    if isinstance(node, tree.Expression):
        return _text(node)
    body = node.body if isinstance(node, tree.File) else (node,)
    lines: list[str] = []
    for item in _block(body, ""):
        if isinstance(item, tree.Comment):
            lines[-1:] = ["  ".join([*lines[-1:], f"%{item.text}"])]
        else:
            lines.append(item)
    text = "".join(f"{line}\n" for line in lines)
    return declaring(text, node.dialect) if isinstance(node, tree.File) else text


def _text(node: tree.Expression, at_least: int = _Level.ASSIGN) -> str:
    text, level = _expression(node)
    return text if level >= at_least else f"({text})"


def _list(nodes: Iterable[tree.Expression]) -> str:
    # In a call, a bare assignment would look like a keyword argument.
    return ", ".join(
        f"({_text(node)})" if isinstance(node, tree.AssignExpression) else _text(node)
        for node in nodes
    )


def _suffix(node: tree.Index | tree.CellIndex | tree.Field | tree.DynamicField) -> str:
    match node:
        case tree.Index(_, args):
            return f"({_list(args)})"
        case tree.CellIndex(_, args):
            return f"{{{_list(args)}}}"
        case tree.Field(_, name):
            return f".{name}"
        case tree.DynamicField(_, field):
            return f".({_text(field)})"


def _expression(node: tree.Expression) -> tuple[str, _Level]:
    match node:
        case tree.Name(name):
            return name, _Level.INDEXED
        case tree.Number(text):
            return text, _Level.LITERAL
        case tree.String(value, mark):
            return quote(value, mark), _Level.LITERAL
        case tree.StringScalar(value):
            return f"__string__({quote(value)})", _Level.INDEXED
        case tree.NamedArgument(name, argument):
            return f"'{name}', {_text(argument)}", _Level.ASSIGN
        case tree.FunctionHandle(name):
            return f"@{name}", _Level.LITERAL
        case tree.Colon() | tree.End() | tree.Ignored():
            return _MARKS[type(node)], _Level.INDEXED
        case tree.Unary(op, operand) | tree.Increment(op, operand, True):
            return op + _text(operand, _Level.POWER), _Level.UNARY
        case tree.Transpose(op, operand) | tree.Increment(op, operand):
            return _text(operand, _Level.INDEXED) + op, _Level.POWER
        case tree.Binary(op, left, right):
            level = _BINARY[op]
            return f"{_text(left, level)} {op} {_text(right, level + 1)}", level
        case tree.Range(start, step, stop):
            bounds = (_text(bound, _Level.SUM) for bound in (start, step, stop) if bound)
            return ":".join(bounds), _Level.RANGE
        case tree.Index() | tree.CellIndex() | tree.Field() | tree.DynamicField():
            return _text(node.base, _Level.INDEXED) + _suffix(node), _Level.INDEXED
        case tree.Matrix(rows):
            return f"[{'; '.join(map(_list, rows))}]", _Level.INDEXED
        case tree.Cell(rows):
            return f"{{{'; '.join(map(_list, rows))}}}", _Level.INDEXED
        case tree.AnonymousFunction(parameters, body):
            return f"@({', '.join(map(_parameter, parameters))}) {_text(body)}", _Level.ASSIGN
        case tree.AssignExpression(targets, op, assigned):
            return _assignment(targets, op, assigned), _Level.ASSIGN
    raise TypeError(f"not an expression: {node!r}")


def _assignment(targets: tuple[tree.Expression, ...], op: str, value: tree.Expression) -> str:
    is_plain = len(targets) == 1 and not isinstance(targets[0], tree.Ignored)
    return f"{_list(targets) if is_plain else f'[{_list(targets)}]'} {op} {_text(value)}"


def _parameter(node: tree.Parameter) -> str:
    return f"{node.name} = {_text(node.default)}" if node.default else node.name


def signature(node: tree.FunctionDefinition) -> str:
    """``[a, b] = name(x, y)``"""
    call = f"{node.name}({', '.join(map(_parameter, node.parameters))})"
    outputs = ", ".join(node.outputs)
    if len(node.outputs) > 1:
        return f"[{outputs}] = {call}"
    return f"{outputs} = {call}" if outputs else call


def _block(body: Iterable[tree.Node], indent: str) -> Iterator[str | tree.Comment]:
    """Lines, and the comments to be joined to the line before them."""
    for node in body:
        if isinstance(node, tree.Comment) and node.block:
            yield from ("%{", node.text, "%}")
        elif isinstance(node, tree.Comment):
            yield node if node.trailing else f"{indent}%{node.text}"
        elif isinstance(node, tree.Blank):
            yield ""
        else:
            for piece in _statement(node):
                if isinstance(piece, str):
                    yield indent + piece
                else:
                    yield from _block(piece, indent + "  ")


def _statement(node: tree.Node) -> list[str | tree.Block]:
    """A statement's own lines, with its blocks between them."""
    match node:
        case tree.ExpressionStatement(value, prints):
            return [_text(value) + ("" if prints else ";")]
        case tree.Assign(targets, op, value, prints):
            return [_assignment(targets, op, value) + ("" if prints else ";")]
        case tree.Command(name, words, prints):
            spelled = (word if word.isalnum() else quote(word) for word in words)
            return [" ".join([name, *spelled]) + ("" if prints else ";")]
        case tree.If((first, *others), otherwise):
            branches = [*_clauses("if", [first]), *_clauses("elseif", others)]
            return [*branches, *_optional("else", otherwise), "end"]
        case tree.Switch(subject, clauses, otherwise):
            cases = [*_clauses("case", clauses), *_optional("otherwise", otherwise)]
            return [f"switch {_text(subject)}", *cases, "end"]
        case tree.For(target, values, body):
            return [f"for {_text(target)} = {_text(values)}", body, "end"]
        case tree.While(test, body):
            return [f"while {_list([test])}", body, "end"]
        case tree.DoUntil(body, test):
            return ["do", body, f"until {_list([test])}"]
        case tree.Try(body, name, handler):
            return ["try", body, f"catch {name}" if name else "catch", handler, "end"]
        case tree.UnwindProtect(body, cleanup):
            return ["unwind_protect", body, "unwind_protect_cleanup", cleanup, "end_unwind_protect"]
        case tree.Break() | tree.Continue() | tree.Return():
            return [f"{type(node).__name__.lower()};"]
        case tree.Declaration(kind, names):
            return [f"{kind} {' '.join(map(_parameter, names))};"]
        case tree.FunctionDefinition():
            return [f"function {signature(node)}", *_arguments(node.arguments), node.body, "end"]
    raise TypeError(f"not a statement: {node!r}")


def _arguments(blocks: Iterable[tree.ArgumentsBlock]) -> Iterator[str]:
    for block in blocks:
        kinds = ["Output"] * block.is_output + ["Repeating"] * block.is_repeating
        yield f"  arguments ({', '.join(kinds)})" if kinds else "  arguments"
        yield from (f"    {_rule(rule)}" for rule in block.rules)
        yield "  end"


def _rule(rule: tree.ArgumentRule) -> str:
    size = f"({_list(rule.size)})" if rule.size else ""
    validators = f"{{{_list(rule.validators)}}}" if rule.validators else ""
    default = f"= {_text(rule.default)}" if rule.default else ""
    return " ".join(filter(None, [rule.name, size, rule.class_name, validators, default]))


def _clauses(keyword: str, clauses: Iterable[tree.Clause]) -> Iterator[str | tree.Block]:
    for clause in clauses:
        yield from (f"{keyword} {_list([clause.test])}", clause.body)


def _optional(keyword: str, body: tree.Block | None) -> list[str | tree.Block]:
    return [] if body is None else [keyword, body]
