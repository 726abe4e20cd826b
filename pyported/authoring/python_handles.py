"""Give recorded function handles their Python text, so that Python answers can be graded too."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pyported.assignments import Case
from pyported.cases import Args
from pyported.cases.solution import Solution
from pyported.recording import RecordedCall
from pyported.recording.calls import MAX_CALLS
from pyported.syntax import parse_expression
from pyported.values import Handle, Leaf, Value
from pyported.values.walk import Place, leaves, map_leaves


def with_python_handles(
    solution: Solution, calls: Sequence[RecordedCall], known: Iterable[Case] = ()
) -> list[RecordedCall]:
    """The recorded ``calls`` of an Octave solution, with Python text for the handles in them.

    A handle in one of the ``known`` cases keeps its text. Any other gets none if it is not one
    NumPy expression, or if its translation differs.
    """
    handles = {handle.octave: handle for call in calls for handle in handles_in(call.args)}
    if solution.program.language == "python" or not handles:
        return list(calls)
    from pyported.authoring.handle_translation import python_text  # slow to load

    earlier = (handle for case in known for handle in handles_in(case.args))
    by_meaning = {parse_expression(handle.octave): handle.python for handle in earlier}
    returned = [call for call in calls if call.ending == "returned"]
    texts = {}
    for text, handle in handles.items():
        using = [call for call in returned if text in (h.octave for h in handles_in(call.args))]
        texts[text] = by_meaning.get(parse_expression(text)) or python_text(
            solution, using[:MAX_CALLS], handle
        )

    def completed(place: Place, leaf: Leaf) -> Value:
        return replace(leaf, python=texts[leaf.octave]) if isinstance(leaf, Handle) else leaf

    return [replace(call, args=map_leaves(completed, call.args)) for call in calls]


def handles_in(args: Args) -> list[Handle]:
    return [leaf for _, leaf in leaves(args) if isinstance(leaf, Handle)]
