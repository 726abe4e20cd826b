"""The single edits of a student's Octave: those of expressions, and ``octave_statements``'s."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter

from pyported.cases.slips import BOUNDARIES, FUNCTIONS, OCTAVE_OPERATORS
from pyported.check.repair.borrowed import (
    GUARD,
    ITEMS,
    LINE,
    SLIPS,
    TEST,
    TEXT,
    VALUE,
    Borrowed,
    Pieces,
    borrowed_for,
    called_in,
)
from pyported.check.repair.edits import (
    Edit,
    Need,
    Slip,
    operator_edits,
    renamed,
    tokens,
    with_repeats,
)
from pyported.check.repair.octave_scalars import Scalars
from pyported.check.repair.octave_statements import (
    guards_of,
    missing_outputs,
    remainders,
    statement_edits,
)
from pyported.check.repair.octave_terms import missing_terms, single_values, written_out
from pyported.check.repair.octave_text import Form, Scope, forms_in, is_code, names_in
from pyported.files.mentions import without_comment_lines
from pyported.observe.task import Task
from pyported.syntax import ParseError, parse, tree
from pyported.syntax.lexer import TRIVIA, scan
from pyported.syntax.unparse import unparse

_OTHER_FUNCTIONS = FUNCTIONS | {
    "sum": ("mean",), "mean": ("sum",), "std": ("var",), "var": ("std",), "zeros": ("ones",),
    "ones": ("zeros", "eye"), "eye": ("ones",), "log10": ("log",), "log2": ("log",),
    "length": ("numel", "rows", "columns"), "size": ("numel", "rows", "columns"),
    "rem": ("mod",), "mod": ("rem",), "inv": ("pinv",), "log": ("log10",),
    "sin": ("cos", "sind"), "cos": ("sin", "cosd"), "tan": ("tand",), "atan": ("atand",),
    "sind": ("sin", "cosd"), "cosd": ("cos", "sind"), "tand": ("tan",), "atand": ("atan",),
}  # fmt: skip
_ALONG_A_DIMENSION = frozenset("sum mean prod cumsum any all size sort median".split())
_COMMON_FUNCTIONS = _ALONG_A_DIMENSION.union(_OTHER_FUNCTIONS, "numel sqrt true false".split())
_GUIDED = 0.6  # of its cost, for an edit towards the reference
_WITH_A_GAP = {"max": "[]", "min": "[]", "std": "0", "var": "0"}  # before the dimension

_Changes = Iterator[tuple[tree.Expression, Slip, float]]  # a replacement, the slip and the cost


@dataclass(frozen=True, eq=False)
class OctaveCode:
    """A Code: a function file, or a script with the inputs and outputs of ``task``."""

    text: str
    pieces: Pieces
    task: Task
    must_be_function: bool = False  # if so, it cannot be read as a script, or with a name twice
    undefined: frozenset[str] = frozenset()  # the names that Octave did not find in its runs
    scalars: frozenset[int] = frozenset()  # the positions of the inputs that are single numbers

    @cached_property
    def parsed(self) -> tree.File | ParseError:
        try:
            return parse(self.text)
        except ParseError as error:
            return error

    @property
    def error_line(self) -> int:
        if isinstance(self.parsed, ParseError):
            return min(max(self.parsed.line, 1), self.text.count("\n") + 1)
        if self.must_be_function and self.parsed.is_script:
            return next((each.line for each in self.parsed.body if is_code(each)), 1)
        names = [each.name for each in self.parsed.functions] if self.must_be_function else []
        copies = (f for at, f in enumerate(self.parsed.functions) if f.name in names[:at])
        return next((each.line for each in copies), 0)

    @cached_property
    def scopes(self) -> list[Scope]:
        """The script or the main function, and then the others. Empty if it cannot be read."""
        if isinstance(self.parsed, ParseError):
            return []
        script = [Scope(self.text, self.parsed, self.task)] if self.parsed.is_script else []
        return [*script, *(Scope(self.text, each) for each in self.parsed.functions)]

    @cached_property
    def size(self) -> int:
        nodes = (node for scope in self.scopes for node in scope.nodes)
        return sum(2 - isinstance(node, tree.Name | tree.Number) for node in nodes)

    @property
    def outline(self) -> str:
        lines = groupby((t for t in scan(self.text) if t.kind not in TRIVIA), attrgetter("line"))
        words = ([token.text for token in line if token.kind != "NEWLINE"] for _, line in lines)
        return repr([each for each in words if each])

    def with_text(self, text: str) -> "OctaveCode":
        return replace(self, text=text)

    @property
    def unread(self) -> dict[int, str]:
        main = self.scopes[0]
        if main.may_hide_names or not isinstance(main.node, tree.FunctionDefinition):
            return {}
        named = (node.id for node in tree.walk(main.node) if isinstance(node, tree.Name))
        used = {*named, *main.outputs, "varargin", "~"}
        return {at: p.name for at, p in enumerate(main.node.parameters) if p.name not in used}

    @property
    def fault_count(self) -> int:
        """It only ranks versions, most of which are never parsed, so it goes by their words."""
        code = without_comment_lines(self.text)
        counts = Counter(tokens(code))
        parameters = (
            tokens(code.partition(")")[0].partition("(")[2]) if not self.task.script else []
        )
        unread = sum(counts[name] == 1 for name in parameters if name.isidentifier())
        named = (name for name in self.undefined if counts[name])
        return unread + sum(not re.search(rf"\b{name} *=[^=]", code) for name in named)

    def scope_number(self, place: int) -> int:
        """That of the scope which holds this place in the text."""
        spans = enumerate(scope.node.span for scope in self.scopes)
        return max((at for at, span in spans if span.start <= place <= span.end), default=0)

    def edits(self, lines: Container[int] | None = None) -> Iterator[Edit]:
        return with_repeats(self.text, self._single_edits(lines))

    def _single_edits(self, lines: Container[int] | None) -> Iterator[Edit]:
        for scope in self.scopes:
            is_main = scope is self.scopes[0]
            pieces = self.pieces if is_main else Pieces()
            borrowed = borrowed_for(pieces, scope.header, scope.variables, called_in(scope.code))
            yield from _renamings(scope, self.undefined, called_in(pieces.source))
            yield from remainders(scope)
            yield from missing_outputs(scope, self.task.outputs if is_main else ())
            for reference in _reference_scopes(pieces.source, self.task):
                yield from missing_terms(scope, reference)
            yield from statement_edits(scope, borrowed, lines)
            for node in scope.expressions:
                yield from _divisors(scope, node)
                if lines is None or node.line in lines:
                    yield from self._edits_of(scope, node, borrowed)

    def _edits_of(self, scope: Scope, node: tree.Expression, borrowed: Borrowed) -> list[Edit]:
        """Kept, as each failing part searches the same version."""
        if id(node) not in self._made:
            scalars = self._scalars[scope]
            made = list(_operator_edits(scope, node, scalars))
            for kind in _of_values, _of_operands, _of_calls, _in_context:
                changes = (each for each in kind(scope, node) if not _is_idle(each[0], scalars))
                made += (scope.put(node, *change) for change in changes)
            self._made[id(node)] = [*map(self._guided, made), *_borrowings(scope, node, borrowed)]
        return self._made[id(node)]

    def _guided(self, edit: Edit) -> Edit:
        """Cheaper, if it brings in a form that the reference has and the student's code lacks."""
        if edit.slip is not Slip.VARIABLE and self._lacking:
            new = forms_in(edit.new, self._variables) - self._forms
            if new and new <= self._lacking:
                need = Need.LIKELY if edit.slip is Slip.CALL else edit.need
                return edit._replace(cost=_GUIDED * edit.cost, need=need)
        return edit

    @cached_property
    def _scalars(self) -> dict[Scope, Scalars]:
        main, *others = self.scopes
        given = [name for at, name in enumerate(main.parameters) if at in self.scalars]
        return {main: Scalars(main, given)} | {each: Scalars(each, ()) for each in others}

    @cached_property
    def _variables(self) -> frozenset[str]:
        return frozenset(name for scope in self.scopes for name in scope.variables)

    @cached_property
    def _forms(self) -> set[Form]:
        return {form for scope in self.scopes for form in scope.forms}

    @cached_property
    def _lacking(self) -> set[Form]:
        scopes = _reference_scopes(self.pieces.source, self.task)
        return {form for scope in scopes for form in scope.forms} - self._forms

    @cached_property
    def _made(self) -> dict[int, list[Edit]]:
        return {}


def _borrowings(scope: Scope, node: tree.Expression, borrowed: Borrowed) -> Iterator[Edit]:
    role = _role(scope, node)
    for changed, text in borrowed.near(role, unparse(node)) if role else ():
        used = set(tokens(text)).intersection(scope.variables if role != TEXT else ())
        if not used <= scope.set_before(node).keys():
            continue
        slip, cost = SLIPS.get(role, Slip.EXPRESSION), 0.8 if role == TEXT else 1 + changed / 3
        if isinstance(node, tree.Number) and len(tokens(text)) <= 2:
            slip = Slip.CONSTANT
        yield scope.put_text(node, text, slip, cost)._replace(is_borrowed=True)


@lru_cache(maxsize=16)
def _reference_scopes(text: str, task: Task) -> list[Scope]:
    """The reference's main function or its script, if it can be read."""
    return OctaveCode(text, Pieces(), task).scopes[:1] if text else []


def octave_pieces(text: str, task: Task) -> Pieces:
    """The pieces of the reference's main function, or of its script."""
    for scope in _reference_scopes(text, task):
        texts = [(_role(scope, node), unparse(node)) for node in scope.expressions]
        lines = (node for node in scope.statements if isinstance(node, tree.Assign))
        texts += [(LINE, unparse(line).strip()) for line in lines]
        texts += [(GUARD, guard) for guard in guards_of(scope)]
        values = single_values(scope)
        for value in values.values():  # the student may have no such variable
            for name in sorted(names_in(value).intersection(values)):
                texts.append((VALUE, unparse(written_out(value, {name: values[name]}))))
        pieces = tuple(piece for piece in dict.fromkeys(texts) if piece[0])
        return Pieces(pieces, tuple(scope.header), tuple(scope.variables), text)
    return Pieces()


def _role(scope: Scope, node: tree.Expression) -> str:
    """What kind of piece could stand in its place, if any."""
    if isinstance(node, tree.String):
        return TEXT
    match scope.parent(node):
        case tree.Clause() | tree.While() | tree.Binary("&&" | "||"):
            return TEST
        case tree.For() | tree.Index() if isinstance(node, tree.Range):
            return ITEMS
        case tree.Assign(value=value) if value is node:
            return VALUE
        case tree.Binary() | tree.Index() if len(tokens(unparse(node))) > 2:
            return VALUE
    return ""


def _renamings(
    scope: Scope, undefined: frozenset[str], functions: frozenset[str]
) -> Iterator[Edit]:
    """A name that is never set, or one that stands for an output, put right throughout."""
    names = [node for node in scope.nodes if isinstance(node, tree.Name)]
    unset_outputs = [name for name in scope.outputs if name not in scope.assigned]
    for old in dict.fromkeys(name.id for name in names):
        uses = [name for name in names if name.id == old]
        others = scope.variables if old in scope.unset else []
        if old in undefined and old not in scope.variables:
            near = get_close_matches(old, sorted(functions | _COMMON_FUNCTIONS), 2, 0.7)
            others = [*scope.variables, *near]
        if old in scope.assigned and old not in scope.header:
            others = unset_outputs
        for new in others:
            edit = renamed(scope.text, [use.span[:2] for use in uses], new, uses[0].line)
            yield edit._replace(need=max(edit.need, Need.SURE))


def _is_idle(new: tree.Expression, scalars: Scalars) -> bool:
    """Whether it transposes or indexes a single number."""
    match new:
        case tree.Transpose(_, operand) | tree.Index(operand):
            return operand in scalars
    return False


def _operator_edits(scope: Scope, node: tree.Expression, scalars: Scalars) -> Iterator[Edit]:
    if isinstance(node, tree.Binary):
        # MATLAB knows only this spelling.
        others = [each.replace("!", "~") for each in OCTAVE_OPERATORS.get(node.op, ())]
        if scalars.ignores_dot(node):
            others = [each for each in others if each.lstrip(".") != node.op.lstrip(".")]
        slip = Slip.COMPARISON if node.op in (*BOUNDARIES, "==", "!=") else Slip.OPERATOR
        yield from operator_edits(
            scope.text, node.left.span.end, node.right.span.start, others, slip
        )
    if isinstance(node, tree.AssignExpression):
        span = node.targets[-1].span.end, node.value.span.start
        yield from operator_edits(scope.text, *span, ("==", "-", "+"), Slip.OPERATOR)


def _number(value: float) -> tree.Expression:
    number = tree.Number(f"{abs(value):.15g}")
    return tree.Unary("-", number) if value < 0 else number


def _call(name: str, *args: tree.Expression) -> tree.Index:
    return tree.Index(tree.Name(name), args)


def _of_values(scope: Scope, node: tree.Expression) -> _Changes:
    """Another constant or variable."""
    match node:
        case tree.Number(value=float(number)):
            yield from _of_number(scope, node, number)
            if isinstance(scope.parent(node), tree.Assign):  # the best so far, at the start
                yield tree.Name("Inf"), Slip.CONSTANT, 2
                yield tree.Unary("-", tree.Name("Inf")), Slip.CONSTANT, 2
        case tree.String(word) if word.lower() in ("true", "false"):
            yield tree.Name(word.lower()), Slip.CONSTANT, 1
        case tree.Name("true" | "false" as truth):
            yield tree.Name("false" if truth == "true" else "true"), Slip.CONSTANT, 1
        case tree.Name(name) if name in scope.variables:
            for other in scope.choices(node, name):
                yield tree.Name(other), Slip.VARIABLE, 1.4 if scope.is_likely(other, name) else 2.4
        case tree.Matrix([[tree.Number() as first, _, *_]]) if _is_bound(scope, node):
            yield tree.Range(first, None, tree.End()), Slip.BOUND, 1  # a list that may mean all
        case tree.Matrix([row]) if len(row) > 1:
            yield tree.Matrix(tuple((item,) for item in row)), Slip.BRACKETS, 1.5
            yield tree.Matrix((row[::-1],)), Slip.ORDER, 2.5
        case tree.Matrix([_, _, *_] as rows):
            yield tree.Matrix((sum(rows, ()),)), Slip.BRACKETS, 1.5


def _of_number(scope: Scope, node: tree.Expression, number: float) -> _Changes:
    is_bound = _is_bound(scope, node)
    kind = Slip.BOUND if is_bound else Slip.CONSTANT
    is_a_size = is_bound and number > 2  # perhaps a size that suits only one input
    for near in sorted({number + 1, number - 1, 0, 1} - {number}):
        yield _number(near), kind, 1.3
    for name in scope.variables if is_a_size else scope.choices(node):
        cost = 0.7 if is_a_size else 3
        yield tree.Name(name), kind, cost + 0.2 * (name not in scope.header)
    for name in scope.parameters if is_a_size else ():
        for dimension in 1, 2:
            yield _call("size", tree.Name(name), _number(dimension)), kind, 2.5
    if is_bound and number > 1:
        yield tree.End(), kind, 1.5


def _of_operands(scope: Scope, node: tree.Expression) -> _Changes:
    """An operand dropped, moved, transposed or bracketed otherwise."""
    match node:
        case tree.Transpose(_, operand):
            yield operand, Slip.TRANSPOSE, 1
        case tree.Unary(_, operand):
            yield operand, Slip.OPERATOR, 1
        case tree.Binary(op, left, right):
            if op in ("+", "-") and right == tree.Number("1"):
                yield left, Slip.BOUND if _is_bound(scope, node) else Slip.EXPRESSION, 0.9
            slip = Slip.CONDITION if op in ("&&", "||") else Slip.EXPRESSION
            yield from ((side, slip, 2) for side in (left, right))
            if op in ("*", "-", "/", "./", "\\"):
                yield tree.Binary(op, right, left), Slip.OPERATOR, 2
            if op == "*":
                yield from _other_products(left, right)
            if isinstance(left, tree.Binary):
                yield replace(left, right=tree.Binary(op, left.right, right)), Slip.BRACKETS, 1.3
            if isinstance(right, tree.Binary):
                yield replace(right, left=tree.Binary(op, left, right.left)), Slip.BRACKETS, 1.3
            if isinstance(left, tree.Binary) and {op, left.op} <= {"<", "<=", ">", ">="}:
                yield tree.Binary("&&", left, tree.Binary(op, left.right, right)), Slip.CONDITION, 2


def _divisors(scope: Scope, node: tree.Expression) -> Iterator[Edit]:
    """``a / 2 * m`` is very often meant as ``a / (2 * m)``."""
    match node:
        case tree.Binary("*", tree.Binary("/", top, tree.Number() as number), tree.Name() as name):
            whole = tree.Binary("/", top, tree.Binary("*", number, name))
            yield scope.put(node, whole, Slip.BRACKETS, 1.2)._replace(need=Need.LIKELY)


def _other_products(left: tree.Expression, right: tree.Expression) -> _Changes:
    """The factors of a product that holds a transpose, in another order or with the other one."""
    for factor, other in (left, right), (right, left):
        if isinstance(factor, tree.Transpose):
            plain, turned = factor.operand, tree.Transpose("'", other)
            for pair in (other, plain), (plain, other), (turned, plain), (plain, turned):
                yield tree.Binary("*", *pair), Slip.TRANSPOSE, 1.6


def _of_calls(scope: Scope, node: tree.Expression) -> _Changes:
    """Another function, or other arguments or indices."""
    if isinstance(node, tree.CellIndex):
        yield tree.Index(node.base, node.args), Slip.BRACKETS, 1.5
    if not (isinstance(node, tree.Index) and isinstance(node.base, tree.Name)):
        return
    name, args = node.base.id, node.args
    if len(args) == 2:
        yield _call(name, *args[::-1]), Slip.BOUND if name in scope.variables else Slip.CALL, 1.6
    if name in scope.variables:
        yield from _of_indices(node)
        return
    if name != "size" or len(args) == 1:
        for other in _OTHER_FUNCTIONS.get(name, ()):
            yield _call(other, *args), Slip.CALL, 1.2
    if len(args) == 1 or (args and name not in ("size", "zeros", "ones", "reshape")):
        yield args[0], Slip.CALL, 1.1
    if len(args) > 1:
        yield _call(name, *args[:-1]), Slip.CALL, 2
    if len(args) == 1:
        yield from _of_dimensions(name, args[0])
        if isinstance(args[0], tree.Binary):  # the bracket closes too late
            yield replace(args[0], left=_call(name, args[0].left)), Slip.BRACKETS, 1.5


def _of_dimensions(name: str, operand: tree.Expression) -> _Changes:
    for dimension in _number(1), _number(2):
        if name in _ALONG_A_DIMENSION:
            yield _call(name, operand, dimension), Slip.DIMENSION, 1.2
        elif name in _WITH_A_GAP:
            yield _call(name, operand, tree.Name(_WITH_A_GAP[name]), dimension), Slip.DIMENSION, 1.2
    if name in ("sum", "max", "min", "mean", "any", "all"):
        yield _call(name, _call(name, operand)), Slip.DIMENSION, 1.8
    if name in ("zeros", "ones"):
        yield _call(name, operand, _number(1)), Slip.DIMENSION, 1.5
    if name in ("std", "var"):
        yield _call(name, operand, _number(1)), Slip.CALL, 1.5


def _of_indices(node: tree.Index) -> _Changes:
    yield node.base, Slip.BOUND, 2
    yield tree.CellIndex(node.base, node.args), Slip.BRACKETS, 3
    match node.args:
        case [tree.Range(tree.Number("2"))]:
            yield tree.Matrix(((_number(0),), (node,))), Slip.BOUND, 1.6
        case [tree.Colon(), tree.Range(tree.Number("2"))]:
            zeros = _call("zeros", _call("size", node.base, _number(1)), _number(1))
            yield tree.Matrix(((zeros, node),)), Slip.BOUND, 2
    if len(node.args) == 1:
        yield replace(node, args=(*node.args, tree.Colon())), Slip.BOUND, 1.6
        yield replace(node, args=(tree.Colon(), *node.args)), Slip.BOUND, 1.6


def _in_context(scope: Scope, node: tree.Expression) -> _Changes:
    """Changes that suit the place where an expression stands."""
    if isinstance(node, tree.Number | tree.Colon | tree.String | tree.Range):
        return
    if _is_bound(scope, node):
        yield from ((tree.Binary(op, node, _number(1)), Slip.BOUND, 1.8) for op in "+-")
        return
    if isinstance(node, tree.Name) and node.id in scope.variables:
        yield from _without_the_first(scope, node)
    match scope.parent(node):
        case tree.Binary("*" | ".*" | "-" | "+" | "\\" | "./" as op):
            if not isinstance(node, tree.Transpose):
                yield tree.Transpose("'", node), Slip.TRANSPOSE, 1.3 if op == "*" else 2
        case tree.Assign(value=value) if value is node:
            yield tree.Unary("-", node), Slip.OPERATOR, 2
            yield tree.Transpose("'", node), Slip.TRANSPOSE, 2
            yield from ((_call(name, node), Slip.CALL, 2.5) for name in ("sum", "abs", "sqrt"))
            yield from ((tree.Binary(op, node, _number(1)), Slip.BOUND, 3) for op in "+-")
            for factor in _number(2), *map(tree.Name, scope.choices(node)):
                yield tree.Binary("/", node, factor), Slip.EXPRESSION, 3
                yield tree.Binary("*", factor, node), Slip.EXPRESSION, 3.5
        case tree.Clause() | tree.While():
            yield tree.Unary("~", node), Slip.CONDITION, 2


def _without_the_first(scope: Scope, node: tree.Name) -> _Changes:
    """A whole array that is summed or raised to a power, less its first element or column."""
    rest = tree.Range(_number(2), None, tree.End())
    match scope.parent(node):
        case tree.Binary(".^") | tree.Index(tree.Name("sum" | "sumsq" | "norm")):
            cost = 1.2
        case tree.Binary(".*" | "*"):
            cost = 2
        case _:
            return
    yield tree.Index(node, (rest,)), Slip.BOUND, cost
    yield tree.Index(node, (tree.Colon(), rest)), Slip.BOUND, cost


def _is_bound(scope: Scope, node: tree.Expression) -> bool:
    match scope.parent(node):
        case tree.Range():
            return True
        case tree.Index(tree.Name(name) as base) | tree.CellIndex(tree.Name(name) as base):
            return node is not base and name in (*scope.variables, "zeros", "ones", "eye")
    return False
