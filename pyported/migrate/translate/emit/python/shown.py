"""A script's constants are shown on the screen and in plots as they were typed."""

import ast
from collections import Counter

from pyported.compat import num2str, sprintf
from pyported.migrate.translate.emit.python.nodes import SourceName, rewritten

_TARGETS = ("target", "targets")
_SPELLINGS = {"_in_full": lambda number: sprintf("%d", number), "_num2str": num2str}


def with_plain_constants(script: ast.Module) -> ast.Module:
    """``print(f"{n}")`` for ``print(f"{_in_full(n)}")``, where ``n = 8`` gives the same text."""
    constants = _constants(script)

    def plain(node: ast.AST) -> ast.AST:
        match node:
            case ast.FormattedValue(ast.Call(ast.Name(helper), [SourceName(id=name) as variable])):
                spell = _SPELLINGS.get(helper)
                if spell and name in constants and spell(constants[name]) == str(constants[name]):
                    return ast.FormattedValue(variable, node.conversion, node.format_spec)
        return node

    for node in ast.walk(script) if constants else ():
        if isinstance(node, ast.Call) and _only_shows(node):
            node.args = [rewritten(argument, plain) for argument in node.args]
    return script


def _only_shows(call: ast.Call) -> bool:
    match call.func:
        case ast.Name("print"):
            return all(keyword.arg != "file" for keyword in call.keywords)
        case ast.Attribute(ast.Name("plt"), name):
            return name in ("legend", "suptitle", "text", "title", "xlabel", "ylabel")
    return False


def _constants(script: ast.Module) -> dict[str, float]:
    """The variables that are only ever set to one literal number, outside any loop or branch."""
    targets = (getattr(node, field, None) for node in ast.walk(script) for field in _TARGETS)
    listed = (each if isinstance(each, list) else [each] for each in targets if each)
    names = (node for nodes in listed for root in nodes for node in ast.walk(root))
    stores = Counter(node.id for node in names if isinstance(node, SourceName))
    constants = {}
    for step in script.body:
        match step:
            case ast.Assign([SourceName(id=name)], ast.Constant(int() | float() as number)):
                if stores[name] == 1 and not isinstance(number, bool):
                    constants[name] = number
    return constants
