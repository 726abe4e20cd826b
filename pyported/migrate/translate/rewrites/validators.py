"""``validateattributes`` as assertions, and ``error(nargchk(...))`` as ``narginchk``.

A call is left as it is, and so refused, unless all its classes and attributes are listed here.
"""

from collections.abc import Collection

from pyported.migrate.sources import free_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import call_of
from pyported.migrate.translate.rewrites.argument_blocks import CONDITIONS
from pyported.runners.matlab.edits import edited, replacing
from pyported.syntax import tree
from pyported.syntax.strings import quote
from pyported.syntax.unparse import unparse

# {0} is the value, and {1} is what follows the attribute in its list.
_ATTRIBUTES = {
    **{name.removeprefix("mustBe").lower(): test for name, test in CONDITIONS.items()},
    **{name: f"is{name}({{0}})" for name in ("scalar", "row", "column", "square")},
    **{relation: f"all({{0}}(:) {relation} {{1}})" for relation in ("<", "<=", ">", ">=")},
    "2d": "ndims({0}) == 2",
    "3d": "ndims({0}) <= 3",
    "binary": "all({0}(:) == 0 | {0}(:) == 1)",
    "even": "all(mod({0}(:), 2) == 0)",
    "odd": "all(mod({0}(:), 2) == 1)",
    "increasing": "all(diff({0}(:)) > 0)",
    "ncols": "size({0}, 2) == {1}",
    "nrows": "size({0}, 1) == {1}",
    "numel": "numel({0}) == {1}",
}


def with_plain_validators(source: Source, own: Collection[str]) -> str:
    """``own`` names the program's files, which hide Octave's functions."""
    builtins = free_names(source).difference(own)
    edits = []
    for node in tree.walk(source.tree):
        match call_of(node) if isinstance(node, tree.ExpressionStatement) else None:
            case tree.Index(tree.Name("validateattributes"), args) as call:
                if "validateattributes" in builtins and (assertions := _assertions(args)):
                    edits.append(replacing(call, assertions))
            case tree.Index(
                tree.Name("error"),
                (tree.Index(tree.Name("nargchk"), (least, most, tree.Name("nargin"), *_)),),
            ) as call if "nargchk" in builtins:
                edits.append(replacing(call, f"narginchk({unparse(least)}, {unparse(most)})"))
    return edited(source.text, edits, line_end=" ...\n")


def _assertions(args: tuple[tree.Expression, ...]) -> str:
    match args:
        case (tree.Name(name), tree.Cell([classes]), tree.Cell([] | [_] as rows), *_):
            words = [each.value for each in classes if isinstance(each, tree.String)]
            tests = _attribute_tests(name, list(rows[0]) if rows else [])
            if tests is None or len(words) < len(classes):
                return ""
            is_of_class = " || ".join(f"isa({name}, {quote(word)})" for word in words)
            return "; ".join(
                f"assert({test}, {quote(f'{name} must be {wanted}')})"
                for wanted, test in [(" or ".join(words), is_of_class), *tests]
            )
    return ""


def _attribute_tests(name: str, attributes: list[tree.Expression]) -> list[tuple[str, str]] | None:
    """Each attribute in words, and its condition. None if one is not listed."""
    tests = []
    while attributes:
        attribute = attributes.pop(0)
        word = attribute.value.lower() if isinstance(attribute, tree.String) else ""
        if word not in _ATTRIBUTES:
            return None
        if "{1}" not in _ATTRIBUTES[word]:
            tests.append((word, _ATTRIBUTES[word].format(name)))
        elif attributes and "{2}" not in _ATTRIBUTES[word]:
            limit = unparse(attributes.pop(0))
            tests.append((f"{word} {limit}", _ATTRIBUTES[word].format(name, f"({limit})")))
        else:
            return None
    return tests
