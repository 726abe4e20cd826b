"""Which variables count from 0 in Python."""

from pyported.migrate.kinds import Kind, Property, Type
from pyported.migrate.translate.analysis.decisions import CountFromOne
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree


def may_count_from_zero(state: State, name: str, kind: Kind, is_literal: bool) -> bool:
    """Whether ``name`` is only an index, so that Python may hold one less than Octave does."""
    is_output = state.function is not None and name in state.function.outputs
    # A reader expects to find a setting as it was. A constant that is set once counts as one.
    is_set_once = state.usage.assignments[name] == 1
    is_setting = is_literal and (is_set_once or state.statement in state.usage.settings.spans)
    if is_output or is_setting or not kind.is_number or kind.type is Type.BOOL:
        return False
    return CountFromOne(name) not in state.decisions and state.usage.only_indexes(name)


def loop_counts_from_zero(state: State, loop: tree.For, name: str) -> bool:
    """Whether the loop variable ``name`` is used in an index, and so reads better from 0."""
    handles = {k for k, binding in state.bindings.items() if binding.kind.type is Type.HANDLE}
    return state.usage.subscripts_with(name, loop, handles)


def was_fraction(state: State, node: tree.Expression) -> bool:
    """Whether the trace saw a fraction at ``node``, or in a parameter that ``node`` reads."""
    given = (state.seen(state.node, name) for name in names_read(node))
    seen = [state.seen(node), *(kind for kind in given if kind and kind.is_scalar)]
    return any(kind and kind.has(Property.FRACTION) for kind in seen)
