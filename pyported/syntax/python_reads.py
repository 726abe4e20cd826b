"""What a piece of Python reads from outside itself."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pyported.syntax.python import Definition, Import, imported_name

_BY_NAME = frozenset({"eval", "exec", "getattr", "globals", "hasattr", "locals", "vars"})
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class Reads:
    """The global names in some code, with what else decides which statements it depends on."""

    now: set[str] = field(default_factory=set)  # read when the code runs
    later: set[str] = field(default_factory=set)  # read when a function that it makes is called
    called: set[str] = field(default_factory=set)
    dotted: set[str] = field(default_factory=set)  # names before a dot
    attributes: set[str] = field(default_factory=set)  # names after a dot
    imports: list[Import] = field(default_factory=list)
    keeps_state: bool = False  # a function or class in it may remember something between calls
    texts: list[str] = field(default_factory=list)


def reads_of(code: Iterable[ast.AST]) -> Reads:
    reads = Reads()
    reads.now, reads.later, _ = _scope(code, reads)
    if _BY_NAME & (reads.now | reads.later):
        spelt = set(re.findall(r"\w+", " ".join(reads.texts)))
        reads.later |= spelt
        reads.attributes |= spelt
    return reads


def parameters_of(function: _Function) -> list[str]:
    """The names of all its parameters, the positional ones first."""
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter.arg for parameter in every if parameter]


def defaults_of(function: _Function) -> list[ast.expr]:
    return [value for value in (*function.args.defaults, *function.args.kw_defaults) if value]


def is_constant(value: ast.expr | None) -> bool:
    """Whether it is made of literal numbers and text alone, so that nothing can change it."""
    parts = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)
    return value is None or all(isinstance(node, parts) for node in ast.walk(value))


def _scope(code: Iterable[ast.AST], reads: Reads) -> tuple[set[str], set[str], set[str]]:
    """The names that one scope's code reads at once, those it reads later, and its locals."""
    now: set[str] = set()
    later: set[str] = set()
    bound: set[str] = set()
    declared: set[str] = set()
    pending = list(code)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            (now if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, _Function | ast.ClassDef):
            bound.add(getattr(node, "name", ""))
            later |= _free_in_body(node, reads)
            pending += _evaluated_at_definition(node, reads)
        elif isinstance(node, _Comprehension):
            inner, inner_later, variables = _scope(ast.iter_child_nodes(node), reads)
            (later if isinstance(node, ast.GeneratorExp) else now).update(inner - variables)
            later |= inner_later - variables
            pending.append(node.generators[0].iter)
        elif isinstance(node, ast.Global):
            declared.update(node.names)
        elif isinstance(node, Import):
            bound.update(map(imported_name, node.names))
            reads.imports.append(node)
        else:
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                now.add(node.target.id)
            elif isinstance(node, ast.ExceptHandler):
                bound.add(node.name or "")
            _note(node, reads)
            pending += ast.iter_child_nodes(node)
    return now, later, bound - declared


def _free_in_body(node: _Function | ast.ClassDef, reads: Reads) -> set[str]:
    now, later, own = _scope(node.body if isinstance(node, Definition) else [node.body], reads)
    if isinstance(node, ast.ClassDef):
        return now | later  # its methods do not see its names
    return (now | later) - own - set(parameters_of(node))


def _evaluated_at_definition(node: _Function | ast.ClassDef, reads: Reads) -> list[ast.expr]:
    """Decorators, defaults and bases. Annotations are never evaluated."""
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    if isinstance(node, ast.ClassDef):
        held = [item.value for item in node.body if isinstance(item, ast.Assign | ast.AnnAssign)]
        reads.keeps_state |= bool(decorators or node.bases) or not all(map(is_constant, held))
        return [*decorators, *node.bases, *(keyword.value for keyword in node.keywords)]
    reads.keeps_state |= bool(decorators) or not all(map(is_constant, defaults_of(node)))
    return [*decorators, *defaults_of(node)]


def _note(node: ast.AST, reads: Reads) -> None:
    if isinstance(node, ast.Attribute):
        reads.attributes.add(node.attr)
        if isinstance(node.value, ast.Name):
            reads.dotted.add(node.value.id)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        reads.called.add(node.func.id)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        reads.texts.append(node.value)
    elif isinstance(node, ast.Nonlocal):
        reads.keeps_state = True
