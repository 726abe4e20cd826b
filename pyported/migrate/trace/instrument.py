"""Put probes into Octave sources, and read what they report."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from pyported.migrate.trace.kinds import SIZED_INTEGERS, Form, Kind, form_of, join, join_all
from pyported.migrate.trace.model import Place, Source, Trace
from pyported.migrate.trace.writer import Writer
from pyported.syntax import tree

# How many times each statement is probed in one call or script run.
BUDGET = 4
_DECLARE = "global __trace_left__;\n"
_PLAIN = Writer()
_LONGEST_LISTED_CELL = 8
_TYPES = {
    "double": "float",
    "single": "float",
    "logical": "bool",
    "char": "text",
    "cell": "cell",
    "struct": "struct",
    "function_handle": "handle",
    "inline": "handle",
    "containers.Map": "map",
} | {name: name for name in SIZED_INTEGERS}

Chain = tree.Index | tree.CellIndex | tree.Field | tree.DynamicField


def root_name(target: tree.Expression) -> str | None:
    """The variable that ``target`` is, or is a part of."""
    while isinstance(target, Chain):
        target = target.base
    return target.id if isinstance(target, tree.Name) else None


def call_of(node: tree.Statement) -> tree.Index | None:
    """A statement such as ``f``, ``f(x)`` or ``f x``, in the second spelling."""
    match node:
        case tree.Command(name, words):
            args = tuple(tree.String(word, span=node.span) for word in words)
            return tree.Index(tree.Name(name, span=node.span), args, span=node.span)
        case tree.ExpressionStatement(tree.Name() as function):
            return tree.Index(function, (), span=function.span)
        case tree.ExpressionStatement(tree.Index(tree.Name()) as call):
            return call
    return None


class Instrumented:
    """``files`` take the place of the sources in a program, and hold the probes as well."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._places: list[Place] = []
        self.files: dict[str, bytes] = {}
        for source in sources:
            start = _DECLARE if source.tree.is_script else ""
            text = start + _Prober(source.path, self._places).block(source.tree.body)
            self.files[source.path] = text.encode()
        probes = files(__package__).joinpath("probes.m").read_text(encoding="utf-8")
        probes = probes.replace("BUDGET", str(BUDGET)).replace("PLACES", str(len(self._places)))
        for found in re.finditer(r"(?ms)^function [^(]*?(\w+)\(.*?^end\n", probes):
            self.files[f"{found[1]}.m"] = found[0].encode()

    def read(self, report: str) -> Trace:
        """The trace in the text that Octave's ``__trace_report__()`` returned."""
        kinds: dict[Place, dict[Kind, None]] = {}
        events: dict[str, set[Place]] = {"reached": set(), "grown": set()}
        for number, entry in json.loads(report):
            place = self._places[number - 1]
            if isinstance(entry, str):
                events[entry].add(place)
            else:
                kinds.setdefault(place, {})[_kind(*entry)] = None
        return Trace(
            {place: tuple(seen) for place, seen in kinds.items()},
            frozenset(events["reached"]),
            frozenset(events["grown"]),
        )


def _kind(class_name: str, shape: list[int], number: int, inside: list[Any]) -> Kind:
    form = form_of(tuple(shape))
    type_ = "complex" if number == 2 else _TYPES.get(class_name, "unknown")
    kind = Kind(type_, form, len(shape) if form is Form.ARRAY else 0, whole=number == 1)
    if type_ == "text":
        return kind if form is Form.MATRIX and shape[0] else kind.shaped(Form.ROW)
    if type_ == "map":
        return Kind(type_, item=_kind(*inside[0]).item if inside else None)
    if type_ == "cell":
        items = tuple(_kind(*entry) for entry in inside)
        listed = items if max(shape) <= _LONGEST_LISTED_CELL else ()
        return replace(kind, item=join_all(items), items=listed)
    for name, entry in inside:
        field = _kind(*entry)
        kind = kind.with_field(name, join(kind.field(name) or field, field))
    return kind


def _has_loose_end(node: tree.Node) -> bool:
    return any(isinstance(inner, tree.End) for inner in tree.walk(node))


class _Prober(Writer):
    """Writes each simple statement twice: with probes for its first few runs, and without."""

    def __init__(self, path: str, places: list[Place]) -> None:
        self._path = path
        self._places = places
        self._probing = False
        self._anonymous: dict[str, tree.AnonymousFunction] = {}

    def _number(self, node: tree.Node, label: str = "") -> int:
        self._places.append(Place(self._path, node.span, label))
        return len(self._places)

    def _variable(self, node: tree.Node, name: str, label: str = "") -> str:
        return f"__trace_value__({self._number(node, label or name)}, {name});\n"

    def _if_defined(self, node: tree.Node, name: str, label: str = "") -> str:
        return f"if exist('{name}', 'var')\n{self._variable(node, name, label)}end\n"

    def _counted(self, node: tree.Node, label: str, probed: str, plain: str = "") -> str:
        number = self._number(node, label)
        return f"if __trace_left__({number})\n__trace_reach__({number});\n{probed}else\n{plain}end\n"

    def expression(self, node: tree.Expression) -> str:
        if isinstance(node, tree.AnonymousFunction):
            return self._anonymous_function(node)
        text = super().expression(node)
        if isinstance(node, tree.Name) and node.id in self._anonymous:
            return f"__trace_sample__({self._number(self._anonymous[node.id], node.id)}, {text})"
        is_power = isinstance(node, tree.Binary) and node.op in ("^", ".^")
        is_call = isinstance(node, tree.Index) and isinstance(node.base, tree.Name)
        return self._watched(node, text) if is_power or is_call else text

    def _watched(self, node: tree.Expression, text: str) -> str:
        if not self._probing or text.startswith("__trace_value__") or _has_loose_end(node):
            return text
        return f"__trace_value__({self._number(node)}, {text})"

    def base(self, node: tree.Expression) -> str:
        match node:
            # Whether a sum or a mean met a single row shows in its only argument.
            case tree.Index(tree.Name(name), (first, *rest)) if isinstance(
                first, tree.Name | tree.Binary | tree.Transpose
            ):
                args = [self._watched(first, self.expression(first)), *map(self.expression, rest)]
                return f"{name}({', '.join(args)})"
        return super().base(node)

    def _anonymous_function(self, node: tree.AnonymousFunction) -> str:
        # The body itself stays unwrapped, so that it can give several outputs or none.
        outer, probing = self._anonymous, self._probing
        names = [parameter.name for parameter in node.parameters if parameter.name != "varargin"]
        self._anonymous, self._probing = outer | dict.fromkeys(names, node), False
        text = super().expression(node)
        self._anonymous, self._probing = outer, probing
        return text

    def body(self, node: tree.For | tree.FunctionDefinition) -> str:
        if isinstance(node, tree.For):
            name = root_name(node.target)
            probes = self._variable(node, name) if name else ""
            return self._counted(node, "body", probes) + self.block(node.body)
        names = [parameter.name for parameter in node.parameters if parameter.name != "~"]
        entry = "".join(self._if_defined(node, name) for name in names)
        entry += self._variable(node, "nargin")
        leave = "".join(self._if_defined(node, name, f"={name}") for name in node.outputs)
        return (
            f"{_DECLARE}{self._counted(node, 'entry', entry)}unwind_protect\n"
            f"{self.block(node.body)}unwind_protect_cleanup\n"
            f"{self._counted(node, 'exit', leave)}end\n"
        )

    def statement(self, node: tree.Statement) -> str:
        if isinstance(node, tree.FunctionDefinition):
            return super().statement(node)
        call = call_of(node)
        name = root_name(call) if call else None
        if call and name in ("clear", "clearvars"):
            # The counters are global, so "clear all" must spare them.
            words = [arg.value for arg in call.args if isinstance(arg, tree.String)]
            everything = any(word == "all" or word.startswith("-") for word in words)
            plain = "clear();" if everything else _PLAIN.statement(node)
            return f"{self._counted(node, '', '')}{plain}\n{_DECLARE}"
        if not isinstance(node, tree.Assign | tree.ExpressionStatement | tree.Command):
            return self._counted(node, "", "") + super().statement(node)
        plain = super().statement(node) + "\n"
        self._probing = True
        probed = "".join(self._probed(node, name))
        self._probing = False
        return self._counted(node, "", probed, plain)

    def _probed(self, node: tree.Statement, called: str | None) -> Iterator[str]:
        if not isinstance(node, tree.Assign):
            yield super().statement(node) + "\n"
            if called == "load":
                yield self._workspace(node)
            return
        parts = [t for t in node.targets if isinstance(t, Chain) and _indexed(t) is not None]
        for position, target in enumerate(parts):
            yield self._count_elements(target, f"__trace_before{position}__")
        targets = _PLAIN.targets(node.targets)
        several = targets.startswith("[")
        value = self.base(node.value) if several else self.expression(node.value)
        yield f"{targets} {node.op} {value};\n"
        for position, target in enumerate(parts):
            yield self._count_elements(target, "__trace_after__")
            yield f"if __trace_after__ > __trace_before{position}__\n"
            yield f"__trace_grown__({self._number(target)});\nend\n"
        for name in filter(None, map(root_name, node.targets)):
            yield self._variable(node, name)

    def _count_elements(self, target: tree.Expression, counter: str) -> str:
        array = _PLAIN.base(_indexed(target) or target)
        return (
            f"{counter} = 0;\nif exist('{root_name(target)}', 'var')\n"
            f"try\n{counter} = numel({array});\nend\nend\n"
        )

    def _workspace(self, node: tree.Statement) -> str:
        """Probe, as the fields of a struct, the variables that a bare ``load`` defined."""
        call = call_of(node)
        assert call is not None
        loaded = f"load({_PLAIN.listed(call.args)})"
        return f"__trace_value__({self._number(node, 'loaded')}, {loaded});\n"


def _indexed(target: tree.Expression) -> tree.Expression | None:
    """The array that the last index in ``target`` goes into, unless finding it has side effects."""
    while isinstance(target, Chain):
        if isinstance(target, tree.Index | tree.CellIndex):
            inner = (arg for part in tree.walk(target.base) for arg in getattr(part, "args", ()))
            simple = all(isinstance(arg, tree.Name | tree.Number | tree.End) for arg in inner)
            return target.base if simple else None
        target = target.base
    return None
