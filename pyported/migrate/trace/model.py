"""A source file, and what was seen while it ran."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from pyported.migrate.kinds import Kind, Property, join_all
from pyported.syntax import tree


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    text: str
    tree: tree.File

    @classmethod
    def parse(cls, path: str, text: str) -> Source:
        from pyported.syntax import parse

        return cls(path, text, parse(text))

    @property
    def name(self) -> str:
        """What other files call it by."""
        return PurePosixPath(self.path).stem


class Place(NamedTuple):
    """A node of a file and, if the node holds several values, a name for one of them."""

    path: str
    span: tree.Span
    label: str = ""


def runs(node: tree.Node) -> bool:
    """Whether ``node`` is a statement that does something when it is reached."""
    return isinstance(node, tree.Statement) and not isinstance(
        node, tree.Comment | tree.Blank | tree.FunctionDefinition
    )


@dataclass(frozen=True)
class Trace:
    kinds: Mapping[Place, tuple[Kind, ...]] = field(default_factory=dict)
    reached: frozenset[Place] = frozenset()
    grown: frozenset[Place] = frozenset()  # assignments past the end of an array
    # The ranks that arguments were given in from Python, as (function, position, rank).
    given_ranks: frozenset[tuple[str, int, int]] = frozenset()

    def __or__(self, other: Trace) -> Trace:
        kinds = dict(self.kinds)
        for place, seen in other.kinds.items():
            kinds[place] = tuple(dict.fromkeys(kinds.get(place, ()) + seen))
        return Trace(
            kinds,
            self.reached | other.reached,
            self.grown | other.grown,
            self.given_ranks | other.given_ranks,
        )

    def each(self, source: Source, node: tree.Node, label: str = "") -> tuple[Kind, ...]:
        """The different kinds of value seen at ``node``."""
        return self.kinds.get(Place(source.path, node.span, label), ())

    def seen(self, source: Source, node: tree.Node, label: str = "") -> Kind | None:
        return join_all(self.each(source, node, label))

    def ranks_with_nan(self, source: Source) -> set[int]:
        """The ranks of the values in ``source`` that were seen to hold NaN."""
        seen = (kinds for place, kinds in self.kinds.items() if place.path == source.path)
        return {kind.rank for kinds in seen for kind in kinds if kind.has(Property.NAN)}

    def entered(self, source: Source, function: tree.FunctionDefinition) -> bool:
        """Whether a call showed what the function's parameters hold."""
        return all(
            self.each(source, function, p.name) for p in function.parameters if p.name != "~"
        )

    def lines_run(self, source: Source) -> set[int]:
        return {place.span.line for place in self.reached if place.path == source.path}

    def lines_missed(self, source: Source, function: tree.Node | None = None) -> list[int]:
        """The lines, of the file or of one function in it, with a statement that never ran."""
        return sorted(
            {
                node.line
                for node in tree.walk(function or source.tree)
                if runs(node) and Place(source.path, node.span) not in self.reached
            }
        )
