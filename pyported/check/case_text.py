"""Write a case of any kind of task as its student would run it."""

from pyported.assignments import Function
from pyported.check.answer import CallingConvention
from pyported.runners import Call, Language
from pyported.values.text import octave_literal, python_literal


def case_text(
    function: Function, call: Call, convention: CallingConvention, language: Language
) -> tuple[dict[str, str], str]:
    """What the case gives, by name, and a line that runs it again."""
    args, typed, handle_calls = function.task.split(call.args)
    inputs, line = convention.call_text(Call(tuple(args), call.nargout))
    literal = octave_literal if language == "octave" else python_literal
    if function.script:
        run = function.name if language == "octave" else f"exec(open('{function.name}.py').read())"
        line = "; ".join([*(f"{name} = {value}" for name, value in inputs.items()), run])
    if typed:
        inputs["typed"] = ", then ".join(map(literal, typed))
    if handle_calls:
        calls = (f"({', '.join(map(literal, each))})" for each in handle_calls)
        inputs["the function that it gives is called with"] = ", then ".join(calls)
    return inputs, line
