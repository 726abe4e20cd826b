"""Line coverage of a draft, and a search for inputs that raise it."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pyported.migrate.trace.model import Place, Source, Trace, runs
from pyported.migrate.verify.comparer import Comparison
from pyported.migrate.verify.inputs import Input, InputSet
from pyported.migrate.verify.port import Port, PythonCode
from pyported.migrate.verify.python_runner import PythonRunner
from pyported.syntax import tree
from pyported.syntax.python import with_inner_statements

_SEARCH_ROUNDS = 2


def lines_run(comparisons: Iterable[Comparison]) -> defaultdict[str, set[int]]:
    """The numbers of the lines that ran, by module."""
    covered = defaultdict[str, set[int]](set)
    for comparison in comparisons:
        for module, lines in comparison.python.lines.items():
            covered[module].update(lines)
    return covered


def missed_statements(draft: PythonCode, name: str, ran: set[int]) -> list[ast.stmt]:
    """Those of a file's statements that have no line among those that ``ran``, in order."""
    missed = []
    for node in with_inner_statements(own_statements(draft, name)):
        match node:
            case ast.Global() | ast.Nonlocal() | ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Raise() if isinstance(draft, Port) or node.exc is None:
                pass  # a guard that the original lacks can give no other value
            case ast.stmt() if ran.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1)):
                missed.append(node)
    return sorted(missed, key=lambda node: node.lineno)


def own_statements(draft: PythonCode, name: str) -> list[ast.stmt]:
    """A file's top-level statements."""
    if isinstance(draft, Port):
        return draft.statements(name)
    return ast.parse(draft.texts[name]).body


def unreached_lines(source: Source, trace: Trace) -> list[int]:
    """The lines of the original's statements that never ran while it was traced."""
    statements = filter(runs, tree.walk(source.tree))
    missed = (node for node in statements if Place(source.path, node.span) not in trace.reached)
    return sorted({node.span.line for node in missed})


def add_covering_inputs(
    python: PythonRunner,
    input_set: InputSet,
    draft: PythonCode,
    names: Iterable[str],
    covered: Mapping[str, set[int]],
) -> bool:
    """Give these functions inputs that reach lines not in ``covered``. Say if any was found.

    Candidates run in Python alone, which is quicker. Octave runs only those that reach new lines,
    and the next round's candidates are variations of them. ``covered`` grows as they are added.
    """
    models: dict[str, list[Input]] = {name: [] for name in names if draft.can_run(name)}
    added = False
    for _ in range(_SEARCH_ROUNDS):
        candidates = [
            item
            for name, like in models.items()
            if missed_statements(draft, name, covered[draft.modules[name]])
            for item in input_set[name].candidates(like)
            if draft.can_run(item.entry)
        ]
        python_runs = python.run(draft, [python.test_for(draft, item) for item in candidates])
        reached = []
        for item, run in zip(candidates, python_runs, strict=True):
            module = draft.modules[item.function]
            reached.append((item, module, {*run.lines.get(module, ())} - covered[module]))
        models = _admit_useful(input_set, reached, covered)
        added |= bool(models)
    return added


def _admit_useful(
    input_set: InputSet,
    reached: Sequence[tuple[Input, str, set[int]]],
    covered: Mapping[str, set[int]],
) -> dict[str, list[Input]]:
    """Keep the inputs that reach new lines and that Octave accepts. Return them, latest first."""
    kept: defaultdict[str, list[Input]] = defaultdict(list)
    # Try the inputs that cover the fewest new lines first: they are the nearest to ordinary ones.
    for item, module, lines in sorted(reached, key=lambda each: len(each[2])):
        if lines - covered[module] and input_set[item.function].admit([item]):
            covered[module].update(lines)
            kept[item.function].insert(0, item)
    return kept
