"""Type and shape inference for variables: parameters, assignments and outputs.

The kind of an expression follows from the kinds of its operands, by the rule of its operation. The
trace supplies the kinds that no rule can give, starting with those of the parameters.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pyported.migrate.kinds import (
    HANDLE,
    INT,
    NOTHING,
    NUMBER_TYPES,
    UNKNOWN,
    Form,
    Kind,
    Property,
    Type,
    join_all,
    wider_type,
)
from pyported.migrate.translate.analysis.bindings import Bindings
from pyported.migrate.translate.analysis.decisions import (
    CountArguments,
    OptionalParameter,
    ReturnsHandle,
    StartAsNone,
    StoresFractions,
    Widen,
)
from pyported.migrate.translate.analysis.defaults import literal_kind
from pyported.migrate.translate.analysis.parameters import may_be_empty, may_be_fractions
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree


def generic_kind(seen: Sequence[Kind]) -> Kind | None:
    """The join of ``seen``, left open to any rank if it holds numbers of several forms."""
    joined = join_all(seen)
    forms = {kind.form for kind in seen if kind.is_number} - {Form.EMPTY}
    return joined.shaped(Form.ANY) if joined and joined.is_number and len(forms) > 1 else joined


def parameter_kinds(
    state: State, given: Sequence[Kind] | None, asked_by_callees: Callable[[str], set[int]]
) -> dict[str, Kind]:
    """The kind of each parameter, by name.

    ``given`` holds the kinds of a caller's arguments, which serve if the function never ran.
    ``asked_by_callees(name)`` is the numbers of outputs that other functions ask of a handle.
    """
    assert state.function is not None
    kinds, fractions, empties = {}, may_be_fractions(state.node), may_be_empty(state.node)
    for position, name in enumerate(state.parameters):
        seen = _arguments(state, position, given)
        kind = (generic_kind(seen) if state.is_generic else join_all(seen)) or UNKNOWN
        is_count = kind.type is Type.FLOAT and kind.is_scalar and name in state.usage.whole
        was_whole = not any(each.has(Property.FRACTION, Property.INFINITE) for each in seen)
        if is_count and was_whole and name not in fractions:
            kind = replace(INT, nullable=kind.nullable)
        if kind.is_number and kind.is_scalar and name in empties:
            kind = replace(kind, nullable=True)
        if kind.type is Type.HANDLE:
            asked = state.usage.outputs_asked(name) | asked_by_callees(name)
            kind = replace(HANDLE, items=(UNKNOWN,) * max(asked, default=0))
        kinds[name] = kind
    if len(kinds) < len(state.function.parameters):
        rest = state.seen(state.node, "varargin") or Kind(Type.CELL)
        kinds["varargin"] = replace(rest, form=Form.ROW)
    return kinds


def _arguments(state: State, position: int, given: Sequence[Kind] | None) -> tuple[Kind, ...]:
    """The kinds that the parameter at ``position`` is known to be given, or to default to."""
    assert state.function is not None
    name = state.parameters[position]
    seen = state.each_seen(state.node, name)
    if not seen and given is not None:
        kind = given[position] if position < len(given) else NOTHING
        # That this caller passes an integer says nothing of the next.
        seen = (replace(kind, type=Type.FLOAT) if kind.type is Type.INT else kind,)
    if default := literal_kind(state.function.parameters[position].default):
        seen += (default,)
    if set(seen) == {NOTHING}:  # it was never given, so what the function sets shows the way
        return (state.seen_anywhere(name) or NOTHING,)
    return seen


def required_parameters(state: State) -> int:
    """How many parameters come before the first that a caller may leave out."""
    function = state.function
    assert function is not None
    for position, name in enumerate(state.parameters):
        was_left_out = NOTHING in state.each_seen(function, name)
        is_tested = OptionalParameter(name) in state.decisions
        if was_left_out or is_tested or function.parameters[position].default:
            return position
    if CountArguments() in state.decisions and not state.trace.entered(state.source, function):
        return 0
    return len(state.parameters)


def output_kinds(state: State, returns: Sequence[Bindings]) -> dict[str, Kind]:
    """The kind of each output, given the bindings at each return."""
    assert state.function is not None
    kinds = {}
    for name in state.function.outputs:
        found = [bindings.get(name) for bindings in returns]
        if any(binding is None or binding.may_be_unset for binding in found):
            state.decisions.add(StartAsNone(name))
        kind = join_all(binding.kind for binding in found if binding) or NOTHING
        if kind.type is Type.UNKNOWN:
            kind = state.seen(state.node, f"={name}") or kind
        if kind.holds(Type.HANDLE):
            state.decisions.add(ReturnsHandle())
        kinds[name] = kind
    return kinds


def assigned_kind(state: State, node: tree.Node, name: str, inferred: Kind) -> Kind:
    """The kind that the assignment ``node`` gives ``name``, with gaps filled from the trace."""
    each = state.each_seen(node, name)
    seen = join_all(each)
    if seen is None:
        # The line never ran, so only the variable's other assignments can fill a gap.
        return (inferred.type is Type.UNKNOWN and state.seen_anywhere(name)) or inferred
    if inferred.type in (Type.UNKNOWN, Type.NOTHING):
        rank_varies = seen.is_number and len({kind.rank for kind in each}) > 1
        return seen.shaped(Form.ANY) if rank_varies and state.is_generic else seen
    if seen.has(Property.DIAGONAL):
        inferred = replace(inferred, properties=inferred.properties | {Property.DIAGONAL})
    if state.is_variant and inferred.is_vector and seen.is_vector:
        return inferred
    return _refined(inferred, seen, {kind.form for kind in each})


def _refined(kind: Kind, seen: Kind, forms_seen: set[Form]) -> Kind:
    if kind.type is seen.type is Type.STRUCT:
        return replace(kind, fields=tuple((dict(seen.fields) | dict(kind.fields)).items()))
    if kind.type is seen.type is Type.CELL and (kind.item or UNKNOWN).type is Type.UNKNOWN:
        return replace(kind, item=seen.item, items=kind.items or seen.items)
    if kind.is_vector and forms_seen - {Form.SCALAR} == {seen.form}:
        # One function may serve both rows and columns, so the trace knows the orientation best.
        return replace(kind, form=seen.form) if seen.is_vector else kind
    if kind.is_number and seen.is_scalar and kind.rank and not kind.data_dependent:
        return replace(kind, properties=kind.properties | {Property.ONE_ELEMENT})
    return kind


def is_count(state: State, node: tree.Node, name: str, kind: Kind) -> bool:
    """Whether a float is better made an integer at its assignment than at each of its uses."""
    if kind.type is not Type.FLOAT or not kind.is_scalar or kind.nullable:
        return False
    if node.span in state.usage.settings.spans:
        return False
    if kind.is_whole:
        return name in state.usage.counts
    seen = state.seen(node, name)
    was_whole = seen is not None and not seen.has(Property.FRACTION, Property.INFINITE)
    return was_whole and name in state.usage.indices


def storage_type(
    state: State, name: str, kind: Kind, has_floats: bool, for_stores: bool
) -> Type | None:
    """The type that a new value of ``name`` must be converted to, or None if it will do as it is.

    Octave's numbers are all doubles, but a NumPy array truncates what it is given to its own type.
    """
    if kind.type not in NUMBER_TYPES:
        return None
    if for_stores and not kind.is_scalar:
        if Widen(name, Type.COMPLEX) in state.decisions:
            return Type.COMPLEX  # even if its kind is complex, as NumPy may hold real numbers
        if kind.type in (Type.BOOL, Type.INT) and Widen(name, Type.FLOAT) in state.decisions:
            return Type.FLOAT
        may_be_integers = kind.type in (Type.INT, Type.FLOAT) and not has_floats
        if may_be_integers and StoresFractions(name) in state.decisions:
            return Type.FLOAT
    may_wrap = kind.type is Type.INT or (kind.type is Type.FLOAT and kind.rank and not has_floats)
    if may_wrap and name not in state.usage.counts:
        # Factorials and recurrences soon pass 2**63, where NumPy's integers wrap round.
        return Type.FLOAT if state.usage.compounds(name, by_adding=not kind.is_scalar) else None
    return None


def widen_for_store(state: State, name: str, array: Kind, value: Kind) -> Type | None:
    """The wider type that an array in ``name`` needs before ``value`` is stored in it, if any."""
    given = Type.FLOAT if value.type is Type.UNKNOWN else value.type
    if array.type not in NUMBER_TYPES or given not in NUMBER_TYPES:
        return None
    if given is Type.FLOAT:
        state.decisions.add(StoresFractions(name))
    if given is Type.COMPLEX:
        state.decisions.add(Widen(name, given))
    if wider_type(array.type, given) is array.type:
        return None
    wider = Type.COMPLEX if given is Type.COMPLEX else Type.FLOAT
    state.decisions.add(Widen(name, wider))
    return wider
