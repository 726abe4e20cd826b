"""Make a node for each rule of ``octave.lark`` as the parser finishes it."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pyported.syntax import tree
from pyported.syntax.dialect import TAKES_TEXT
from pyported.syntax.errors import ParseError
from pyported.syntax.lexer import NEWLINE, WORD_PIECE, Token
from pyported.syntax.modernise import MODERN
from pyported.syntax.strings import unquote

# What a rule matched, in order: tokens, nodes, and tuples of nodes.
Parts: TypeAlias = list[Any]

_SPELLING = MODERN | {"~": "!", "~=": "!="}
_JUMPS = {"break": tree.Break, "continue": tree.Continue, "return": tree.Return}
_INDEXING = (tree.Index, tree.CellIndex, tree.Field, tree.DynamicField)


@dataclass(frozen=True)
class _Parenthesised(tree.Expression):
    """Lives only until its parent is made, whose span must take the parentheses in."""

    inner: tree.Expression


def _bare(node: tree.Expression) -> tree.Expression:
    return node.inner if isinstance(node, _Parenthesised) else node


def _expressions(parts: Parts) -> tuple[tree.Expression, ...]:
    return tuple(_bare(part) for part in parts if isinstance(part, tree.Expression))


def _span(first: Token | tree.Node, last: Token | tree.Node) -> tree.Span:
    start = first if isinstance(first, Token) else first.span
    end = last if isinstance(last, Token) else last.span
    return tree.Span(start.start, end.end, start.line, end.end_line)


def _whole(parts: Parts) -> tree.Span:
    return _span(parts[0], parts[-1])


def _op(token: Token) -> str:
    return _SPELLING.get(token.text, token.text)


def _block_after(kind: str, parts: Parts) -> tree.Block | None:
    """The last block, if the keyword ``kind`` is there to open it."""
    return parts[-2] if any(isinstance(p, Token) and p.kind == kind for p in parts) else None


def _clauses(parts: Parts) -> tuple[tree.Clause, ...]:
    return tuple(
        replace(part, span=_span(parts[index - 1], part))
        for index, part in enumerate(parts)
        if isinstance(part, tree.Clause)
    )


def _checked_target(target: tree.Expression) -> tree.Expression:
    root = target
    while isinstance(root, _INDEXING):
        root = root.base
    if not isinstance(root, tree.Name | tree.Ignored):
        raise ParseError("what is left of '=' cannot be assigned to", target.line)
    return target


def _as_characters(argument: tree.Expression) -> tree.Expression:
    if isinstance(argument, tree.StringScalar):
        return tree.String(argument.value, span=argument.span)
    return argument


class Builder:
    """Lark calls the method that has a rule's name."""

    def start(self, parts: Parts) -> tree.File:
        body = parts[0]
        return tree.File(body, span=_whole(body) if body else tree.NOWHERE)

    def block(self, parts: Parts) -> tree.Block:
        return tuple(parts)

    def simple(self, parts: Parts) -> tree.Statement:
        value, prints, span = _bare(parts[0]), parts[1].text != ";", _whole(parts)
        if isinstance(value, tree.AssignExpression):
            return tree.Assign(value.targets, value.op, value.value, prints, span=span)
        if isinstance(value, tree.Increment):
            target, one = _checked_target(value.operand), tree.Number("1", span=value.span)
            return tree.Assign((target,), value.op[0] + "=", one, span=span)
        return tree.ExpressionStatement(value, prints, span=span)

    def command(self, parts: Parts) -> tree.Command:
        words = tuple(
            "".join(unquote(p) if len(p) > 1 else p for p in WORD_PIECE.findall(word.text))
            for word in parts[1:-1]
        )
        return tree.Command(parts[0].text, words, parts[-1].text != ";", span=_whole(parts))

    def jump(self, parts: Parts) -> tree.Statement:
        return _JUMPS[parts[0].text](span=_whole(parts))

    def declaration(self, parts: Parts) -> tree.Declaration:
        return tree.Declaration(parts[0].text, tuple(parts[1:-1]), span=_whole(parts))

    def comment(self, parts: Parts) -> tree.Comment:
        text, trailing = parts[0].text, parts[0].kind == "TRAILING_COMMENT"
        first, *lines = NEWLINE.split(text)
        if first.rstrip(" \t") in ("%{", "#{"):
            if lines and lines[-1].strip() in ("%}", "#}"):
                lines.pop()
            return tree.Comment("\n".join(lines), trailing, block=True, span=_whole(parts))
        if first[0] in ".\\":  # the rest of a continued line
            first = first.lstrip(".\\").strip()
            first = "% " + first.lstrip("%#").strip()
        return tree.Comment(first[1:], trailing, span=_whole(parts))

    def blank(self, parts: Parts) -> tree.Blank:
        return tree.Blank(span=_whole(parts))

    def clause(self, parts: Parts) -> tree.Clause:
        test, separator, body = parts
        return tree.Clause(_bare(test), body, span=_span(test, body[-1] if body else separator))

    def if_block(self, parts: Parts) -> tree.If:
        return tree.If(_clauses(parts), _block_after("ELSE", parts), span=_whole(parts))

    def switch_block(self, parts: Parts) -> tree.Switch:
        head, *cases = _clauses(parts)
        otherwise = _block_after("OTHERWISE", parts)
        for statement in head.body:
            if not isinstance(statement, tree.Comment | tree.Blank):
                raise ParseError("code comes before the first 'case'", statement.line)
        if cases:
            cases[0] = replace(cases[0], body=head.body + cases[0].body)
        elif head.body:
            otherwise = head.body + (otherwise or ())
        return tree.Switch(head.test, tuple(cases), otherwise, span=_whole(parts))

    def for_block(self, parts: Parts) -> tree.For:
        head = parts[1].test
        if not isinstance(head, tree.AssignExpression) or head.op != "=":
            raise ParseError("'for' needs a variable, '=' and its values", head.line)
        target = head.targets[0]
        if len(head.targets) > 1:
            span = _span(target, head.targets[-1])
            target = tree.Matrix((head.targets,), span=span)
        return tree.For(target, head.value, parts[1].body, span=_whole(parts))

    def while_block(self, parts: Parts) -> tree.While:
        return tree.While(parts[1].test, parts[1].body, span=_whole(parts))

    def do_block(self, parts: Parts) -> tree.DoUntil:
        return tree.DoUntil(parts[1], _bare(parts[3]), span=_whole(parts))

    def try_block(self, parts: Parts) -> tree.Try:
        names = (p.text for p in parts if isinstance(p, Token) and p.kind == "ERROR_NAME")
        handler = _block_after("CATCH", parts) or ()
        return tree.Try(parts[1], next(names, None), handler, span=_whole(parts))

    def protect_block(self, parts: Parts) -> tree.UnwindProtect:
        cleanup = _block_after("CLEANUP", parts) or ()
        return tree.UnwindProtect(parts[1], cleanup, span=_whole(parts))

    def function(self, parts: Parts) -> tree.FunctionDefinition:
        name, parameters, outputs = parts[1]
        body = tuple(item for item in parts[3] if isinstance(item, tree.Statement))
        blocks = tuple(item for item in parts[3] if isinstance(item, tree.ArgumentsBlock))
        return tree.FunctionDefinition(name, parameters, outputs, body, blocks, span=_whole(parts))

    def function_body(self, parts: Parts) -> tuple[tree.Node, ...]:
        return tuple(parts)

    def arguments_block(self, parts: Parts) -> tree.ArgumentsBlock:
        rules = tuple(part for part in parts if isinstance(part, tree.ArgumentRule))
        opener = parts[0].text
        return tree.ArgumentsBlock(
            rules, "Output" in opener, "Repeating" in opener, span=_whole(parts)
        )

    def argument_rule(self, parts: Parts) -> tree.ArgumentRule:
        name, size, class_name, validators, *rest = parts
        default = next(iter(_expressions(rest)), None)
        return tree.ArgumentRule(name.id, size, class_name, validators, default, span=_whole(parts))

    def argument_name(self, parts: Parts) -> tree.Name:
        return tree.Name("".join(part.text for part in parts), span=_whole(parts))

    def argument_size(self, parts: Parts) -> tuple[tree.Expression, ...]:
        return _expressions(parts)

    def argument_class(self, parts: Parts) -> str:
        return "".join(part.text for part in parts)

    def validators(self, parts: Parts) -> tuple[tree.Expression, ...]:
        return tuple(parts[1]) if parts else ()

    def option(self, parts: Parts) -> tree.NamedArgument:
        return tree.NamedArgument(parts[0].text, _bare(parts[2]), span=_whole(parts))

    def signature(self, parts: Parts) -> tuple[str, tuple[tree.Parameter, ...], tuple[str, ...]]:
        *outputs, name = (p.text for p in parts if isinstance(p, Token) and p.kind == "NAME")
        return name, () if isinstance(parts[-1], Token) else parts[-1], tuple(outputs)

    def parameters(self, parts: Parts) -> tuple[tree.Parameter, ...]:
        return tuple(part for part in parts if isinstance(part, tree.Parameter))

    def parameter(self, parts: Parts) -> tree.Parameter:
        name = "~" if parts[0].kind == "NOT" else parts[0].text
        return tree.Parameter(name, *_expressions(parts), span=_whole(parts))

    def assign(self, parts: Parts) -> tree.AssignExpression:
        left, value = _expressions(parts)
        is_list = isinstance(left, tree.Matrix) and len(left.rows) == 1
        targets = left.rows[0] if is_list and isinstance(left, tree.Matrix) else (left,)
        checked = tuple(map(_checked_target, targets))
        return tree.AssignExpression(checked, _op(parts[1]), value, span=_whole(parts))

    def anonymous(self, parts: Parts) -> tree.AnonymousFunction:
        return tree.AnonymousFunction(parts[1], _bare(parts[2]), span=_whole(parts))

    def binary(self, parts: Parts) -> tree.Binary:
        return tree.Binary(_op(parts[1]), _bare(parts[0]), _bare(parts[2]), span=_whole(parts))

    def range(self, parts: Parts) -> tree.Range:
        start, *step, stop = _expressions(parts)
        return tree.Range(start, step[0] if step else None, stop, span=_whole(parts))

    def prefix(self, parts: Parts) -> tree.Expression:
        if parts[0].kind == "INCREMENT":
            return tree.Increment(parts[0].text, _bare(parts[1]), True, span=_whole(parts))
        return tree.Unary(_op(parts[0]), _bare(parts[1]), span=_whole(parts))

    def postfix(self, parts: Parts) -> tree.Expression:
        if parts[1].kind == "INCREMENT":
            return tree.Increment(parts[1].text, _bare(parts[0]), False, span=_whole(parts))
        return tree.Transpose(parts[1].text, _bare(parts[0]), span=_whole(parts))

    def index(self, parts: Parts) -> tree.Expression:
        base, args, span = _bare(parts[0]), _expressions(parts[1:]), _whole(parts)
        if parts[1].kind == "LPAREN":
            if isinstance(base, tree.Name) and base.id in TAKES_TEXT:
                args = tuple(map(_as_characters, args))
            return tree.Index(base, args, span=span)
        if parts[1].kind == "LBRACE":
            return tree.CellIndex(base, args, span=span)
        if args:
            return tree.DynamicField(base, args[0], span=span)
        return tree.Field(base, parts[2].text, span=span)

    def atom(self, parts: Parts) -> tree.Expression:
        kind, text, span = parts[0].kind, parts[0].text, _whole(parts)
        if kind == "NAME":
            return tree.Name(text, span=span)
        if kind == "NUMBER":
            return tree.Number(text, span=span)
        if kind == "STRING":
            return tree.String(unquote(text), text[0], span=span)
        if kind == "STRING_SCALAR":
            return tree.StringScalar(text[1:-1].replace('""', '"'), span=span)
        return {"LAST": tree.End, "COLON": tree.Colon, "NOT": tree.Ignored}[kind](span=span)

    def handle(self, parts: Parts) -> tree.FunctionHandle:
        return tree.FunctionHandle(parts[1].text, span=_whole(parts))

    def parenthesised(self, parts: Parts) -> tree.Expression:
        return _Parenthesised(_bare(parts[1]), span=_whole(parts))

    def matrix(self, parts: Parts) -> tree.Expression:
        rows = tuple(part for part in parts if part and not isinstance(part, Token))
        kind = tree.Matrix if parts[0].kind == "LBRACKET" else tree.Cell
        return kind(rows, span=_whole(parts))

    def row(self, parts: Parts) -> tuple[tree.Expression, ...]:
        return _expressions(parts)
