"""A whole function: its parameters, its outputs and its docstring."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pyported.migrate.kinds import NOTHING, UNKNOWN, Form, Kind
from pyported.migrate.translate.analysis import inference
from pyported.migrate.translate.analysis.bindings import AliasSite, Binding
from pyported.migrate.translate.analysis.decisions import CountArguments, StartAsNone
from pyported.migrate.translate.analysis.state import fixed_point
from pyported.migrate.translate.emit.code import (
    Code,
    code,
    constant,
    plus,
    same,
    source_name,
    statement,
    tuple_code,
)
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.ops.convert import in_form
from pyported.migrate.translate.emit.python.comments import docstring
from pyported.migrate.translate.emit.python.nodes import SourceParameter
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.statements import Statements
from pyported.migrate.translate.emit.table import Builtin
from pyported.migrate.translate.emit.variables import in_storage_type, kept
from pyported.migrate.translate.model import LineNote, Refusal, Signature, UnknownShape


@dataclass(frozen=True)
class TranslatedFunction:
    """A function in Python, and how to call it."""

    definition: ast.FunctionDef  # its variables still have their names from the source
    signature: Signature
    notes: frozenset[LineNote]


def translate_function(
    start: Scope,
    builtins: Mapping[str, Builtin],
    name: str,
    summary: str,
    given: Sequence[Kind] | None,
) -> TranslatedFunction:
    """The function of ``start`` as ``def name``, with ``summary`` as its docstring.

    ``given`` holds the kinds of a caller's arguments, which serve if the function never ran.
    """

    def one_pass(scope: Scope) -> TranslatedFunction:
        return _FunctionBuilder(Statements(Expressions(scope, builtins)), given).build(
            name, summary
        )

    try:
        return fixed_point(replace(start, is_generic=True), one_pass)
    except UnknownShape:  # the code does not work for every rank, so take the widest that was seen
        return fixed_point(start, one_pass)


def traced_signature(scope: Scope, name: str, given: Sequence[Kind] | None) -> Signature:
    """The signature that the trace alone gives, for a function that is refused or recursive."""
    assert scope.function is not None
    outputs = []
    for output in scope.function.outputs:
        seen = scope.seen(scope.function, f"={output}")
        outputs.append((output, UNKNOWN if seen is None or seen == NOTHING else seen))
    return Signature(name, tuple(_parameter_kinds(scope, given).items()), tuple(outputs))


def _parameter_kinds(scope: Scope, given: Sequence[Kind] | None) -> dict[str, Kind]:
    asked = partial(scope.module.outputs_asked_by_callees, scope.node)
    return inference.parameter_kinds(scope, given, asked)


class _FunctionBuilder:
    """One pass over a function."""

    def __init__(self, statements: Statements, given: Sequence[Kind] | None) -> None:
        scope = statements.scope
        assert scope.function is not None
        self._statements, self._scope, self._function = statements, scope, scope.function
        self._kinds = _parameter_kinds(scope, given)
        self._required = inference.required_parameters(scope)

    def build(self, name: str, summary: str) -> TranslatedFunction:
        scope, function, statements = self._scope, self._function, self._statements
        with scope.located(function):
            if "varargout" in function.outputs:
                raise Refusal("varargout")
            if function.arguments:
                raise Refusal("an arguments block")
            parameters = self._parameters()
            body = self._prologue() + statements.block(function.body)
            if statements.reachable and function.outputs:
                statements.leave(body)
            outputs = self._fill_returns()
        returned = (
            bindings[output]
            for _, bindings in statements.returns
            for output in bindings.keys() & function.outputs
        )
        signature = Signature(
            name,
            tuple(self._kinds.items()),
            tuple(outputs.items()),
            returns_argument=any(each.aliases or each.item_aliases for each in returned),
        )
        if summary and (shapes := _shapes(self._kinds | outputs)):
            summary += f"\n\n{shapes}"
        definition = ast.FunctionDef(name, parameters, docstring(summary) + body, [])
        return TranslatedFunction(definition, signature, frozenset(scope.notes))

    def _parameters(self) -> ast.arguments:
        names, value = self._scope.parameters, self._statements.expressions.value
        defaults = [
            value(parameter.default).node if parameter.default else ast.Constant(None)
            for parameter in self._function.parameters[self._required : len(names)]
        ]
        rest = SourceParameter("varargin") if "varargin" in self._kinds else None
        return ast.arguments([], list(map(SourceParameter, names)), rest, [], [], None, defaults)

    def _prologue(self) -> list[ast.stmt]:
        """Count the arguments, and convert or copy those that the body needs otherwise."""
        scope, steps = self._scope, []
        optional = scope.parameters[self._required :]
        if CountArguments() in scope.decisions:
            steps.append(statement("{} = {}", source_name("nargin"), self._nargin(optional)))
        for position, (name, kind) in enumerate(self._kinds.items()):
            variable = Code(source_name(name), kind, shared=True)
            value = in_storage_type(scope, name, self._with_full_rank(name, position, variable))
            value, sites = kept(scope, AliasSite(self._function.span, name), value)
            scope.bindings[name] = Binding(value.kind, 0, sites, sites, is_argument=True)
            if not same(value, variable):
                template = "if {0} is not None: {0} = {1}" if name in optional else "{} = {}"
                steps.append(statement(template, variable, value))
        for name in self._function.outputs:
            if StartAsNone(name) in scope.decisions and name not in self._kinds:
                steps.append(statement("{} = None", source_name(name)))
        return steps

    def _nargin(self, optional: Sequence[str]) -> Code:
        count = constant(self._required)
        if optional:
            names = tuple_code(*map(source_name, optional))
            count = plus(code("sum(arg is not None for arg in {})", names), self._required)
        if "varargin" not in self._kinds:
            return count
        extra = code("len({})", source_name("varargin"))
        return code("{} + {}", count, extra) if optional else plus(extra, self._required)

    def _with_full_rank(self, name: str, position: int, variable: Code) -> Code:
        """The parameter in all its dimensions, if callers in Python give it in fewer."""
        scope, kind = self._scope, variable.kind
        is_main = self._function.span == scope.source.tree.functions[0].span
        was_narrower = any(
            (scope.source.name, position, rank) in scope.trace.given_ranks
            for rank in range(kind.rank)
        )
        if not (is_main and kind.is_number and was_narrower) or kind.form is Form.ANY:
            return variable
        if kind.rank == 1:
            template = "np.atleast_1d({})"
        elif any(seen.form is Form.COLUMN for seen in scope.each_seen(self._function, name)):
            template = "np.reshape({0}, (-1, 1)) if np.ndim({0}) < 2 else {0}"
        else:
            template = "np.atleast_2d({})"
        return code(template, variable, kind=kind, shared=True)

    def _fill_returns(self) -> dict[str, Kind]:
        """Give each return statement its values, and return the kinds of the outputs."""
        scope, returns = self._scope, self._statements.returns
        kinds = inference.output_kinds(scope, [bindings for _, bindings in returns])
        for node, bindings in returns:
            scope.bindings = bindings
            values = [
                in_form(scope.read(name), kind) if name in bindings else Code(source_name(name))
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
            name
            for name, kind in kinds.items()
            if kind.is_number and kind.rank == rank and kind.form is not Form.ANY
        ]
        if len(names) > 1:
            clauses.append(f"{', '.join(names[:-1])} and {names[-1]} are {rank}-D")
        elif names:
            clauses.append(f"{names[0]} is {rank}-D")
    return f"Arrays: {'; '.join(clauses)}." if clauses else ""
