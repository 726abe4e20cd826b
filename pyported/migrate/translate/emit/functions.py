"""A whole function: its parameters, its outputs and its docstring."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from pyported.migrate.kinds import (
    HANDLE,
    INT,
    NOTHING,
    UNKNOWN,
    Form,
    Kind,
    Property,
    Type,
    join_all,
)
from pyported.migrate.translate.emit import sharing
from pyported.migrate.translate.emit.code import (
    OWN,
    Code,
    code,
    plus,
    same,
    source_name,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.expressions import located
from pyported.migrate.translate.emit.handles import free_kind
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.optional import named_parameters
from pyported.migrate.translate.emit.python.comments import docstring, with_body
from pyported.migrate.translate.emit.scope import Binding, Facts, Scope
from pyported.migrate.translate.emit.statements import Statements
from pyported.migrate.translate.emit.widening import widened
from pyported.migrate.translate.model import Note, Refusal, Signature, UnknownShape

if TYPE_CHECKING:
    from pyported.migrate.translate.emit.module import Module

Result = TypeVar("Result")


@dataclass(frozen=True)
class Function:
    definition: ast.FunctionDef
    signature: Signature
    notes: tuple[Note, ...]


def settled(facts: Facts, attempt: Callable[[], Result]) -> Result:
    """The result of the first ``attempt`` that leads to no new decision."""
    while True:
        before = len(facts.decisions)
        try:
            result = attempt()
        except Refusal:
            if len(facts.decisions) == before:
                raise
            continue
        if len(facts.decisions) == before:
            return result


def translate_function(
    module: Module, facts: Facts, name: str, help_text: str, given: list[Kind] | None
) -> Function:
    """``given`` holds the kinds of a caller's arguments, for a function that never ran."""
    try:
        free = replace(facts, decisions=set())
        return settled(
            free, lambda: _Builder(Scope(module, free, True), given).build(name, help_text)
        )
    except UnknownShape:
        return settled(facts, lambda: _Builder(Scope(module, facts), given).build(name, help_text))


def parameter_kinds(scope: Scope, given: list[Kind] | None = None) -> dict[str, Kind]:
    function = scope.function
    assert function is not None
    kinds = {}
    for position, name in enumerate(named_parameters(function)):
        seen = scope.each_seen(function, name)
        if not seen and given is not None:
            seen = (given[position] if position < len(given) else NOTHING,)
        kind = (free_kind(seen) if scope.is_free else join_all(seen)) or UNKNOWN
        is_count = kind.type is Type.FLOAT and kind.is_scalar and name in scope.usage.counts
        if is_count and not any(each.has(Property.FRACTION) for each in seen):
            kind = replace(INT, nullable=kind.nullable)
        if kind.type is Type.HANDLE:
            kind = _handle_kind(scope, name)
        kinds[name] = kind
    if len(kinds) < len(function.parameters):
        rest = scope.seen(function, "varargin") or Kind(Type.CELL)
        kinds["varargin"] = replace(rest, form=Form.ROW)
    return kinds


def _handle_kind(scope: Scope, name: str) -> Kind:
    """As many outputs as the function ever asks of the handle."""
    asked = scope.usage.outputs_asked(name) | scope.module.outputs_asked_by_callees(
        scope.facts.node, name
    )
    return replace(HANDLE, items=(UNKNOWN,) * max(asked, default=0))


class _Builder:
    def __init__(self, scope: Scope, given: list[Kind] | None) -> None:
        assert scope.function is not None
        self._scope, self._function = scope, scope.function
        self._statements = Statements(scope)
        self._kinds = parameter_kinds(scope, given)

    def build(self, name: str, help_text: str) -> Function:
        scope, function = self._scope, self._function
        with located(scope, function):
            if "varargout" in function.outputs:
                raise Refusal("varargout")
            arguments = self._arguments()
            start = self._start()
            body = self._statements.block(function.body)
            if self._statements.reachable and function.outputs:
                self._statements.leave(body)
            outputs = self._returns()
        held = (
            state[k]
            for _, state in self._statements.returns
            for k in function.outputs
            if k in state
        )
        signature = Signature(
            name,
            tuple(self._kinds.items()),
            tuple(outputs.items()),
            returns_argument=any(binding.shares or binding.holds for binding in held),
        )
        text = "\n\n".join(
            filter(None, [help_text, _shapes(self._kinds | outputs) if help_text else ""])
        )
        block = docstring(text, "    ") + with_body(start + body)
        return Function(
            ast.FunctionDef(name, arguments, block, [], lineno=0), signature, tuple(scope.notes)
        )

    def _first_optional(self) -> int:
        scope, names = self._scope, named_parameters(self._function)
        for position, (name, parameter) in enumerate(
            zip(names, self._function.parameters, strict=False)
        ):
            left_out = NOTHING in scope.each_seen(self._function, name)
            if left_out or parameter.default or scope.decided("optional", name):
                return position
        return (
            0
            if scope.decided("nargin") and not scope.trace.entered(scope.source, self._function)
            else len(names)
        )

    def _arguments(self) -> ast.arguments:
        names = named_parameters(self._function)
        defaults = [
            self._statements.expressions.value(parameter.default).node
            if parameter.default
            else ast.Constant(None)
            for parameter in self._function.parameters[self._first_optional() : len(names)]
        ]
        rest = ast.arg(OWN + "varargin") if "varargin" in self._kinds else None
        return ast.arguments(
            [], [ast.arg(OWN + name) for name in names], rest, [], [], None, defaults
        )

    def _start(self) -> list[ast.stmt]:
        """Count the arguments, and make them safe to work on."""
        scope, names = self._scope, named_parameters(self._function)
        required = self._first_optional()
        start: list[ast.stmt] = []
        if scope.decided("nargin"):
            count = code("{}", required, kind=INT)
            if names[required:]:
                optional = tuple_code(*map(source_name, names[required:]))
                count = plus(code("sum(arg is not None for arg in {})", optional), required)
            if "varargin" in self._kinds:
                extra = code("len({})", source_name("varargin"))
                count = (
                    plus(extra, int(count.number))
                    if count.number is not None
                    else code("{} + {}", count, extra)
                )
            start.append(statement("{} = {}", source_name("nargin"), count))
        for position, (name, kind) in enumerate(self._kinds.items()):
            variable = Code(source_name(name), kind, shared=True)
            value = widened(scope, name, self._with_full_rank(variable, position), is_new=True)
            site = (self._function.span, name)
            value, sites = sharing.share(scope, site, value)
            scope.bindings[name] = Binding(value.kind, shares=sites, holds=sites, given=True)
            if not same(value, variable):
                is_optional = required <= position < len(names)
                start.append(
                    statement(
                        "if {0} is not None: {0} = {1}" if is_optional else "{} = {}",
                        variable,
                        value,
                    )
                )
        for name in self._function.outputs:
            if scope.decided("unset", name) and name not in self._kinds:
                start.append(statement("{} = None", source_name(name)))
        return start

    def _with_full_rank(self, variable: Code, position: int) -> Code:
        """A parameter that callers in Python give in fewer dimensions, with all of them."""
        scope, kind = self._scope, variable.kind
        ranks = {
            r
            for name, k, r in scope.trace.given_ranks
            if (name, k) == (scope.source.name, position)
        }
        is_main = self._function.span == scope.source.tree.functions[0].span
        if (
            not (is_main and kind.is_number and ranks and min(ranks) < kind.rank)
            or kind.form is Form.ANY
        ):
            return variable
        if kind.rank == 1:
            return code("np.atleast_1d({})", variable, kind=kind, shared=True)
        forms = {seen.form for seen in scope.each_seen(self._function, str(variable))}
        if Form.COLUMN not in forms:
            return code("np.atleast_2d({})", variable, kind=kind, shared=True)
        return code(
            "np.reshape({0}, (-1, 1)) if np.ndim({0}) < 2 else {0}",
            variable,
            kind=kind,
            shared=True,
        )

    def _returns(self) -> dict[str, Kind]:
        """Fill in the return statements, now that every kind that an output can have is known."""
        scope, returns = self._scope, self._statements.returns
        kinds = {}
        for name in self._function.outputs:
            bindings = [state.get(name) for _, state in returns]
            if any(binding is None or binding.partial for binding in bindings):
                scope.decide("unset", name)
            kind = join_all(binding.kind for binding in bindings if binding) or NOTHING
            kinds[name] = (
                (scope.seen(self._function, f"={name}") or kind)
                if kind.type is Type.UNKNOWN
                else kind
            )
        for node, state in returns:
            scope.bindings = state
            values = [
                in_form(scope.read(name), kind) if name in state else Code(source_name(name))
                for name, kind in kinds.items()
            ]
            if values:
                node.value = values[0].node if len(values) == 1 else tuple_code(*values).node
        return kinds


def _shapes(kinds: dict[str, Kind]) -> str:
    """A sentence on which arrays are 1-D, as that is what differs most from Octave."""
    clauses = []
    for rank in (1, 2):
        names = [
            n for n, k in kinds.items() if k.is_number and k.rank == rank and k.form is not Form.ANY
        ]
        if names:
            listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
            clauses.append(f"{listed} {'are' if names[1:] else 'is'} {rank}-D")
    return f"Arrays: {'; '.join(clauses)}." if clauses else ""
