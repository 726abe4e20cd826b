"""Text outside ASCII, in which Octave counts bytes and Python counts characters.

Such text may be printed, joined, compared and stored. Where code counts or picks its characters,
`inspect` follows the text back to where it entered the function, and the next pass checks it there.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyported.compat.formatting import CONVERSION
from pyported.migrate.kinds import Kind, Type
from pyported.migrate.translate.analysis.decisions import MustBeAscii
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops.concatenation import is_spread
from pyported.migrate.translate.emit.python.nodes import variables_in
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

# These built-ins do the same with bytes as with characters.
_TAKE_WHOLE = frozenset(
    """append assert cell2struct class containers.Map contains convertStringsToChars count
    cstrcat csvread csvwrite deal deblank delete disp display dlmread dlmwrite endsWith erase
    exist fieldnames fileparts fileread fopen fputs fullfile fwrite getfield horzcat imread
    imwrite input isa iscell iscellstr ischar isempty isfield isfile isKey islogical isnumeric
    isreal isstring isstruct join keys load matches num2str numfields orderfields puts readcell
    readmatrix remove replace repmat rmfield save setfield split splitlines startsWith strcat
    strcmp strjoin strrep strsplit struct struct2cell values writematrix xlsread""".split()
)
# Given cells or structs, these do not look into the texts.
_TAKE_ITEMS = frozenset(
    """cat cellstr circshift columns flip fliplr flipud intersect isequal ismember isscalar
    isvector length ndims numel reshape rows setdiff setxor size sort union unique vertcat
    """.split()
)
_APPLY_A_FUNCTION = frozenset("arrayfun bsxfun cellfun feval structfun".split())
_FORMAT = frozenset("error fprintf MException printf sprintf warning".split())
# The text that these give comes from outside the source.
_READ = frozenset(
    """feval fgetl fgets fileread fscanf importdata input keys load readcell textread textscan
    values xlsread""".split()
)


def holds_text(kind: Kind) -> bool:
    """Whether a value is text, or may have text in a cell or field."""
    inner = filter(None, [kind.item, *kind.items, *(field for _, field in kind.fields)])
    return kind.type is Type.TEXT or any(x.type is Type.UNKNOWN or holds_text(x) for x in inner)


def inspect(scope: Scope, node: tree.Expression, value: Code) -> None:
    """Say that the characters of ``value`` are counted or picked, if it is text."""
    if value.kind.type is Type.TEXT:
        _follow(scope, node)


def inspect_variable(scope: Scope, value: Code) -> None:
    """Like `inspect`, for a variable or a part of one that is indexed."""
    if value.kind.type is Type.TEXT:
        for name in variables_in(value.node) & scope.usage.variables:
            _follow(scope, tree.Name(name))


def inspect_arguments(call: BuiltinCall) -> None:
    """Like `inspect`, for each argument whose characters a built-in counts or picks."""
    for node in _inspected(call):
        _follow(call.scope, node)


def _inspected(call: BuiltinCall) -> Sequence[tree.Expression]:
    if call.name in _APPLY_A_FUNCTION:
        return call.nodes[1:]
    if "args" not in vars(call) or call.name in _TAKE_WHOLE:  # some rules drop the whole call
        return []
    pairs = list(zip(call.nodes, call.args, strict=True))
    texts = [node for node, x in pairs if x.kind.type is Type.UNKNOWN or holds_text(x.kind)]
    if call.name in _FORMAT:
        return [] if _has_no_text_widths(call) else texts[1:]  # the first is the template
    if call.name == "isequal" and len(texts) == len(pairs):
        return []
    if call.name in _TAKE_ITEMS:
        return [node for node, value in pairs if value.kind.type in (Type.TEXT, Type.UNKNOWN)]
    return texts


def _has_no_text_widths(call: BuiltinCall) -> bool:
    """Whether each text goes to a plain ``%s``, and is neither padded nor taken for numbers."""
    args = call.args
    start = next((k for k, arg in enumerate(args) if "%" in (arg.text or "")), None)
    if start is None:
        return False
    found = [each[0] for each in CONVERSION.finditer(args[start].text or "") if each[0] != "%%"]
    values = args[start + 1 :]
    if len(found) != len(values) or any(map(is_spread, values)):
        return set(found) <= {"%s"}
    return all(
        each == "%s" if value.kind.type is Type.TEXT else value.kind.is_scalar
        for each, value in zip(found, values, strict=True)
    )


def _follow(scope: Scope, node: tree.Expression) -> None:
    scope.decisions.update(map(MustBeAscii, _entrances(scope, node, set())))


def _entrances(scope: Scope, node: tree.Node, visited: set[str]) -> Iterator[tree.Span | str]:
    """The expressions and the variables by which the text in ``node`` may enter the function."""
    match node:
        case tree.String(text):
            if not text.isascii():
                raise Refusal(f"counting or picking the characters of {text!r}, which is not ASCII")
        case tree.Name(name) if name in scope.usage.variables:
            yield from _entrances_of_variable(scope, name, visited)
        case tree.Name(name) | tree.Index(tree.Name(name)) if _is_outside(scope, name):
            yield node.span
        case tree.Index(tree.Name("char"), (tree.Number() as number,)) if abs(number.value) > 127:
            raise Refusal(f"counting or picking the characters of char({number.text})")
        case tree.Index(tree.Name(name), args) if name not in scope.usage.variables:
            for arg in args:
                yield from _entrances(scope, arg, visited)
        case tree.Index(base) | tree.CellIndex(base) | tree.Field(base) | tree.DynamicField(base):
            yield from _entrances(scope, base, visited)
        case tree.Matrix() | tree.Cell() | tree.Transpose() | tree.AssignExpression():
            for child in tree.children(node):
                yield from _entrances(scope, child, visited)


def _is_outside(scope: Scope, name: str) -> bool:
    """Whether what ``name(...)`` gives cannot be followed further back."""
    if name in scope.usage.variables:
        return name in scope.bindings and scope.bindings[name].kind.type is Type.HANDLE
    return name in _READ or scope.module.defines(name)


def _entrances_of_variable(scope: Scope, name: str, visited: set[str]) -> Iterator[tree.Span | str]:
    binding = scope.bindings.get(name)
    if name in visited or (binding and binding.kind.is_number and not binding.kind.nullable):
        return
    visited.add(name)
    yield name
    for step in tree.walk(scope.node):
        match step:
            case tree.Assign(targets, _, value) if name in map(tree.root_name, targets):
                yield from _entrances(scope, value, visited)
            case tree.For(target, values) if name == tree.root_name(target):
                yield from _entrances(scope, values, visited)


def checked(scope: Scope, entrance: tree.Span | str, value: Code) -> Code:
    """``value``, which enters by a call or a variable. Its text is checked if that is needed."""
    if MustBeAscii(entrance) not in scope.decisions:
        return value
    traced = scope.each_seen(scope.node, entrance) if isinstance(entrance, str) else ()
    if not any(map(holds_text, [value.kind, *traced])):
        return value
    match value.node:
        case ast.Starred():
            return value
        case ast.Call(ast.Name("_text"), [text]):
            guarded = code("_ascii_text({})", text)
        case _:
            guarded = code("_ascii({})", value)
    return replace(value, node=guarded.node, parts=(), origin=None)


def checked_variable(scope: Scope, name: str, value: Code) -> Code:
    """Like `checked`, as a variable is read that other code may have set."""
    is_own = name in scope.parameters or scope.usage.assignments[name] > 0
    may_be_loaded = scope.function is None and "load" in scope.usage.names
    if is_own and not may_be_loaded and name not in (*scope.declared, "varargin"):
        return value
    return checked(scope, name, value)
