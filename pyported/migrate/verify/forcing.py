"""Compare the lines that no input reaches, by forcing both languages to run them.

A branch gets its condition replaced, a ``while`` loop one round, a ``catch`` block an error to
catch, and a local function that nothing calls gets a call. The Python keeps its line numbers, so
that coverage adds up.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from pyported.migrate.trace.model import Source, runs
from pyported.migrate.verify.comparer import Comparer, Comparison
from pyported.migrate.verify.coverage import lines_run, missed_statements, own_statements
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.inputs.callers import SAMPLE_NUMBERS
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.migrate.verify.port import PythonCode
from pyported.syntax import parse, tree
from pyported.syntax.python import loose, positional_parameters
from pyported.syntax.splicing import Splice, spliced

_Branching: TypeAlias = ast.If | ast.Try | ast.While

_MOST_RUNS = 16  # for one file
_INPUTS_FOR_A_LINE = 2
_SLOWEST = 2.0  # in seconds of CPU
_UNSET = re.compile("undefined|never sets its output")
_PRECEDED = """\
def {name}(*args, _function={name}, **options):
    {step}
    return _function(*args, **options)"""


class _Decision(NamedTuple):
    """A place where the original chooses its path, and how to make it go each way."""

    names: frozenset[str]  # those in its condition, by which its Python is recognised
    into: Splice
    past: Splice | None


def forced_comparisons(
    comparisons: Sequence[Comparison], draft: PythonCode, octave: OctaveRunner, comparer: Comparer
) -> Iterator[Comparison]:
    """Equal runs that reach lines which ``comparisons`` did not, in files that never differ."""
    equal = [each for each in comparisons if each.is_equal]
    covered, models = lines_run(equal), defaultdict(list)
    failing = {
        each.input.function for each in comparisons if each.differs or each.excuse == "too_slow"
    }
    for each in sorted(equal, key=lambda each: not each.input.is_ordinary):
        if each.input.function not in failing and each.input.origin != "attack":
            models[each.input.function].append(each)
    of_file = partial(_of_file, covered=covered, draft=draft, octave=octave, comparer=comparer)
    for found in octave.runner.map(of_file, models.values()):
        yield from found


def _of_file(
    equal: Sequence[Comparison],
    covered: Mapping[str, set[int]],
    draft: PythonCode,
    octave: OctaveRunner,
    comparer: Comparer,
) -> list[Comparison]:
    name = equal[0].input.function
    module, source = draft.modules[name], octave.sources[name]
    ran, found = set(covered[module]), list[Comparison]()
    tried: set[tuple[str, Input]] = set()  # the statements of one block share their edit
    missed = missed_statements(draft, name, ran)
    forcer = _Forcer(source, draft.texts[name], own_statements(draft, name)) if missed else None
    for statement in missed:
        if not forcer or statement.lineno in ran:
            continue
        # A block that an earlier edit entered must be forced again, to reach one inside it.
        if not (forced := forcer.edits(statement, covered[module])):
            continue
        line, original, python = forced
        reaching = [each.input for each in equal if line in each.python.lines.get(module, ())]
        for item in reaching[:_INPUTS_FOR_A_LINE]:
            if (python, item) in tried:
                continue
            tried.add((python, item))
            if len(tried) > _MOST_RUNS or not item.run or item.run.seconds > _SLOWEST:
                return found
            seconds = 1 + 3 * item.run.seconds
            again = item.in_edited_code(octave, {name: original}, seconds)
            if again.run and _UNSET.search(again.run.observed.error):
                again = item.in_edited_code(octave, {name: _with_empty_outputs(original)}, seconds)
            if not again.is_usable:
                continue
            [comparison] = comparer.compare(draft.with_text(name, python), [again])
            if comparison.is_equal:
                found.append(comparison)
                ran.update(comparison.python.lines.get(module, ()))
            if statement.lineno in ran or comparison.differs:
                break
    return found


def _with_empty_outputs(text: str) -> str:
    """For a branch that only complains and returns. The Python gives None there, which is []."""
    edits = []
    for function in parse(text).functions:
        unset = {*function.outputs} - {"varargout", *(each.name for each in function.parameters)}
        if first := next(filter(runs, function.body), None):
            at = first.span.start
            edits.append((at, at, "".join(f"{name} = []; " for name in sorted(unset))))
    return spliced(text, edits)


class _Forcer:
    """Pairs each ``if``, ``try`` and ``while`` with the original's, by order and by names."""

    def __init__(self, source: Source, python: str, statements: Sequence[ast.stmt]) -> None:
        self._source, self._python = source, python
        self._starts = [0, *accumulate(len(line) + 1 for line in python.split("\n"))]
        nodes = [node for root in statements for node in ast.walk(root)]
        self._branching = [node for node in nodes if isinstance(node, _Branching)]
        self._branching.sort(key=lambda node: node.lineno)
        self._definitions = [node for node in statements if isinstance(node, ast.FunctionDef)]
        self._twins = dict(_paired(self._branching, _decisions(source)))

    def edits(self, statement: ast.stmt, ran: set[int]) -> tuple[int, str, str] | None:
        """A line that an input must reach, and both texts made to go from it to the statement."""
        original: list[Splice] = []
        python: list[Splice] = []
        first = 0
        for node in self._branching:
            block = _block_with(node, statement)
            is_shut = block and ran.isdisjoint(range(block[0].lineno, _end(block[-1]) + 1))
            if not (is_shut or _always_jumps_over(node, statement, ran)):
                continue
            is_into = block is node.body or isinstance(node, ast.Try)
            twin = self._twins.get(node)
            if not twin or not (splice := twin.into if is_into else twin.past):
                return None
            if isinstance(node, ast.If):
                python.append(self._replacing(node.test, node.test, f"({is_into}", ")"))
            elif isinstance(node, ast.While):
                start = self._offset(node.lineno, node.col_offset)
                python.append((start, start + len("while"), "for _ in"))
                python.append(self._replacing(node.test, node.test, "(1,"))
            elif block is not node.body:
                python.append(self._replacing(node.body[0], node.body[-1], "raise ValueError(1"))
            else:
                continue
            original.append(splice)
            first = first or node.lineno
        if not first or first not in ran:
            return self._call(statement)
        return first, spliced(self._source.text, original), spliced(self._python, python)

    def _replacing(
        self, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr, text: str, ending: str = ")"
    ) -> Splice:
        start = self._offset(first.lineno, first.col_offset)
        end = self._offset(_end(last), last.end_col_offset or 0)
        return start, end, text + "\n" * (_end(last) - first.lineno) + ending

    def _offset(self, line: int, column: int) -> int:
        start = self._starts[line - 1]  # a column counts bytes
        return start + len(self._python[start : start + column].encode()[:column].decode())

    def _call(self, statement: ast.stmt) -> tuple[int, str, str] | None:
        """For a line of a local function: both texts, with a call of that."""
        local = {loose(name): (name, gives) for name, gives in _local_functions(self._source.tree)}
        for node in self._definitions:
            if node.lineno < statement.lineno <= _end(node) and loose(node.name) in local:
                name, gives_a_value = local[loose(node.name)]
                args = ", ".join(SAMPLE_NUMBERS[: len(positional_parameters(node.args))])
                calls = f"{name}({args})", f"{node.name}({args})"
                if gives_a_value:
                    calls = f"disp({calls[0]})", f"print({calls[1]})"
                return self._with_step(*calls)
        return None

    def _with_step(self, original: str, python: str) -> tuple[int, str, str] | None:
        """Both texts with one more statement: the last of a script, or the first of a function."""
        file, text, first = self._source.tree, self._source.text, self._definitions[0]
        code = list(filter(runs, file.body if file.is_script else file.functions[0].body))
        if not code:
            return None
        if file.is_script:
            at = (text + "\n").index("\n", code[-1].span.end - 1)
        else:
            at, python = code[0].span.start, _PRECEDED.format(name=first.name, step=python)
        edited = spliced(text, [(at, at, f"\n{original};\n")])
        return first.lineno, edited, f"{self._python}\n{python}\n"


def _local_functions(file: tree.File) -> Iterator[tuple[str, bool]]:
    """The name of each, and whether it gives a value."""
    for node in file.body if file.is_script else file.functions[1:]:
        match node:
            case tree.FunctionDefinition(name, _, outputs):
                yield name, bool(outputs)
            case tree.Assign((tree.Name(name),), "=", tree.AnonymousFunction()):
                yield name, True


def _end(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def _always_jumps_over(node: _Branching, statement: ast.stmt, ran: set[int]) -> bool:
    """Whether ``node`` is a guard before the statement, which no run has got past."""
    if not isinstance(node, ast.If) or statement.lineno <= _end(node):
        return False
    last = node.body[-1]
    jumps = isinstance(last, ast.Return | ast.Raise | ast.Break | ast.Continue)
    is_last_to_run = ran.isdisjoint(range(_end(last) + 1, statement.lineno + 1))
    return jumps and last.lineno in ran and is_last_to_run


def _block_with(node: _Branching, statement: ast.stmt) -> list[ast.stmt]:
    """The block of ``node`` that holds the statement, at any depth, or an empty list."""
    others = [each.body for each in node.handlers] if isinstance(node, ast.Try) else [node.orelse]
    for block in filter(None, [node.body, *others]):
        if block[0].lineno <= statement.lineno <= _end(block[-1]):
            return block
    return []


def _decisions(source: Source) -> list[_Decision]:
    """In the order of the Python, which has a script's functions first."""
    body = sorted(source.tree.body, key=lambda node: not isinstance(node, tree.FunctionDefinition))
    found = []
    for root in body:
        own = [each for node in tree.walk(root) for each in _decisions_at(node, source.text)]
        found += sorted(own, key=lambda decision: decision.into[0])
    return found


def _decisions_at(node: tree.Node, text: str) -> Iterator[_Decision]:
    def decision(test: tree.Expression, into: str, past: str, *more: tree.Node) -> _Decision:
        parts = (part for each in (test, *more) for part in tree.walk(each))
        names = frozenset(loose(part.id) for part in parts if isinstance(part, tree.Name))
        return _Decision(names, (*test.span[:2], into), (*test.span[:2], past))

    match node:
        case tree.If(clauses):
            yield from (decision(clause.test, "(true)", "(false)") for clause in clauses)
        case tree.Switch(subject, clauses):
            itself = f"({text[subject.span.start : subject.span.end]})"
            yield from (decision(clause.test, itself, "{}", subject) for clause in clauses)
        case tree.While(test):
            opening = text[node.span.start + len("while") : test.span.start]
            once = node.span.start, test.span.end, f"for once__ = {opening}(1)"
            yield decision(test, "", "")._replace(into=once, past=None)
        case tree.Try(body) if first := next(filter(runs, body), None):
            yield _Decision(frozenset(), (first.span.start, first.span.start, "error('1'); "), None)


def _paired(
    nodes: Sequence[_Branching], decisions: Sequence[_Decision]
) -> Iterator[tuple[_Branching, _Decision]]:
    """The translation may have dropped a test, or added one. Then only like ones are paired."""
    own = [
        frozenset(loose(n.id) for n in ast.walk(node.test) if isinstance(n, ast.Name))
        if not isinstance(node, ast.Try)
        else frozenset[str]()
        for node in nodes
    ]
    shared = frozenset[str]().union(*own) & frozenset[str]().union(*(d.names for d in decisions))
    keys = [names & shared for names in own], [each.names & shared for each in decisions]
    for _, start, end, first, last in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        if end - start == last - first:
            yield from zip(nodes[start:end], decisions[first:last], strict=True)
