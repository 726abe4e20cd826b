"""How a function's body uses each parameter, and the fields and elements inside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from pyported.cases.guesses.sorts import (
    MATRICES,
    SCALARS,
    TEXTS,
    VECTORS,
    WHOLES,
    Hint,
    Sort,
    hint,
)
from pyported.syntax import tree

S = Sort
SCALAR = hint(1.5, S.NUMBER, S.FRACTION, S.STEP, S.TOLERANCE, S.DEFAULT, *WHOLES[:4])
WHOLE = hint(3, *WHOLES)
SEQUENCE = hint(2.5, *VECTORS[:4]) + hint(1, S.MATRIX, S.SQUARE, S.TEXT)
TABLE = hint(4, *MATRICES[:4])
SQUARE = hint(4, S.SQUARE, S.DEFINITE)
TEXT = hint(5, S.TEXT, S.LETTER)
FILE = hint(10, S.FILE)
HANDLE = hint(9, S.HANDLE)
_FORMULA = hint(30, S.FORMULA)
INDEX = hint(3, S.COUNT, S.ONE) + hint(2, S.LENGTH, S.INDICES, S.INDEX_TABLE)
_HOLDS_INDICES = hint(2.5, S.INDICES, S.INDEX_TABLE)
_DEEP = hint(9, S.COLOUR_IMAGE) + hint(8.5, S.STACK)
_NOT_TEXT = hint(-3, S.TEXT)
_ELEMENTWISE = hint(0.6, S.VECTOR, S.MATRIX)

# What a built-in function says about its first argument.
_FIRST_ARGUMENT: Mapping[str, Hint] = {
    name: evidence
    for names, evidence in {
        "factorial nchoosek primes isprime magic dec2bin gcd lcm hilb factor randperm": WHOLE,
        "mod rem": hint(1.2, *WHOLES),
        "length numel sum mean sort cumsum diff norm dot prod median std var unique": SEQUENCE,
        "polyval polyfit conv fft trapz find flip fliplr any all cross plot": SEQUENCE,
        "max min": hint(1, S.VECTOR, S.MATRIX),
        "size": hint(2, S.MATRIX, S.SQUARE) + hint(1.2, S.VECTOR),
        "interp1 spline pchip histc": hint(4, S.RISING),
        "inv det eig lu trace triu tril cond expm": SQUARE,
        "chol": hint(6, S.DEFINITE),
        "isscalar": SCALAR,
        "fieldnames": (),
        "ischar upper lower strtrim strsplit strrep strfind regexp regexprep strtok": TEXT,
        "isletter isspace isstrprop strlength str2num str2double strcat strcmp strcmpi": TEXT,
        "fopen load fileread dlmread csvread importdata textread readmatrix imread": FILE,
        "feval fzero fminbnd fminsearch fminunc fsolve integral quad quadgk arrayfun": HANDLE,
        "inline eval vectorize": _FORMULA,
        "ode23 ode45 func2str fplot": HANDLE,
        "trisurf trimesh triplot": hint(9, S.INDEX_TABLE),
        "imshow im2double uint8 imhist histeq imadjust im2bw graythresh": hint(5, S.IMAGE),
        "imfilter medfilt2 imresize imrotate imcrop imnoise padarray": hint(5, S.IMAGE, S.MATRIX),
        "bwlabel bwperim imfill regionprops imerode imdilate imopen imclose": hint(7, S.MASK),
        "imagesc conv2 fft2 surf mesh contour rank rref qr svd pinv rot90": TABLE,
        "rgb2gray rgb2hsv": hint(12, S.COLOUR_IMAGE),
    }.items()
    for name in names.split()
}
# What it says about the items of a cell that is its first argument or, for cellfun, its second.
_ITEMS = {"cell2mat": SEQUENCE, "cellfun": (), "iscell": (), "iscellstr": TEXT, "strjoin": TEXT}
_TAKES_SIZES = frozenset({"cell", "eye", "ones", "rand", "randn", "zeros", "NaN", "false", "true"})
_LATER_ARGUMENTS_ARE_SIZES = {"repmat": 1, "reshape": 1, "linspace": 2, "nchoosek": 1, "polyfit": 2}
_KEEPS_ITS_SHAPE = frozenset("abs double ceil floor round fix exp log sqrt sin cos lower".split())
_COMPARISONS = frozenset({"<", "<=", "==", "!=", ">=", ">"})
_INDEX_NAMES = frozenset("i j k l m n ii jj kk idx ind index row col r mid len pos".split())
_PASSED_ON = tree.CellIndex(tree.Name("varargin"), (tree.Colon(),))
_LONGEST_FIXED_SIZE = 40
_NUMBERED_CHOICE = re.compile(r"\b1( for | to |\)|\. | ?[-=:] ?[A-Za-z])")


@dataclass(eq=False)
class Uses:
    """The evidence about one value."""

    name: str
    hints: set[Hint] = field(default_factory=set)
    fields: dict[str, Uses] = field(default_factory=dict)
    items: dict[int, Uses] = field(default_factory=dict)  # of a cell, from 1; 0 stands for any
    # For each subscript, the largest literal: (6,) after ``x(6)``, and (0, 2) after ``x(i, 2)``.
    largest: tuple[int, ...] = ()
    shape: tuple[int | str, ...] = ()  # as a comment gives it, with a letter for a free size
    orientation: str = ""  # "row" or "column"
    words: list[str] = field(default_factory=list)  # that it is compared with
    multiplies: list[Uses] = field(default_factory=list)  # the right sides of its products
    default: float | None = None
    arity: int = 1  # if it is a function
    outputs: int = 1
    is_indexed: bool = False
    is_passed_on: bool = False  # as ``varargin{:}``, to a function that may take no more
    is_picture: bool = False  # the name of a file that `imread` reads
    is_repeated: bool = False  # an answer that is asked for in a loop
    whole: Uses | None = None  # the array of which this is an element

    def add(self, evidence: Hint) -> None:
        if self.whole is None:
            self.hints.add(evidence)
        elif evidence in (WHOLE, INDEX):
            self.whole.add(_HOLDS_INDICES)
        elif evidence is TEXT:
            self.whole.add(hint(5, S.TEXT))

    def part(self, parts: dict[str, Uses] | dict[int, Uses], key: str | int) -> Uses:
        name = key if isinstance(key, str) else self.name
        return parts.setdefault(key, Uses(name))  # type: ignore[arg-type]


def input_calls(code: tree.Node) -> list[tree.Index]:
    """The calls of ``input``, in source order."""
    nodes = list(tree.walk(code))
    if tree.Parameter("input") in nodes:
        return []
    return [n for n in nodes if isinstance(n, tree.Index) and n.base == tree.Name("input")]


def _first_choice(question: tree.Index) -> float | None:
    """1, if the prompt is a menu, as in "Type 1 for a circle"."""
    prompt = "".join(part.value for part in tree.walk(question) if isinstance(part, tree.String))
    return 1.0 if _NUMBERED_CHOICE.search(prompt) else None


class UseFinder:
    """Follows values through variables, and into the ``functions`` that they are passed to."""

    def __init__(self, functions: Mapping[str, tree.FunctionDefinition]) -> None:
        self._functions = functions
        self._entered: list[str] = []
        self._names: dict[str, Uses] = {}
        self._counters: set[str] = set()
        self._formulas: dict[str, tree.Expression] = {}  # of the variables that are not followed
        self._makes_text = False
        self._answers: dict[tree.Span, Uses] = {}

    def of_parameters(self, function: tree.FunctionDefinition) -> list[Uses]:
        found = [Uses(parameter.name) for parameter in function.parameters]
        self._enter(function, found)
        return found

    def of_globals(self, names: Sequence[str]) -> list[Uses]:
        """One for each global variable, from all the functions."""
        found = {name: Uses(name) for name in names}
        for function in self._functions.values():
            self._names = dict(found)
            self._read(function)
        return list(found.values())

    def of_answers(self, code: tree.File) -> list[Uses]:
        """One for each of the ``input_calls``."""
        self._answers = {
            call.span: Uses("", default=_first_choice(call)) for call in input_calls(code)
        }
        for loop in tree.walk(code):
            for call in input_calls(loop) if isinstance(loop, tree.For | tree.While) else ():
                self._answers[call.span].is_repeated = True
        self._read(code)
        return list(self._answers.values())

    def _enter(self, function: tree.FunctionDefinition, args: Sequence[Uses | None]) -> None:
        # A recursive call is followed once, as it may pass the arguments in another order.
        if self._entered.count(function.name) > 1 or not any(args):
            return
        self._entered.append(function.name)
        outer = self._names, self._counters, self._formulas
        given = zip(function.parameters, args, strict=False)
        self._names = {parameter.name: uses for parameter, uses in given if uses}
        self._read(function)
        self._names, self._counters, self._formulas = outer
        self._entered.pop()

    def _read(self, code: tree.Node) -> None:
        nodes, self._formulas = list(tree.walk(code)), {}
        self._makes_text |= tree.Name("char") in nodes
        loops = (node for node in nodes if isinstance(node, tree.For))
        self._counters = {name for loop in loops if (name := tree.root_name(loop.target))}
        unconditional = {id(step) for step in getattr(code, "body", ())}
        for node in nodes:
            if isinstance(node, tree.Expression):
                self._expression(node)
                continue
            if id(node) in unconditional:
                self._forget_replaced(node)
            self._statement(node)

    def _forget_replaced(self, node: tree.Node) -> None:
        """After ``f = zeros(n, 1)``, the uses of ``f`` say nothing about the argument ``f``."""
        match node:
            case tree.Assign((tree.Name(name) as target,), "=", value):
                if target not in tree.walk(value):
                    self._names.pop(name, None)

    def _uses(self, node: tree.Node | None) -> Uses | None:
        """The evidence for what an expression is, or is an element of, if that is followed."""
        match node:
            case tree.Name(name):
                return self._names.get(name)
            case tree.Index() if node.span in self._answers:
                return self._answers[node.span]
            case tree.Field(base, name) if uses := self._uses(base):
                struct = uses.whole or uses
                return struct.part(struct.fields, name)
            case tree.CellIndex() if node == _PASSED_ON:
                return None
            case tree.CellIndex(base, (*_, last)) if uses := self._uses(base):
                return uses.part(uses.items, _literal(last))
            case tree.Index(base, _) if uses := self._uses(base):
                return Uses(uses.name, whole=uses.whole or uses)
            case tree.Index(tree.Name(name), (arg,)) if name in _KEEPS_ITS_SHAPE:
                return self._uses(arg)
            case tree.Transpose(_, operand) | tree.Unary("-", operand):
                return self._uses(operand)
        return None

    def _add(self, node: tree.Node | None, evidence: Hint) -> None:
        """Evidence about a sum or a product is about each of its terms."""
        if isinstance(node, tree.Binary) and node.op in ("+", "-", "*"):
            self._add(node.left, evidence)
            self._add(node.right, evidence)
        elif uses := self._uses(node):
            uses.add(evidence)

    def _add_index(self, node: tree.Node, seen: Set[str] = frozenset()) -> None:
        """For a certain subscript: all that it is made of, even through variables, is whole."""
        if uses := self._uses(node):
            uses.add(INDEX)
        elif isinstance(node, tree.Name) and node.id in self._formulas.keys() - seen:
            self._add_index(self._formulas[node.id], {*seen, node.id})
        elif isinstance(node, tree.Matrix) or getattr(node, "op", "") in ("+", "-", "*"):
            for part in tree.children(node):
                self._add_index(part, seen)

    def _statement(self, node: tree.Node) -> None:
        for target in node.targets if isinstance(node, tree.Assign) else ():
            for arg in target.args if isinstance(target, tree.Index) else ():
                self._add_index(arg)
        match node:
            case tree.Assign((tree.Name(name),), "=", value):
                self._assignment(name, value)
            case tree.Assign((tree.Index(),), "=", value) if value.span in self._answers:
                self._add(value, SCALAR)
            case tree.Assign((tree.Index(base),)) if uses := self._uses(base):
                uses.add(hint(-20, S.HANDLE))
            case tree.Assign((_, _, *_) as targets, "=", tree.Index(base, args)):
                if base == tree.Name("size") and args:
                    self._add(args[0], _DEEP if targets[2:] else TABLE)
                elif uses := self._uses(base):
                    uses.outputs = len(targets)
            case tree.Switch(subject, clauses) if uses := self._uses(subject):
                for part in (part for clause in clauses for part in tree.walk(clause.test)):
                    _compared(uses, part)
            case tree.Clause(test) | tree.While(test):
                self._condition(test)

    def _assignment(self, name: str, value: tree.Expression) -> None:
        known = self._names.get(name)
        if known and known.name == name and known.default is None:
            if isinstance(value, tree.Number) and isinstance(value.value, float):
                known.default = value.value
            elif isinstance(value, tree.String):
                _compared(known, value)
            elif isinstance(value, tree.FunctionHandle | tree.AnonymousFunction):
                known.add(HANDLE)
        if (uses := self._uses(value)) and (not known or value.span in self._answers):
            uses.name = uses.name or name
            self._names[name] = uses
        elif not known:
            self._formulas.setdefault(name, value)

    def _condition(self, test: tree.Expression) -> None:
        match test:
            case tree.Binary("&&" | "||" | "&" | "|", left, right):
                self._condition(left)
                self._condition(right)
            case tree.Binary(op, left, right) if op in _COMPARISONS:
                self._add(left, SCALAR)
                self._add(right, SCALAR)
            case tree.Unary("!", operand):
                self._condition(operand)
            case tree.Name() | tree.Field():
                self._add(test, hint(4, S.FLAG))

    def _expression(self, node: tree.Expression) -> None:
        match node:
            case tree.Range(start, step, stop):
                self._add(start, SCALAR)
                self._add(step, hint(4, S.STEP))
                self._add(stop, WHOLE if isinstance(start, tree.Number) and not step else SCALAR)
            case tree.Binary():
                self._operator(node)
            case tree.Index(base, args) if uses := self._uses(base):
                self._indexed(uses, args)
            case tree.Index(tree.Name(name), args) if args:
                self._call(name, args)
            case tree.CellIndex() if node == _PASSED_ON and "varargin" in self._names:
                self._names["varargin"].is_passed_on = True
            case _:
                self._uses(node)  # which notes a field or a cell's element

    def _operator(self, node: tree.Binary) -> None:
        if node.op.lstrip(".") in ("*", "/", "^", "\\"):
            for operand in filter(None, map(self._uses, (node.left, node.right))):
                operand.add(_NOT_TEXT)
        if node.op in _COMPARISONS:
            for side, other in (node.left, node.right), (node.right, node.left):
                if uses := self._uses(side):
                    _compared(uses, other, node.op in ("==", "!="))
                    if isinstance(other, tree.Index) and self._uses(other) is uses:
                        uses.add(WHOLE)  # as in `n == fix(n)`
        elif node.op == "\\":
            self._add(node.left, SQUARE)
            self._add(node.right, SEQUENCE)
        elif node.op in ("^", "/"):
            self._add(node.right, SCALAR)
            self._add(node.left, SCALAR if node.op == "^" else ())
        elif node.op == "*":
            left, right = self._uses(node.left), self._uses(node.right)
            if left and right and not right.whole:
                left.multiplies.append(right)
        elif node.op.startswith("."):
            self._add(node.left, _ELEMENTWISE)

    def _indexed(self, uses: Uses, args: Sequence[tree.Expression]) -> None:
        """``x(...)``, where ``x`` is an array or a function."""
        if args and args[-1] == _PASSED_ON:
            args = args[:-1]
            uses.add(HANDLE)
        uses.is_indexed, uses.arity = True, len(args)
        is_array = all(map(self._is_subscript, args))
        if not is_array:
            uses.add(hint(5, S.HANDLE))
        if len(args) > 2 and (is_array or tree.Colon() in args):
            uses.add(_DEEP if len(args) == 3 else hint(12, S.STACK))
        uses.add(hint(1.5, *VECTORS, S.TEXT, S.HANDLE) + hint(-3, *SCALARS, *WHOLES))
        if any(map(_needs_an_array, args)):
            uses.add(hint(-4, S.HANDLE))
        uses.add(SEQUENCE if len(args) == 1 else TABLE)
        if len(args) == 2 and args[0] == args[1] and isinstance(args[0], tree.Name):
            uses.add(SQUARE)
        literals = tuple(map(_literal, args))
        if len(literals) == len(uses.largest):
            uses.largest = tuple(map(max, literals, uses.largest))
        elif len(literals) > len(uses.largest):
            uses.largest = literals
        for arg in args if is_array else ():
            self._add(arg, INDEX)

    def _is_subscript(self, node: tree.Expression) -> bool:
        """Whether an expression looks like an index, and not like the argument of a function."""
        match node:
            case tree.Name(name):
                return name in self._counters or name.lower() in _INDEX_NAMES
            case tree.Binary("+" | "-" | "*", left, right):
                return self._is_subscript(left) and self._is_subscript(right)
            case tree.Binary(op):
                return op in _COMPARISONS
            case tree.Number():
                return _literal(node) > 0
        return isinstance(node, tree.Colon | tree.End | tree.Range)

    def _call(self, name: str, args: Sequence[tree.Expression]) -> None:
        """``name(...)``, where ``name`` is a function, or a variable that is not followed."""
        if name in self._functions:
            self._enter(self._functions[name], [self._uses(arg) for arg in args])
            return
        if name.startswith("ode") and args[2:]:  # the times
            self._add(args[1], hint(6, S.RISING, S.INTERVAL))
        if name == "str2func" and not self._uses(args[0]):  # as in str2func(['@(x) ' text])
            for part in tree.walk(args[0]):
                self._add(part, _FORMULA)
        elif name == "double" and self._makes_text:
            self._add(args[0], TEXT)
        elif name in _ITEMS and (cell := self._uses(args[min(name == "cellfun", len(args) - 1)])):
            cell.part(cell.items, 0).add(_ITEMS[name])
        elif name in _FIRST_ARGUMENT:
            self._built_in(name, args)
        elif name in _TAKES_SIZES or any(map(self._is_subscript, args)):
            for arg in args:
                self._add(arg, WHOLE if name in _TAKES_SIZES else hint(1, *WHOLES, S.INDICES))
        for arg in args[_LATER_ARGUMENTS_ARE_SIZES.get(name, len(args)) :]:
            self._add(arg, WHOLE)
        if name in ("fprintf", "printf", "sprintf"):
            for arg in _printed_as_text(args):
                self._add(arg, TEXT)

    def _built_in(self, name: str, args: Sequence[tree.Expression]) -> None:
        first = self._uses(args[0])
        if first is None:
            if name.startswith("str") and len(args) > 1:
                self._add(args[1], TEXT)
            return
        if name in ("max", "min") and len(args) == 2:
            return
        if name == "fopen" and _is_for_writing(args):
            _compared(first, tree.String("output.txt"))
            return
        if name == "fieldnames":  # any fields will do
            for word in ("first", "second"):
                first.part(first.fields, word)
        first.add(_FIRST_ARGUMENT[name])
        first.is_picture |= name == "imread"
        if name == "size" and args[1:] == (tree.Number("2"),):
            first.add(hint(1, S.MATRIX))
        elif name.startswith("strcmp") and len(args) > 1:
            _compared(first, args[1])
        elif name.startswith("ode") or name == "feval":
            first.arity = len(args) - 1 - args.count(_PASSED_ON) if name == "feval" else 2


def _needs_an_array(arg: tree.Node) -> bool:
    """Whether it has a colon or ``end`` of its own. That in ``f(y(:, k))`` belongs to ``y``."""
    if isinstance(arg, tree.Index | tree.CellIndex):
        return False
    return isinstance(arg, tree.Colon | tree.End) or any(map(_needs_an_array, tree.children(arg)))


def _compared(uses: Uses, other: tree.Node, for_equality: bool = True) -> None:
    if isinstance(other, tree.String):
        uses.add(TEXT)
        if other.value and uses.whole is None:
            uses.words.append(other.value)
            uses.add(hint(9, S.WORD) + hint(-2, *TEXTS[:2]))
    elif for_equality and _literal(other):
        uses.add(hint(1.2, *WHOLES))


def _literal(node: tree.Node) -> int:
    """The small whole number that an index is, or that a range of them ends at. Otherwise 0."""
    if isinstance(node, tree.Range):
        return _literal(node.stop)
    if isinstance(node, tree.Number) and node.text.isdigit():
        return int(node.text) if int(node.text) <= _LONGEST_FIXED_SIZE else 0
    return 0


def _is_for_writing(args: Sequence[tree.Expression]) -> bool:
    return any(isinstance(mode, tree.String) and mode.value[:1] != "r" for mode in args[1:2])


def _printed_as_text(args: Sequence[tree.Expression]) -> Iterator[tree.Expression]:
    if isinstance(template := args[0], tree.String):
        conversions = template.value.replace("%%", "").split("%")[1:]
        for conversion, arg in zip(conversions, args[1:], strict=False):
            if conversion.lstrip("-.0123456789").startswith(("s", "c")):
                yield arg
