"""Give recorded function handles their Python text, so that Python answers can be graded too.

Each handle's body becomes a function file, which is recorded, translated and checked on its own.
"""

import ast
from collections.abc import Sequence
from dataclasses import replace

from pyported.cases.behaviour import agree
from pyported.cases.forms import ArgumentForms
from pyported.migrate.trace import Source, trace_jobs
from pyported.migrate.translate import PROBED_ARGUMENTS, Refusal, Translator
from pyported.recording import RecordedCall, record_calls
from pyported.recording.calls import MAX_CALLS
from pyported.recording.driver import SECONDS
from pyported.runners import Call, Job, Program, Runner
from pyported.syntax import parse_expression, tree
from pyported.syntax.unparse import unparse
from pyported.values import Handle, Leaf, Value
from pyported.values.walk import Place, leaves, map_leaves


def with_python_handles(
    runner: Runner, program: Program, function: str, calls: Sequence[RecordedCall]
) -> list[RecordedCall]:
    """The recorded ``calls`` of ``function``, with Python text for the handles in them.

    A handle gets none if it is not one NumPy expression, or if its translation differs.
    """
    handles = {
        leaf.octave: leaf
        for call in calls
        for _, leaf in leaves(call.args)
        if isinstance(leaf, Handle)
    }
    texts = {
        text: _HandleFunction(handle).python(runner, program, function, calls)
        for text, handle in handles.items()
    }

    def completed(place: Place, leaf: Leaf) -> Value:
        return replace(leaf, python=texts[leaf.octave]) if isinstance(leaf, Handle) else leaf

    return [replace(call, args=map_leaves(completed, call.args)) for call in calls]


class _HandleFunction:
    """A handle's body as a function file, which takes the captured variables as arguments."""

    NAME = "extracted_handle"

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        node = parse_expression(handle.octave)
        if isinstance(node, tree.AnonymousFunction):
            self.parameters = [parameter.name for parameter in node.parameters]
            body = unparse(node.body)
        else:
            self.parameters, body = ["x"], f"{handle.octave[1:]}(x)"
        self.call = f"{self.NAME}({', '.join([*self.parameters, *handle.captured])})"
        self.text = f"function extracted = {self.call}\n  extracted = {body};\nend\n"

    def python(
        self, runner: Runner, program: Program, function: str, calls: Sequence[RecordedCall]
    ) -> str:
        uses = self.uses(runner, program, function, calls)
        if not uses:
            return ""
        forms = ArgumentForms(uses)
        made = [Call(forms.arguments(use.args)) for use in uses]
        source = Source.parse(f"{self.NAME}.m", self.text)
        jobs = [Job(self.NAME, made)]
        trace = trace_jobs(runner, [source], jobs, program.files, probed=PROBED_ARGUMENTS)
        try:
            expression = _returned(Translator([source], trace).translate(source).text)
        except Refusal:
            return ""
        # Check the expression with only NumPy in scope, as it will be in a case.
        module = f"import numpy as np\ndef {self.call}:\n    return {expression}\n"
        check = Program("python", {"handle.py": module.encode()})
        [outcomes] = runner.run(check, [Job(f"handle.py:{self.NAME}", made)])
        pairs = zip(uses, outcomes, strict=True)
        agrees = all(agree(use.values, outcome.values) for use, outcome in pairs)
        return f"lambda {', '.join(self.parameters)}: {expression}" if agrees else ""

    def uses(
        self, runner: Runner, program: Program, function: str, calls: Sequence[RecordedCall]
    ) -> Sequence[RecordedCall]:
        """The calls that the solution makes to this handle; none if it fails with the stand-in."""
        stand_in = f"@({', '.join(self.parameters)}) {self.call}"

        def redirected(place: Place, leaf: Leaf) -> Value:
            if isinstance(leaf, Handle) and leaf.octave == self.handle.octave:
                return replace(leaf, octave=stand_in)
            return leaf

        nargout = max(1, min(call.nargout for call in calls))
        files = {**program.files, f"{self.NAME}.m": self.text.encode()}
        made = [Call(map_leaves(redirected, call.args), nargout) for call in calls]
        logs = record_calls(runner, files, Job(function, made, SECONDS), [self.NAME])
        if any(log.failure for log in logs):
            return ()
        uses = [use for log in logs for use in log.calls.get(self.NAME, ())]
        return uses[:: max(1, len(uses) // MAX_CALLS)]


def _returned(module: str) -> str:
    """The expression that the module's function returns. Raises Refusal if it does more."""
    function = next(node for node in ast.parse(module).body if isinstance(node, ast.FunctionDef))
    match function.body[1:] if ast.get_docstring(function) else function.body:
        case [ast.Return(ast.expr() as value)] | [ast.Assign(value=value), ast.Return(ast.Name())]:
            return ast.unparse(value)
    raise Refusal("a handle that takes several steps")
