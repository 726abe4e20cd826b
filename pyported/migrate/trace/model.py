"""A source file, and what was seen while it ran."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from pyported.migrate.kinds import Kind, join_all
from pyported.syntax import tree


@dataclass(frozen=True, eq=False)
class Source:
    """An Octave file to migrate, with its syntax tree."""

    path: str
    text: str
    tree: tree.File

    @classmethod
    def parse(cls, path: str, text: str) -> Source:
        from pyported.syntax import parse

        return cls(path, text, parse(text))

    @property
    def name(self) -> str:
        """The name by which other files call this one."""
        return PurePosixPath(self.path).stem


class Place(NamedTuple):
    """Where a probe stands: a node of a file, and a label if the node has several probes.

    The label is a variable's name (``=name`` for an output as its function returns) or a constant
    of `prober`.
    """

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
    """What the probes reported over any number of runs. ``|`` merges two traces."""

    kinds: Mapping[Place, tuple[Kind, ...]] = field(default_factory=dict)
    reached: frozenset[Place] = frozenset()  # the statements that ran
    grown: frozenset[Place] = frozenset()  # assignments past the end of an array
    # The rank that each argument had in Python, as (function, position, rank).
    given_ranks: frozenset[tuple[str, int, int]] = frozenset()
    # The paths of the files in which a root or a logarithm was complex, though no probe saw it.
    turned_complex: frozenset[str] = frozenset()

    def __or__(self, other: Trace) -> Trace:
        kinds = dict(self.kinds)
        for place, seen in other.kinds.items():
            kinds[place] = tuple(dict.fromkeys(kinds.get(place, ()) + seen))
        return Trace(
            kinds,
            self.reached | other.reached,
            self.grown | other.grown,
            self.given_ranks | other.given_ranks,
            self.turned_complex | other.turned_complex,
        )

    def each(self, source: Source, node: tree.Node, label: str = "") -> tuple[Kind, ...]:
        """The different kinds of value seen at ``node``."""
        return self.kinds.get(Place(source.path, node.span, label), ())

    def seen(self, source: Source, node: tree.Node, label: str = "") -> Kind | None:
        """One kind that covers all that were seen at ``node``, or None if it never ran."""
        return join_all(self.each(source, node, label))

    def entered(self, source: Source, function: tree.FunctionDefinition) -> bool:
        """Whether the trace has a kind for each of the function's parameters."""
        return all(
            self.each(source, function, p.name) for p in function.parameters if p.name != "~"
        )
