"""Vary the functions among a call's arguments, so that their roots and integrals change too."""

import ast
from dataclasses import replace

from pyported.syntax import parse_expression, tree
from pyported.syntax.unparse import unparse
from pyported.values import Handle


def shifted(handle: Handle, shift: float) -> Handle:
    """The handle for ``f(x - shift)``.

    Shift all of a call's handles alike, so that ``df`` stays the derivative of ``f``.
    """
    moved = f"{'-' if shift > 0 else '+'} {abs(shift)}"
    return replace(
        handle,
        octave=handle.octave and _shifted_octave(handle.octave, moved),
        python=handle.python and _shifted_python(handle.python, moved),
    )


def _shifted_octave(text: str, moved: str) -> str:
    function = parse_expression(text)
    if not isinstance(function, tree.AnonymousFunction):
        return f"@(x, varargin) {text[1:]}(x {moved}, varargin{{:}})"
    if not function.parameters or function.parameters[0].name in ("~", "varargin"):
        return text
    first = function.parameters[0].name

    def substitute(node: tree.Node) -> tree.Node:
        if node == tree.Name(first):
            return parse_expression(f"{first} {moved}")
        if isinstance(node, tree.Index) and node.base == tree.Name(first):
            return parse_expression(f"{unparse(node)} {moved}")
        if isinstance(node, tree.AnonymousFunction) and tree.Parameter(first) in node.parameters:
            return node
        return tree.map_children(node, substitute)

    return unparse(tree.map_children(function, substitute))


def _shifted_python(text: str, moved: str) -> str:
    function = ast.parse(text, mode="eval").body
    if not isinstance(function, ast.Lambda):
        return f"lambda x, *rest: {text}(x {moved}, *rest)"
    if not function.args.args:
        return text
    first = function.args.args[0].arg

    class Substitute(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return ast.parse(f"{first} {moved}", mode="eval").body if node.id == first else node

        def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
            is_hidden = any(parameter.arg == first for parameter in node.args.args)
            return node if is_hidden else self.generic_visit(node)

    function.body = Substitute().visit(function.body)
    return ast.unparse(function)
