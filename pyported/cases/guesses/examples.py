"""The calls of a function that are written out in its comments and its ``%!`` tests."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pyported.syntax import ParseError, parse, parse_expression, tree
from pyported.syntax.unparse import unparse

MAX_EXAMPLES = 8

_PROMPT = re.compile(r"^\s*(?:!(?:test|shared)?|>>+|(?:e\.g\.|ex(?:ample)?s?|usage)\s*:?)\s*", re.I)
_LONGEST_LINE = 500


def example_script(comments: Sequence[str], names: Sequence[str], parameters: Sequence[str]) -> str:
    """A script that makes the example calls, or "" if there are none.

    ``names`` are those that the comments may use for the function; the script uses the first.
    A line that fails costs only itself.
    """
    steps, defined, calls = [], set[str](), 0
    for line in comments:
        line = _PROMPT.sub("", line)[:_LONGEST_LINE]
        for args in _argument_lists(line, names):
            # A line such as `y = f(x, n)` only shows the usage, unless x and n have values.
            if calls < MAX_EXAMPLES and not any(_is_unset(a, defined, parameters) for a in args):
                steps += [unparse(each) for each in _assignments(line, names)]
                steps.append(unparse(tree.Index(tree.Name(names[0]), args)))
                calls += 1
        for assignment in _assignments(line, names):
            defined |= {name for target in assignment.targets if (name := tree.root_name(target))}
            steps.append(unparse(assignment))
    return "".join(f"try\n{step.strip().rstrip(';')};\nend\n" for step in steps) if calls else ""


def _argument_lists(line: str, names: Sequence[str]) -> Iterator[tuple[tree.Expression, ...]]:
    for start in re.finditer(rf"\b(?:{'|'.join(map(re.escape, names))}) ?\(", line, re.IGNORECASE):
        for end in re.compile(r"\)").finditer(line, start.end()):
            with suppress(ParseError):
                call = parse_expression(line[start.start() : end.end()])
                if isinstance(call, tree.Index) and call.args:
                    yield call.args
                break


def _assignments(line: str, names: Sequence[str]) -> list[tree.Assign]:
    if "=" not in line:
        return []
    try:
        statements = parse(line).body
    except ParseError:
        return []
    found = (each for each in statements if isinstance(each, tree.Assign))
    unwanted = {tree.Name(name) for name in (*names, "input")}
    return [each for each in found if unwanted.isdisjoint(tree.walk(each))]


def _is_unset(arg: tree.Expression, defined: set[str], parameters: Sequence[str]) -> bool:
    if not isinstance(arg, tree.Name) or arg.id in defined:
        return False
    return arg.id in parameters or arg.id not in ("pi", "true", "false", "Inf", "eps")
