"""Where a matplotlib program must start or clear a figure, which Octave does unasked."""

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

    def command_before(statement: tree.Statement) -> list[tree.Statement]:
        if not isinstance(statement, tree.ExpressionStatement | tree.Assign | tree.Command):
            return []
        names = {getattr(n, "id", getattr(n, "name", "")) for n in tree.walk(statement)}
        for site in pending:
            if statement.line <= site.line <= statement.span.end_line and site.callee in names:
                command, figure = pending.pop(site)
                args = (tree.Number(str(figure)),) if figure else ()
                return [tree.ExpressionStatement(tree.Index(tree.Name(command), args))]
        return []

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


def _is_housekeeping(statement: tree.Statement) -> bool:
    match statement:
        case tree.Command(name) | tree.ExpressionStatement(tree.Name(name)):
            return name in ("clear", "clc", "close")
    return isinstance(statement, tree.Comment | tree.Blank)
