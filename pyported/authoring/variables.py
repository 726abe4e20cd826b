"""How a script uses its variables, in either language."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from pyported.syntax import parse, tree
from pyported.syntax.python import parse_python

_Use = tuple[str, bool]  # a name, and whether this use of it sets it


@dataclass
class Variables:
    assigned: list[str] = field(default_factory=list)  # in order
    read: set[str] = field(default_factory=set)
    inputs: set[str] = field(default_factory=set)  # read before they are set; functions too
    opening: list[str] = field(default_factory=list)  # first set by a top-level `name = ...`


def variables_of(file: str, text: str, is_driver: bool = False) -> Variables | None:
    """None for an Octave function file, unless it is a driver."""
    statements: list[tuple[list[_Use], bool]]
    if file.endswith(".py"):
        statements = [
            (list(_python_uses(s)), isinstance(s, ast.Assign | ast.AnnAssign))
            for s in _top_level(parse_python(text, file).body)
        ]
    else:
        parsed = parse(text, file)
        if not (parsed.is_script or is_driver):
            return None
        body = parsed.body if parsed.is_script else parsed.functions[0].body
        statements = [(list(_octave_uses(s)), isinstance(s, tree.Assign)) for s in body]
    found = Variables()
    for uses, is_assignment in statements:
        for name, is_set in uses:
            if not is_set:
                found.read.add(name)
                if name not in found.assigned:
                    found.inputs.add(name)
            elif name not in found.assigned:
                found.assigned.append(name)
                if is_assignment:
                    found.opening.append(name)
    return found


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A script's statements, with those under ``if __name__ == "__main__"`` among them."""
    for statement in body:
        match statement:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), guarded):
                yield from guarded
            case _:
                yield statement


def _python_uses(node: ast.AST) -> Iterator[_Use]:
    """In the order in which they happen."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name, context):
            yield name, isinstance(context, ast.Store)
        case ast.Call(func=ast.Attribute(attr="run_path") | ast.Name("run_path")):
            # A driver may pass a script's variables as a dictionary.
            for part in ast.walk(node):
                keys = part.keys if isinstance(part, ast.Dict) else ()
                yield from ((str(k.value), True) for k in keys if isinstance(k, ast.Constant))
        case ast.AugAssign(target=ast.Name(name)):
            yield name, False
        case ast.AnnAssign(value=None):
            return  # a declaration sets nothing
        case ast.Assign() | ast.AnnAssign() | ast.ListComp() | ast.GeneratorExp():
            children.reverse()
        case ast.FunctionDef(args=arguments) | ast.Lambda(args=arguments):
            own = {each.arg for each in ast.walk(arguments) if isinstance(each, ast.arg)}
            uses = [use for child in children for use in _python_uses(child)]
            own |= {name for name, is_set in uses if is_set}
            yield from (use for use in uses if use[0] not in own)
            return
    for child in children:
        yield from _python_uses(child)


def _octave_uses(node: tree.Node) -> Iterator[_Use]:
    """In the order in which they happen. To set a part of a variable is also to read it."""
    match node:
        case tree.Name(name):
            yield name, False
        case tree.FunctionDefinition():
            pass
        case tree.AnonymousFunction(parameters, body):
            own = {parameter.name for parameter in parameters}
            yield from (use for use in _octave_uses(body) if use[0] not in own)
        case tree.Assign(targets, operator, value):
            yield from _octave_uses(value)
            for target in targets:
                if operator != "=" or not isinstance(target, tree.Name):
                    yield from _octave_uses(target)
                yield from ((name, True) for name, _ in islice(_octave_uses(target), 1))
        case tree.For(tree.Name(name), values, body):
            yield from _octave_uses(values)
            yield name, True
            yield from (use for statement in body for use in _octave_uses(statement))
        case _:
            yield from (use for child in tree.children(node) for use in _octave_uses(child))
