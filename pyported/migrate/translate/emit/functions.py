"""A whole function: its parameters, its outputs and its docstring."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TypeAlias

from pyported.migrate.kinds import NOTHING, UNKNOWN, Form, Kind, Type, is_turned
from pyported.migrate.translate.analysis import inference
from pyported.migrate.translate.analysis.bindings import AliasSite, Binding
from pyported.migrate.translate.analysis.decisions import CountArguments, StartAsNone
from pyported.migrate.translate.analysis.defaults import sets_several
from pyported.migrate.translate.analysis.parameters import own_type_checks
from pyported.migrate.translate.analysis.state import fixed_point
from pyported.migrate.translate.emit import characters, contract, header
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
from pyported.migrate.translate.emit.ops.convert import as_type, in_form
from pyported.migrate.translate.emit.python.comments import docstring
from pyported.migrate.translate.emit.python.nodes import SourceParameter
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.statements import Statements
from pyported.migrate.translate.emit.table import Builtin
from pyported.migrate.translate.emit.variables import in_storage_type, kept
from pyported.migrate.translate.model import LineNote, Refusal, Signature, UnknownShape

_Forms: TypeAlias = tuple[tuple[str, Form], ...]  # of parameters, by name


@dataclass(frozen=True)
class TranslatedFunction:
    """A function in Python, and how to call it."""

    definition: ast.FunctionDef  # its variables still have their names from the source
    signature: Signature
    notes: frozenset[LineNote]
    body: str  # what follows the checks of its arguments, to compare two translations by
    any_shape: str = ""  # a parameter that was traced in one shape, and may have any
    # The same function, translated for parameters of other forms.
    variant: Callable[[_Forms], "TranslatedFunction"] | None = None

    def signature_for(self, given: Sequence[Kind]) -> Signature:
        """How to call it with arguments of these kinds, which may be rows for columns."""
        pairs = list(zip(self.signature.parameters, given, strict=False))
        for (name, kind), arg in pairs:
            is_wider = arg.is_number and arg.rank > kind.rank
            if name == self.any_shape and is_wider and (other := self.alike(((name, Form.ANY),))):
                return other.signature
        turned = tuple((name, arg.form) for (name, kind), arg in pairs if is_turned(kind, arg))
        if not (turned and self.variant):
            return self.signature
        if (other := self.alike(turned)) is None:
            name, form = turned[0]
            raise Refusal(f"a {form.value} as {name} of {self.signature.name}, which no run had")
        return other.signature

    def alike(self, forms: _Forms) -> "TranslatedFunction | None":
        """The variant for ``forms``, if the same Python serves them."""
        with suppress(Refusal):
            if self.variant and (other := self.variant(forms)).body == self.body:
                return other
        return None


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

    def translated(scope: Scope, forms: _Forms = (), any_shape: str = "") -> TranslatedFunction:
        def one_pass(scope: Scope) -> TranslatedFunction:
            statements = Statements(Expressions(scope, builtins))
            return _FunctionBuilder(statements, given, forms, any_shape).build(name, summary)

        def variant(others: _Forms) -> TranslatedFunction:
            return translated(replace(scope, is_variant=True), forms + others)

        return replace(fixed_point(scope, one_pass), variant=cache(variant))

    scope = replace(start, is_generic=True)
    try:
        function = translated(scope)
    except UnknownShape:  # the code does not work for every rank, so take the widest that was seen
        function = translated(start)
        # A 1-D array serves for rows and columns only if the code treats them alike.
        if (turned := _seen_turned(start, function.signature)) and not function.alike(turned):
            return translated(start, tuple((name, Form.MATRIX) for name, _ in turned))
        return function
    # If the same body serves an argument of any shape, nothing need be assumed about its shape.
    widest = _widest_parameter(function.signature)
    if widest and function.alike(((widest, Form.ANY),)):
        return replace(translated(scope, any_shape=widest), any_shape=widest)
    return function


def _seen_turned(scope: Scope, signature: Signature) -> _Forms:
    """The parameters that were traced both as rows and as columns, each with its other form."""
    return tuple(
        dict.fromkeys(
            (name, seen.form)
            for name, kind in signature.parameters
            for seen in scope.each_seen(scope.node, name)
            if is_turned(kind, seen)
        )
    )


def _widest_parameter(signature: Signature) -> str | None:
    """Only one may take any shape: of two, a column and a 1-D array would give a matrix."""
    kinds = {name: kind for name, kind in signature.parameters if kind.type is Type.FLOAT}
    arrays = [name for name, kind in signature.parameters if kind.rank and kind.is_number]
    candidates = [name for name in arrays or kinds if name in kinds and not kinds[name].nullable]
    if len(arrays) > 1 or not candidates or kinds[candidates[0]].form is Form.ANY:
        return None
    return candidates[0]


def traced_signature(scope: Scope, name: str, given: Sequence[Kind] | None) -> Signature:
    """The signature that the trace alone gives, for a function that is refused or recursive."""
    assert scope.function is not None
    outputs = []
    for output in scope.function.outputs:
        seen = scope.seen(scope.function, f"={output}")
        outputs.append((output, UNKNOWN if seen is None or seen == NOTHING else seen))
    parameters = tuple(_parameter_kinds(scope, given).items())
    return Signature(name, parameters, tuple(outputs), takes_nargout=scope.takes_nargout)


def _parameter_kinds(scope: Scope, given: Sequence[Kind] | None) -> dict[str, Kind]:
    asked = partial(scope.module.outputs_asked_by_callees, scope.node)
    return inference.parameter_kinds(scope, given, asked)


def _as_output(value: Code, kind: Kind) -> Code:
    if value.kind.type is Type.BOOL and kind.is_number:
        value = as_type(value, kind.type)
    return in_form(value, kind)


class _FunctionBuilder:
    """One pass over a function.

    ``forms`` replace the traced ones. The shape of the parameter ``any_shape`` is not checked.
    """

    def __init__(
        self, statements: Statements, given: Sequence[Kind] | None, forms: _Forms, any_shape: str
    ) -> None:
        scope = statements.scope
        assert scope.function is not None
        self._statements, self._scope, self._function = statements, scope, scope.function
        self._kinds = _parameter_kinds(scope, given)
        for name, form in forms:
            kind = self._kinds[name]
            self._kinds[name] = replace(kind.shaped(form), nullable=kind.nullable)
        self._taken = dict(self._kinds)  # what the annotations say, and the checks accept
        if any_shape:
            self._taken[any_shape] = self._kinds[any_shape].shaped(Form.ANY)
        self._required = inference.required_parameters(scope)
        self._enforced: dict[str, str] = {}  # the types that the decorator gives parameters

    def build(self, name: str, summary: str) -> TranslatedFunction:
        scope, function, statements = self._scope, self._function, self._statements
        with scope.located(function):
            if function.arguments:
                raise Refusal("an arguments block")
            defaults = self._defaults()
            # The function's own checks of types come first, or they could never act.
            count, tested = own_type_checks(function.body)
            opening = self._prologue(tested)
            checks = statements.block(function.body[:count])
            opening += checks + self._received([name for name in self._kinds if name in tested])
            body = statements.block(function.body[count:])
            if statements.reachable and function.outputs:
                statements.leave(body)
            outputs = self._fill_returns()
        others = self._taken.keys() & scope.liveness.at_entry - self._enforced.keys()
        if shapes := contract.described({k: v for k, v in self._taken.items() if k in others}):
            summary += f"\n\n{shapes}"
        if scope.takes_nargout:
            summary += "\n\nnargout is the number of results that are wanted, which changes them."
        definition = ast.FunctionDef(
            name,
            self._parameters(defaults),
            docstring(summary.lstrip("\n")) + opening + body,
            [code("_checked").node] if self._enforced else [],
            self._result_annotation(outputs),
        )
        written = ast.dump(ast.Module(checks + body, []))
        return TranslatedFunction(
            definition, self._signature(name, outputs), frozenset(scope.notes), written
        )

    def _result_annotation(self, outputs: dict[str, Kind]) -> ast.expr | None:
        """None if the results may follow the shape of an argument, or vary in number."""
        is_fixed = self._taken == self._kinds and "varargout" not in outputs
        return header.result_annotation([*outputs.values()]) if is_fixed else None

    def _signature(self, name: str, outputs: dict[str, Kind]) -> Signature:
        returned = [
            bindings[output]
            for _, bindings in self._statements.returns
            for output in bindings.keys() & self._function.outputs
        ]
        return Signature(
            name,
            tuple(self._kinds.items()),
            tuple(outputs.items()),
            returns_argument=any(each.aliases or each.item_aliases for each in returned),
            takes_nargout=self._scope.takes_nargout,
            stores_into=frozenset(
                k for k, name in enumerate(self._kinds) if name in self._scope.given_numbers
            ),
            returns_floats=all(each.has_floats for each in returned),
        )

    def _defaults(self) -> list[ast.expr]:
        optional = self._function.parameters[self._required : len(self._scope.parameters)]
        value = self._statements.expressions.value
        return [value(x.default).node if x.default else ast.Constant(None) for x in optional]

    def _annotation(self, position: int, name: str) -> ast.expr | None:
        may_be_none = self._may_be_none(position)
        if name in self._enforced:
            return header.annotation(self._enforced[name], may_be_none)
        if name not in self._scope.liveness.at_entry:
            return None  # any value will do
        describe = header.passive_annotation if self._enforced else contract.annotation
        return describe(self._taken[name], may_be_none)

    def _parameters(self, defaults: list[ast.expr]) -> ast.arguments:
        parameters: list[ast.arg] = [
            SourceParameter(name, self._annotation(position, name))
            for position, name in enumerate(self._scope.parameters)
        ]
        rest = SourceParameter("varargin") if "varargin" in self._kinds else None
        arguments = ast.arguments([], parameters, rest, [], [], None, defaults)
        if self._scope.takes_nargout:
            arguments.kwonlyargs = [SourceParameter("nargout", code("int").node)]
            arguments.kw_defaults = [ast.Constant(len(self._function.outputs))]
        if self._needs_arguments_in_order():
            arguments.posonlyargs, arguments.args = parameters, []
        return arguments

    def _needs_arguments_in_order(self) -> bool:
        """Whether a keyword that skips an optional parameter could be passed over."""
        optional = self._scope.parameters[self._required :]
        is_counted = CountArguments() in self._scope.decisions
        return len(optional) > 1 and (is_counted or sets_several(self._function, optional))

    def _prologue(self, postponed: set[str]) -> list[ast.stmt]:
        """Count the arguments, receive those that are not ``postponed``, and start the outputs."""
        scope, steps = self._scope, []
        if CountArguments() in scope.decisions:
            count = self._nargin(scope.parameters[self._required :])
            steps.append(statement("{} = {}", source_name("nargin"), count))
        for name, kind in self._kinds.items():
            scope.bindings[name] = Binding(kind, is_argument=True)
        steps += self._received([x for x in self._kinds if x not in postponed], is_at_entry=True)
        for name in self._function.outputs:
            if name == "varargout":
                scope.bindings[name] = Binding(Kind(Type.CELL, Form.ROW))
                steps.append(statement("{} = []", source_name(name)))
            elif StartAsNone(name) in scope.decisions and name not in self._kinds:
                steps.append(statement("{} = None", source_name(name)))
        return steps

    def _received(self, names: Sequence[str], is_at_entry: bool = False) -> list[ast.stmt]:
        """Check these arguments, and convert or copy those that the body needs otherwise."""
        scope, assignments = self._scope, []
        for name in names:
            binding, position = scope.bindings[name], list(self._kinds).index(name)
            variable = value = Code(source_name(name), binding.kind, shared=True)
            any_rank = self._taken[name].form is Form.ANY
            if not any_rank:
                value = self._with_full_rank(name, position, value)
            if name in scope.liveness.at_entry:
                value = contract.checked(scope, name, value, any_rank)
                value = characters.checked(scope, name, value)
                if is_at_entry and (type_ := header.enforced_type(variable, value)):
                    self._enforced[name], value = type_, replace(value, node=variable.node)
                value = in_storage_type(scope, name, value)
            if name == "varargin" and name in scope.usage.stored:  # Python gives a tuple
                value = code("list({})", value, kind=value.kind, view_of=value)
            value, sites = kept(scope, AliasSite(self._function.span, name), value)
            scope.bindings[name] = Binding(
                value.kind, 0, sites, sites, binding.is_argument, has_floats=value.has_floats
            )
            if same(value, variable):
                continue
            if self._may_be_none(position) and binding.is_argument:
                value = code("None if {} is None else {}", variable, value)
            assignments.append((variable, value))
        return contract.in_few_lines(assignments)

    def _may_be_none(self, position: int) -> bool:
        is_optional = self._required <= position < len(self._scope.parameters)
        return is_optional and not self._function.parameters[position].default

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
                _as_output(scope.read(name), kind) if name in bindings else Code(source_name(name))
                for name, kind in kinds.items()
            ]
            if "varargout" in kinds:  # it comes last, and stands for any number of outputs
                node.value = tuple_code(*values[:-1], ast.Starred(values[-1].node)).node
            elif values:
                node.value = values[0].node if len(values) == 1 else tuple_code(*values).node
        return kinds
