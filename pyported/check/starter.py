"""Recognise untouched starter code: by what it returns, and by what its marked blocks hold."""

import ast
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise

from pyported.assignments import Function
from pyported.assignments.reference import attempt
from pyported.check.cases import PartCases, PartRun
from pyported.check.submission import Copy
from pyported.runners import Call, Outcome
from pyported.syntax.lexer import TRIVIA, scan
from pyported.syntax.octave import code_tokens
from pyported.syntax.python import read_top_level
from pyported.syntax.starter_markers import marked_blocks
from pyported.values import Value
from pyported.values.predicates import is_blank

_PLACEHOLDER_ERRORS = frozenset({"pyported:not-attempted", "NotImplementedError"})
# Starters do arithmetic of their own to size an output or a loop.
_SETTING_UP = frozenset({"zeros", "ones", "empty", "reshape", "for", "range"})
_MEASURING = frozenset({"len", "shape", "size", "zeros_like"})
_OCTAVE_ARITHMETIC = frozenset({"ADD", "MULTIPLY", "POWER", "UPDATE", "INCREMENT"})
_PYTHON_WORK = (ast.For, ast.While, ast.If, ast.ListComp, ast.Compare, ast.Call)
# Students shorten the line of `=` that ends a block, and then it still ends their work.
_SHORTEST_RULE = 5


def is_starter_result(
    function: Function | None,
    call: Call,
    outputs: Mapping[int, Value],
    differs: Callable[[Value, Value], object],
) -> bool:
    """Whether these outputs, by position, are all blank or are those of ``function.starter``."""
    if all(map(is_blank, outputs.values())):
        return True
    if function is None or function.starter is None:
        return False
    starter = attempt(function.starter, call).values
    compared = [at for at in outputs if at < len(starter)]
    return bool(compared) and not any(differs(starter[at], outputs[at]) for at in compared)


def is_untouched(run: PartRun) -> bool:
    """Whether an answer does what the starter file does on all of a part's ordinary cases."""
    return all(_like_starter(run.cases, n, run.outcomes[n]) for n in run.cases.ordinary)


def _like_starter(cases: PartCases, number: int, outcome: Outcome) -> bool:
    if outcome.error:
        # Some Python starters are no more than `return J`, with J assigned nowhere.
        unset = [f"NameError: name {name!r} is not defined" for name in cases.function.outputs]
        return outcome.error.identifier in _PLACEHOLDER_ERRORS or outcome.error.message in unset
    if not cases.answered(outcome):
        return outcome.returned and not outcome.values
    outputs = {at: outcome.values[at] for at in cases.positions}
    return is_starter_result(cases.function, cases.calls[number], outputs, cases.differs)


def has_empty_blocks(octave_text: str) -> bool:
    """Whether the text has marked blocks, and each is closed and holds no code."""
    blocks = marked_blocks(octave_text.split("\n"))
    if not blocks:
        return False
    with_code = {token.line - 1 for token in code_tokens(octave_text)}
    return all(block.is_closed and with_code.isdisjoint(block.answer) for block in blocks)


def has_arithmetic(copy: Copy) -> bool:
    """Whether the student computes something: in the marked blocks or, without any, anywhere."""
    lines = copy.code.split("\n")
    if copy.language == "octave":
        return _octave_arithmetic(copy.code, _students_lines(lines, range(len(lines))))
    definition = read_top_level(copy.code, copy.path).definition(copy.name)
    if not isinstance(definition, ast.AST):
        return False
    own = _students_lines(lines, range(definition.lineno - 1, definition.end_lineno or 0))
    return any(
        _python_arithmetic(node)
        for node in ast.walk(definition)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.lineno - 1 in own
    )


def shows_work(copy: Copy) -> bool:
    """Whether a Python function loops, tests or calls something, as a bare stub would not."""
    definition = read_top_level(copy.code, copy.path).definition(copy.name)
    if not isinstance(definition, ast.FunctionDef):
        return False
    own = _students_lines(
        copy.code.split("\n"), range(definition.lineno, definition.end_lineno or 0)
    )
    for node in ast.walk(definition):
        if isinstance(node, _PYTHON_WORK) and node.lineno - 1 in own:
            callee = getattr(node, "func", None)
            name = getattr(callee, "id", getattr(callee, "attr", ""))
            if name not in _SETTING_UP | _MEASURING | _PLACEHOLDER_ERRORS:
                return True
    return False


def _students_lines(lines: Sequence[str], function: range) -> set[int]:
    """The numbers, from 0, of the function's lines in marked blocks. All, if it has no block."""
    blocks = marked_blocks(lines[function.start : function.stop], _SHORTEST_RULE)
    if not blocks:
        return set(function)
    return {function.start + number for block in blocks for number in block.answer}


def _octave_arithmetic(text: str, own_lines: set[int]) -> bool:
    tokens = (t for t in scan(text) if t.kind not in TRIVIA and t.line - 1 in own_lines)
    for _, group in groupby(tokens, key=lambda token: token.kind == "NEWLINE"):
        line = list(group)
        computes = any(
            before.kind != "ASSIGN"  # a sign is no arithmetic
            and (token.kind in _OCTAVE_ARITHMETIC or token.text.startswith(("<", ">")))
            for before, token in pairwise(line)
        )
        if computes and _SETTING_UP.isdisjoint(token.text for token in line):
            return True
    return False


def _python_arithmetic(statement: ast.stmt) -> bool:
    computes = False
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) if name in _SETTING_UP:
                return False
            case ast.comprehension() | ast.BinOp(left=ast.List(elts=[ast.Constant(value=0)])):
                return False
            case ast.BinOp() | ast.AugAssign() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE():
                computes = True
    return computes
