"""An Octave expression as Python."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from pyported.migrate.kinds import COMPLEX, INT, SIZED_INTEGERS, UNKNOWN, Form, Property, Type
from pyported.migrate.trace.nodes import replaced_in
from pyported.migrate.translate.analysis import index_bases
from pyported.migrate.translate.analysis.bindings import Binding
from pyported.migrate.translate.analysis.linear import is_multiple_of_size, size_call
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.numpy_numbers import is_numpy_number
from pyported.migrate.translate.analysis.orientation import reads_orientation
from pyported.migrate.translate.emit import (
    calls,
    characters,
    diagonals,
    handles,
    once,
    optional,
    orientation,
    unmade,
)
from pyported.migrate.translate.emit.code import Code, code, constant, source_name, statement
from pyported.migrate.translate.emit.handle_text import with_text
from pyported.migrate.translate.emit.indices import Dimension
from pyported.migrate.translate.emit.ops import indexing, operators, sparse
from pyported.migrate.translate.emit.ops.concatenation import cell_code, is_spread, matrix_code
from pyported.migrate.translate.emit.ops.convert import as_condition, as_traced, provided
from pyported.migrate.translate.emit.ops.ranges import range_code
from pyported.migrate.translate.emit.ops.subscripts import ALL, Subscript, subscripted
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.emit.table import Builtin, BuiltinCall
from pyported.migrate.translate.emit.variables import unshared
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree
from pyported.syntax.tree import root_name

# Past this a double is no longer exact, so a literal is better left a float.
_LARGEST_INTEGER = 2**53
_CLASS_TESTS = frozenset({"class", "isa", "isbool", "isfloat", "islogical", "isnumeric"})
_MAP = tree.Field(tree.Name("containers"), "Map")


class Expressions:
    """Translates each kind of expression. It is the `ExpressionWalker` that built-ins are given."""

    def __init__(self, scope: Scope, builtins: Mapping[str, Builtin]) -> None:
        self.scope = scope
        self._builtins = builtins
        self._ends: list[Code] = []  # what "end" means, innermost last
        self._any_class: set[tree.Span] = set()  # operands for which a double serves as an integer

    def value(self, node: tree.Expression) -> Code:
        return _first(self.values(node, single=True))

    def values(self, node: tree.Expression, single: bool = False) -> Code:
        """Like ``value``, but ``c{:}`` and the like stay several values."""
        with self.scope.located(node):
            return self._translate(node, single)

    def arguments(self, nodes: Sequence[tree.Expression]) -> list[Code]:
        return [constant(":") if isinstance(n, tree.Colon) else self.values(n) for n in nodes]

    def condition(self, node: tree.Expression) -> Code:
        """``node`` as the test of an ``if`` or a loop."""
        match node:
            case tree.Binary("&&" | "||" as op, left, right):
                return self._short_circuit(op, left, right)
            case tree.Binary("&" | "|" as op, left, right) if self._is_one_value(left):
                return self._short_circuit(op * 2, left, right)  # as Octave does, only in a test
        return as_condition(self._tested(node))

    def _short_circuit(self, op: str, left: tree.Expression, right: tree.Expression) -> Code:
        first = self.condition(left)
        if isinstance(first.node, ast.Constant) and bool(first.node.value) == (op == "||"):
            return first
        with self.scope.collecting(None):
            return operators.short_circuit(op, first, self.condition(right))

    def _is_one_value(self, node: tree.Expression) -> bool:
        with self.scope.collecting(None):
            kind = self.value(node).kind
        return kind.is_scalar and not kind.nullable

    def _tested(self, node: tree.Expression) -> Code:
        """``node``, of which only the truth counts. One that is only given literals is no NaN."""
        value, usage = self.value(node), self.scope.usage
        if self.scope.function or not isinstance(node, tree.Name) or not value.kind.is_scalar:
            return value
        literals = sum(isinstance(each, tree.Number) for each in usage.values.get(node.id, ()))
        return value.having(INT) if 0 < literals == usage.assignments[node.id] else value

    def subscripts(
        self, base: Code, nodes: Sequence[tree.Expression], may_extend: bool = False
    ) -> list[Subscript]:
        """``nodes`` as indices into ``base``. With ``may_extend``, they may pass its end."""
        characters.inspect_variable(self.scope, base)
        self._require_one_class([node for node in nodes if not self._is_one(node)])
        result = []
        for position, node in enumerate(nodes):
            if isinstance(node, tree.Colon) or node == tree.String(":"):
                result.append(ALL)
                continue
            size = indexing.extent(base, position, len(nodes))
            self._ends.append(size)
            try:
                if isinstance(node, tree.Range):
                    index = self._range(node, is_index=True)
                else:
                    index = self.values(node)
            finally:
                self._ends.pop()
            if is_spread(index):
                raise Refusal("indices taken from a cell array")
            end = size_call(str(base), position, len(nodes)) if base.is_variable else tree.End()
            result.append(Dimension(self.scope, size, end, may_extend).subscript(node, index))
        return result

    def is_variable(self, name: str) -> bool:
        """Octave settles this as it runs: a name is a function until it is assigned."""
        scope = self.scope
        if name in scope.bindings:
            return True
        # A loop may read in one round what it assigned in the round before.
        if (
            scope.loops
            and name in replaced_in(scope.loops[0])
            and not scope.module.is_function(name)
        ):
            scope.bindings[name] = Binding(scope.seen_anywhere(name) or UNKNOWN)
            return True
        return False

    def _translate(self, node: tree.Expression, single: bool) -> Code:
        match node:
            case tree.Number():
                return _number(node)
            case tree.String(text):
                return constant(text)
            case tree.End() if self._ends:
                return self._ends[-1]
            case tree.Unary(op, operand):
                value = self._tested(operand) if op == "!" else self.value(operand)
                characters.inspect(self.scope, operand, value)
                result = operators.unary(op, value)
                return diagonals.marked(result) if diagonals.is_diagonal(value) else result
            case tree.Transpose(op, operand):
                value = self.value(operand)
                characters.inspect(self.scope, operand, value)
                return operators.transposed(value, conjugate=op == "'")
            case tree.Binary():
                return self._binary(node)
            case tree.Range():
                return self._range(node)
            case tree.Name():
                return self._name(node)
            case tree.Index():
                return self.outputs(node, 1)
            case tree.CellIndex(base, args):
                return self._content(self._indexed_value(base, args), args, single)
            case tree.Field():
                return self._field(node, single)
            case tree.DynamicField(base, key):
                return indexing.field(self.value(base), self.value(key))
            case tree.Matrix(rows):
                return self._matrix(rows)
            case tree.Cell(rows):
                return cell_code(list(map(self.arguments, rows)))
            case tree.FunctionHandle():
                return with_text(self.scope, node, handles.named_function(self, node))
            case tree.AnonymousFunction():
                return with_text(self.scope, node, handles.anonymous_function(self, node))
            case tree.AssignExpression((tree.Name(name),), "=", value):
                assigned = unshared(self.scope, self.value(value))
                self.scope.bindings[name] = Binding(assigned.kind)
                return Code(
                    ast.NamedExpr(source_name(name), assigned.node), assigned.kind, shared=True
                )
        text = self.scope.source.text[node.span.start : node.span.end]
        raise Refusal(f"`{text}` inside an expression")

    def _name(self, node: tree.Name) -> Code:
        if not self.is_variable(node.id):
            return self.outputs(node, 1)
        variable = unmade.checked(self.scope, node.id)
        if self.scope.bindings[node.id].may_be_double and node.span not in self._any_class:
            template = f"_typed({{}}, None, np.{variable.kind.type})"
            variable = code(template, variable, kind=variable.kind, view_of=variable)
        variable = characters.checked_variable(self.scope, node.id, variable)
        return variable.having(UNKNOWN) if variable.kind.type is Type.NOTHING else variable

    def _matrix(self, rows: Sequence[Sequence[tree.Expression]]) -> Code:
        result = matrix_code(list(map(self.arguments, rows)))
        if result.kind.is_number and result.kind.rank:
            # Octave passes over an empty vector, unless it is to be a whole row or column.
            parts = [part for row in rows for part in row]
            orientation.observe(self.scope, parts, if_empty=result.kind.rank > 1)
        return result

    def _content(self, cell: Code, args: Sequence[tree.Expression], single: bool) -> Code:
        if cell.kind.type is Type.UNKNOWN or cell.kind.form is Form.EMPTY:
            cell = cell.having(replace(cell.kind, type=Type.CELL, form=Form.ROW))
        indices = self.subscripts(cell, args)
        item = indexing.content(cell, [index.single() if single else index for index in indices])
        is_given = cell.is_variable and str(cell) in (*self.scope.parameters, "varargin")
        if is_given and not is_spread(item) and not self.scope.tests_types:
            return as_traced(item)
        return item

    def _field(self, node: tree.Field, single: bool) -> Code:
        is_method = isinstance(node.base, tree.Name) and self._is_map(node.base.id)
        if node == _MAP or (is_method and node.name in ("keys", "values", "length")):
            return self.outputs(tree.Index(node, (), span=node.span), 1)
        struct = self.effect(node.base, 1, single=single)
        if not isinstance(struct, Code):
            raise Refusal("taking a field from a function that gives no value")
        if struct.kind.type is Type.GRAPHICS:  # MATLAB's `ax.XLim`
            asked = node.base, tree.String(node.name)
            return self.outputs(tree.Index(tree.Name("get"), asked, span=node.span), 1)
        return indexing.field(_first(struct), constant(node.name))

    def outputs(
        self, node: tree.Expression, count: int, unused: frozenset[int] = frozenset()
    ) -> Code:
        """``node``, asked for ``count`` outputs, of which nothing reads those in ``unused``."""
        result = self.effect(node, count, unused)
        if not isinstance(result, Code):
            raise Refusal("taking a value from a function that gives none")
        return result

    def effect(
        self,
        node: tree.Expression,
        count: int = 0,
        unused: frozenset[int] = frozenset(),
        single: bool = False,
    ) -> Code | Sequence[Code | ast.stmt]:
        """Like ``outputs``, but a call that is asked for no value may become statements."""
        match node:
            case tree.Name(name) if not self.is_variable(name):
                return self._call(BuiltinCall(name, (), count, node, self, unused))
            case tree.Index(tree.Name(name), args) if not self.is_variable(name):
                return self._call(BuiltinCall(name, args, count, node, self, unused))
            case tree.Index(base, args) if base == _MAP:
                return self._call(BuiltinCall("containers.Map", args, count, node, self, unused))
            case tree.Index(tree.Field(tree.Name(name) as owner, method), args) if self._is_map(
                name
            ):
                return self.effect(
                    replace(node, base=tree.Name(method), args=(owner, *args)), count
                )
            case tree.Index(base, args):
                array = self._indexed_value(base, args)
                if array.kind.type is Type.HANDLE:
                    return self._call_of_handle(node, array, count)
                if array.kind.type is Type.MAP:
                    key = self.value(args[0])
                    return subscripted(array, key, kind=array.kind.item or UNKNOWN, shared=True)
                characters.inspect(self.scope, base, array)
                array = indexing.folded(array, len(args))
                indices, seen = self.subscripts(array, args), self.scope.seen(node)
                was_one = seen is not None and seen.is_scalar and not self.scope.loops
                array = orientation.checked(self.scope, node, array, indices)
                if array.kind.type is Type.STRUCT and (single or was_one):
                    indices = [index.single() for index in indices]
                part = sparse.indexed(array, indices) or indexing.part_of(array, indices)
                return diagonals.marked(part) if diagonals.is_diagonal(array) else part
        return self.values(node, single)

    def _is_map(self, name: str) -> bool:
        """Whether ``name.f(x)`` is the call ``f(name, x)``."""
        return name in self.scope.bindings and self.scope.bindings[name].kind.type is Type.MAP

    def _call_of_handle(self, node: tree.Index, handle: Code, count: int) -> Code:
        args = self.arguments(node.args)
        for arg, value in zip(node.args, args, strict=True):
            characters.inspect(self.scope, arg, value)  # an anonymous function checks nothing
        result = handles.call_handle(self, handle, args, node, count)
        return characters.checked(self.scope, node.span, once.made(self.scope, node, result))

    def _indexed_value(self, base: tree.Expression, args: Sequence[tree.Expression]) -> Code:
        """An array that a loop has not made is empty, so to read one element fails by itself."""
        match base:
            case tree.Name(name) if name in self.scope.bindings and all(map(self._is_one, args)):
                if self.scope.bindings[name].may_be_unmade:
                    return self.scope.read(name)
        return self.value(base)

    def _is_one(self, index: tree.Expression) -> bool:
        match index:
            case tree.Name(name) if name in self.scope.bindings:
                return self.scope.bindings[name].kind.is_scalar
            case tree.Binary(_, left, right):
                return self._is_one(left) and self._is_one(right)
        return isinstance(index, tree.Number | tree.End)

    def _call(self, call: BuiltinCall) -> Code | Sequence[Code | ast.stmt]:
        result = calls.translate_call(call, self._builtins)
        builtin = None if self.scope.module.defines(call.name) else self._builtins.get(call.name)
        if builtin and not builtin.is_graphics:
            characters.inspect_arguments(call)
        if builtin and call.name in _CLASS_TESTS:
            self._require_one_class(call.nodes)
        if isinstance(result, Code) and (not builtin or call.name in once.WITH_EFFECTS):
            result = once.made(self.scope, call.node, result)
        if isinstance(result, Code):
            result = characters.checked(self.scope, call.node.span, result)
        if not isinstance(result, Code) or self.scope.module.defines(call.name):
            return result
        if reads_orientation(call.name, len(call.nodes)):
            orientation.observe(self.scope, call.nodes[:1])
            result = orientation.with_both_sides(call, result)
        if _is_known_beforehand(result, call.unused):
            result = self._after_arguments(call, result)
        return diagonals.of_call(call, result)

    def _require_one_class(self, nodes: Sequence[tree.Expression]) -> None:
        """Python holds numbers in a variable that Octave has as booleans on only some paths."""
        for node in nodes:
            binding = self.scope.bindings.get(node.id) if isinstance(node, tree.Name) else None
            if binding and binding.may_be_boolean:
                raise Refusal(f"`{root_name(node)}` here, as it is logical on only some paths")

    def _after_arguments(self, call: BuiltinCall, result: Code) -> Code:
        """``result`` needs no argument, as a column's width does not, but one of them may fail."""
        for position, node in enumerate(call.nodes):
            if not any(map(self._may_fail, tree.walk(node))) or is_spread(call.args[position]):
                continue
            if self.scope.prelude is None:
                result = code("({}, {})[1]", call.args[position], result, kind=result.kind)
            else:
                self.scope.prelude.append(statement("_ = {}", call.args[position]))
        return result

    def _may_fail(self, node: tree.Node) -> bool:
        match node:
            case tree.Index(tree.Name(name), args) if args != (tree.Colon(),):
                return name in self.scope.bindings or self.scope.module.defines(name)
            case tree.Binary(_, left, right):
                return not (self._is_one(left) or self._is_one(right))
        return False

    def _binary(self, node: tree.Binary) -> Code:
        if (about_arguments := optional.nargin_test(self.scope, node)) is not None:
            return about_arguments
        if node.op in ("&&", "||"):
            left = self._tested(node.left)
            with self.scope.collecting(None):
                return operators.binary(node.op, left, self._tested(node.right))
        for one, other in permutations((node.left, node.right)):
            if self._may_be_double(one) and self._settles_class(node.op, other):
                self._any_class.add(one.span)
        left = self.value(node.left)
        probed = {"\\": node.left, "/": node.right, "./": node.right}.get(node.op, node)
        earlier_calls = len(self.scope.calls)
        right, seen = self.value(node.right), self.scope.seen(probed)
        if self.scope.calls[earlier_calls:]:
            left = calls.apart_from_globals(self.scope, left)
        if "^" in node.op and self.scope.turns_complex:
            seen = COMPLEX
        is_division = node.op in ("/", "./")
        if is_division and right.kind.is_scalar and is_numpy_number(self.scope, node):
            right = right.having(replace(right.kind, data_dependent=False))
        elif is_division and self._may_divide_by_zero(node, left, right):
            right = right.having(replace(right.kind, data_dependent=True))
        if node.op == "*" and left.kind.is_vector and left.kind.form is right.kind.form:
            one_is_a_number = code("1 in (len({}), len({}))", left, right)
            message = "a product of two rows or two columns needs a number"
            if not self.scope.check(one_is_a_number, message):
                left = provided(left, one_is_a_number, message)
        if node.op in (">", ">="):
            left = self._unless_overflowed(node.left, left)
        elif node.op in ("<", "<="):
            right = self._unless_overflowed(node.right, right)
        characters.inspect(self.scope, node.left, left)
        characters.inspect(self.scope, node.right, right)
        is_positive = "^" in node.op and self.scope.is_at_least(node.left, 0)
        if left.kind.rank and right.kind.rank:
            orientation.observe(self.scope, [node.left, node.right], node.op in ("*", "/", "\\"))
        result = operators.binary(node.op, left, right, seen, is_positive)
        return diagonals.of_operation(node.op, left, right, result)

    def _unless_overflowed(self, node: tree.Expression, larger: Code) -> Code:
        """A complex number that a loop multiplies ends as NaN in NumPy, and as Inf in Octave."""
        for name in sorted(names_read(node) & self.scope.bindings.keys()):
            variable = self.scope.read(name)
            if variable.kind.type is Type.COMPLEX and self.scope.usage.compounds(name, False):
                test = code("not np.isnan({}).any()", variable)
                message = f"{name} must not overflow"
                if not self.scope.check(test, message):
                    larger = provided(larger, test, message)
        return larger

    def _may_be_double(self, node: tree.Expression) -> bool:
        binding = self.scope.bindings.get(node.id) if isinstance(node, tree.Name) else None
        return binding is not None and binding.may_be_double

    def _settles_class(self, op: str, operand: tree.Expression) -> bool:
        """Whether the result is the same if the other operand is an integer or a double."""
        if op in operators.COMPARISONS:
            return True
        with self.scope.collecting(None):
            is_integer = self.value(operand).kind.type in SIZED_INTEGERS
        return is_integer and not self._may_be_double(operand)

    def _may_divide_by_zero(self, node: tree.Binary, left: Code, right: Code) -> bool:
        """Python's own numbers raise an error for a divisor of 0, where Octave gives Inf."""
        scope, seen = self.scope, self.scope.seen(node.right)
        if not right.kind.is_scalar or right.number is not None:
            return False
        if seen and seen.has(Property.ALL_ZERO):
            return True
        if right.kind.type is not Type.INT:
            return False
        if scope.may_divide_by_zero:
            return True
        is_plain = left.kind.is_scalar and (left.number is not None or left.kind.type is Type.INT)
        if not (is_plain and scope.function) or is_multiple_of_size(node.right, scope.usage.values):
            return False
        return not scope.is_at_least(node.right, 1, is_whole=True)

    def _range(self, node: tree.Range, is_index: bool = False) -> Code:
        step = self.value(node.step) if node.step else None
        start, stop = self.value(node.start), self.value(node.stop)
        is_whole = start.kind.type is Type.INT or start.kind.is_whole
        if is_index and not is_whole and index_bases.was_fraction(self.scope, node.start):
            # Octave rounds such a range, though it accepts no other fraction as an index.
            steps = range_code(start, step, stop)
            return code("_round({})", steps, kind=steps.kind)
        return range_code(start, step, stop, is_index)


def _is_known_beforehand(result: Code, unused: frozenset[int]) -> bool:
    """Whether each output that is read is a literal number."""
    is_several = result.kind.type is Type.OUTPUTS and result.parts
    read = [x for k, x in enumerate(result.parts) if k not in unused] if is_several else [result]
    return bool(read) and all(each.number is not None for each in read)


def _first(values: Code) -> Code:
    """The first of the values that ``c{:}`` or the like stands for."""
    if not isinstance(values.node, ast.Starred):
        return values
    return subscripted(Code(values.node.value), constant(0), kind=values.kind, shared=True)


def _number(node: tree.Number) -> Code:
    value = node.value
    if isinstance(value, complex):
        return Code(ast.Constant(value), COMPLEX)
    if not value.is_integer() or abs(value) > _LARGEST_INTEGER:
        return constant(value)
    if node.text.isdigit() or node.text.lower().startswith(("0x", "0b")):
        return constant(int(value))
    number = constant(value)
    return number.having(replace(number.kind, is_whole=True))
