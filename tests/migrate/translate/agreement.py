"""Run small Octave programs and their translations side by side, many in one batch."""

import contextlib
import io
import re
import warnings
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from pyported.migrate.trace import Source
from pyported.migrate.translate import Translator
from pyported.runners import Call, Job, Outcome, Program
from pyported.values import Row
from pyported.values.compare import difference
from pyported.values.convert import from_python
from pyported.values.tolerance import Tolerance
from tests.migrate.trace.scripts import trace_calls

# A snippet takes as parameters those of these that it names. The second set is never traced.
TRACED = {
    "s": 2.5,
    "n": 3,
    "r": Row([3, 1, 4, 1.5]),
    "c": np.array([2, -1, 5.5]),
    "y": np.array([2.0, 1, 2]),
    "A": np.array([[4, 1, 2], [0.5, 5, -1], [2, -3, 6]]),
    "B": np.array([[1, 2, 3, 4.5], [5, -6, 7, 8], [9, 10, 0, 12]]),
    "t": "Hello, big World",
    "w": ["pear", "fig", "apple", "fig"],
    "p": {"mass": 2.0, "axis": np.array([1.0, 2, 3]), "name": "rod"},
    "nest": {"tip": {"place": np.array([1.0, 2])}},
}
UNTRACED = TRACED | {
    "s": 0.75,
    "n": 2,
    "r": Row([0.5, 7, 2, 2]),
    "c": np.array([-3, 4.25, 1]),
    "y": np.array([1.0, 3, 3]),
    "A": np.array([[7, -2, 1], [3, 8, 0.25], [-1, 2, 9]]),
    "B": np.array([[2, -1, 8, 3], [0, 4, 4, -7.5], [6, 1, 5, 2]]),
    "t": "a big, odd World ",
    "w": ["fig", "plum", "date", "lime"],
}


@dataclass
class Snippet:
    source: Source
    calls: list[Call]
    outcomes: list[Outcome]
    translator: Translator

    def translation(self):
        return self.translator.translate(self.source)

    def assert_agrees(self):
        translation = self.translation()
        namespace = {}
        exec(translation.text, namespace)
        for call, outcome in zip(self.calls, self.outcomes, strict=True):
            assert outcome.returned, f"Octave failed: {outcome.error}"
            args = translation.signature.arguments(deepcopy(call.args))
            before = deepcopy(args)
            with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
                warnings.simplefilter("ignore")
                result = namespace[translation.signature.name](*args)
            found = difference(
                outcome.values[0], from_python(result), Tolerance(rtol=1e-9, atol=1e-11)
            )
            assert not found, f"{found}\n{translation.text}"
            changed = difference(from_python(before), from_python(args), Tolerance(rtol=0))
            assert not changed, f"an argument was changed\n{translation.text}"


def function_text(name, snippet):
    """``snippet`` is an expression, or statements that set ``z``, perhaps with subfunctions."""
    code, keyword, subfunctions = snippet.partition("function ")
    parameters = [key for key in TRACED if re.search(rf"(?<![\w%\\'.]){key}\b", code)]
    body = code if re.search(r"\bz\b", code) else f"z = {code};"
    return f"function z = {name}({', '.join(parameters)})\n{body}\nend\n{keyword}{subfunctions}\n"


def run_snippets(runner, snippets):
    """Each snippet, by its text, traced on one set of inputs and run in Octave on two."""
    sources = [
        Source.parse(f"snippet{k}.m", function_text(f"snippet{k}", text))
        for k, text in enumerate(snippets)
    ]
    calls = [
        [
            Call(tuple(values[each.name] for each in source.tree.functions[0].parameters))
            for values in (TRACED, UNTRACED)
        ]
        for source in sources
    ]
    # One job for all is much quicker than one each.
    dispatched = [
        Call((source.name, *call.args))
        for source, pair in zip(sources, calls, strict=True)
        for call in pair
    ]
    program = Program("octave", {source.path: source.text.encode() for source in sources})
    [outcomes] = runner.run(program, [Job("feval", dispatched, seconds=60)])
    trace = trace_calls(runner, sources, [Job("feval", dispatched[::2], seconds=60)])
    translator = Translator(sources, trace)
    return {
        text: Snippet(sources[k], calls[k], outcomes[2 * k : 2 * k + 2], translator)
        for k, text in enumerate(snippets)
    }


def lines(text):
    """The lines of ``text``, with each indented one joined to the one before."""
    return [snippet for snippet in re.split(r"\n+(?![ \n])", text) if snippet.strip()]
