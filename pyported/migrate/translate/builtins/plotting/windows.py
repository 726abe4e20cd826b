"""Where a matplotlib program must start or clear a figure, which Octave does unasked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pyported.migrate.trace import Source
from pyported.migrate.trace.figures import Clearing
from pyported.observe.octave.figures import Site
from pyported.syntax import tree


def with_figures(source: Source, clearings: Mapping[Site, Clearing]) -> Source:
    """``source`` with each of ``clearings`` put before its plot, and no opening ``close all``."""
    pending = {site: command for site, command in clearings.items() if site.file == source.name}
    passed: Counter[tuple[int, str]] = Counter()  # the calls of each function on each line

    def command_before(statement: tree.Statement) -> list[tree.Statement]:
        if not isinstance(statement, tree.ExpressionStatement | tree.Assign | tree.Command):
            return []
        names = {getattr(n, "id", getattr(n, "name", "")) for n in tree.walk(statement)}
        found: list[tree.Statement] = []
        for line, callee in {(site.line, site.callee) for site in pending}:
            if statement.line <= line <= statement.span.end_line and callee in names:
                site = Site(source.name, line, callee, passed[line, callee])
                passed[line, callee] += 1
                if site in pending and not found:
                    found.append(_command(pending.pop(site), statement, callee))
        return found

    def rewritten(node: Any) -> Any:
        node = tree.map_children(node, rewritten)
        for name in ("body", "otherwise", "handler", "cleanup"):
            if isinstance(block := getattr(node, name, None), tuple):
                steps = [step for item in block for step in (*command_before(item), item)]
                node = replace(node, **{name: tuple(steps)})
        return node

    file = rewritten(source.tree) if pending else source.tree
    opening = list(takewhile(_is_housekeeping, file.body))
    kept = [
        step for step in opening if not (isinstance(step, tree.Command) and step.name == "close")
    ]
    return Source(source.path, source.text, replace(file, body=(*kept, *file.body[len(opening) :])))


def _command(clearing: Clearing, plot: tree.Statement, callee: str) -> tree.Statement:
    args: tuple[tree.Expression, ...] = ()
    if clearing.figure:
        args = (tree.Number(str(clearing.figure)),)
    elif clearing.is_of_first_argument:
        calls = (node for node in tree.walk(plot) if isinstance(node, tree.Index))
        args = next((call.args[:1] for call in calls if call.base == tree.Name(callee)), ())
    return tree.ExpressionStatement(tree.Index(tree.Name(clearing.command), args))


def _is_housekeeping(statement: tree.Statement) -> bool:
    match statement:
        case tree.Command(name) | tree.ExpressionStatement(tree.Name(name)):
            return name in ("clear", "clc", "close")
    return isinstance(statement, tree.Comment | tree.Blank)
