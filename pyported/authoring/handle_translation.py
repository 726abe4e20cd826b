"""Translate one recorded function handle to Python.

The handle's body becomes a function file, which is recorded, translated and checked on its own.
"""

import ast
from collections.abc import Sequence
from dataclasses import replace

from pyported.cases.behaviour import agree
from pyported.cases.forms import ArgumentForms
from pyported.cases.solution import Solution
from pyported.migrate.trace import Source, trace_jobs
from pyported.migrate.translate import PROBED_ARGUMENTS, Refusal, Translator
from pyported.recording import RecordedCall, record_calls
from pyported.recording.calls import MAX_CALLS
from pyported.recording.driver import SECONDS
from pyported.runners import Call, Job, Program, Runner
from pyported.syntax import parse_expression, tree
from pyported.syntax.unparse import unparse
from pyported.values import Handle, Leaf, Value
from pyported.values.walk import Place, map_leaves

_NAME = "extracted_handle"


def python_text(solution: Solution, calls: Sequence[RecordedCall], handle: Handle) -> str:
    """A lambda that agrees with the handle wherever these calls use it, or "" if none is found."""
    runner, program, function = solution.runner, solution.program, solution.function.name
    node = parse_expression(handle.octave)
    parameters, body = ["x"], f"{handle.octave[1:]}(x)"
    if isinstance(node, tree.AnonymousFunction):
        parameters, body = [each.name for each in node.parameters], unparse(node.body)
    header = f"{_NAME}({', '.join([*parameters, *handle.captured])})"
    source = Source.parse(f"{_NAME}.m", f"function extracted = {header}\nextracted = {body};\n")

    def redirected(place: Place, leaf: Leaf) -> Value:
        if isinstance(leaf, Handle) and leaf.octave == handle.octave:
            return replace(leaf, octave=f"@({', '.join(parameters)}) {header}")
        return leaf

    # Record how the solution calls the handle.
    nargout = min((call.nargout for call in calls), default=0)
    job = Job(function, [Call(map_leaves(redirected, c.args), nargout) for c in calls], SECONDS)
    logs = record_calls(runner, {**program.files, source.path: source.text.encode()}, job, [_NAME])
    uses = [use for log in logs for use in log.calls.get(_NAME, ())]
    if not uses or any(log.failure for log in logs):
        return ""
    expression = _translated(
        runner, program, source, header, uses[:: max(1, len(uses) // MAX_CALLS)]
    )
    return expression and f"lambda {', '.join(parameters)}: {expression}"


def _translated(
    runner: Runner, program: Program, source: Source, header: str, uses: Sequence[RecordedCall]
) -> str:
    """The function's body as one NumPy expression that agrees on all its ``uses``, or ""."""
    forms = ArgumentForms(uses)
    made = [Call(forms.arguments(use.args)) for use in uses]
    trace = trace_jobs(runner, [source], [Job(_NAME, made)], program.files, probed=PROBED_ARGUMENTS)
    try:
        expression = _returned(Translator([source], trace).translate(source).text)
    except Refusal:
        return ""
    # Check the expression with only NumPy in scope, as it will be in a case.
    module = f"import numpy as np\ndef {header}:\n    return {expression}\n"
    check = Program("python", {"handle.py": module.encode()})
    [outcomes] = runner.run(check, [Job(f"handle.py:{_NAME}", made)])
    pairs = zip(uses, outcomes, strict=True)
    return expression if all(agree(use.values, got.values) for use, got in pairs) else ""


def _returned(module: str) -> str:
    """The expression that the module's function returns. Raises Refusal if it does more."""
    [function] = (node for node in ast.parse(module).body if getattr(node, "name", "") == _NAME)
    assert isinstance(function, ast.FunctionDef)
    parameters = {each.arg for each in function.args.args}
    match [each for each in function.body if not _is_preamble(each, parameters)]:
        case [ast.Return(ast.expr() as value)] | [ast.Assign(value=value), ast.Return(ast.Name())]:
            return ast.unparse(_WithoutChecks().visit(value))
    raise Refusal("a handle that takes several steps")


def _is_preamble(statement: ast.stmt, parameters: set[str]) -> bool:
    """Whether it is the docstring or a check of the arguments."""
    if isinstance(statement, ast.Assign):
        targets = ast.walk(statement.targets[0])
        return all(node.id in parameters for node in targets if isinstance(node, ast.Name))
    return isinstance(statement, ast.Assert | ast.Expr)


class _WithoutChecks(ast.NodeTransformer):
    """A lambda in a case has only NumPy, so a root may be complex there, as it may in Octave."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name("_log" | "_log2" | "_log10" | "_power" | "_sqrt" as name):
                node.func = ast.parse(f"np.emath.{name[1:]}", mode="eval").body
            case ast.Name("_complex_power"):
                node.func = ast.parse("np.emath.power", mode="eval").body
            case ast.Name("_logical"):
                return ast.Compare(node.args[0], [ast.NotEq()], [ast.Constant(0)])
            case ast.Name("_no_nan" | "_not_negative" | "_within"):
                return node.args[0]
        return node
