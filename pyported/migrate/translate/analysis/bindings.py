"""What is known about each variable at one point, and how that merges where paths meet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple, TypeAlias

from pyported.migrate.kinds import NUMBER_TYPES, SIZED_INTEGERS, Form, Kind, Type, is_turned, join
from pyported.syntax import tree


class AliasSite(NamedTuple):
    """The statement, or function header, where ``name`` took a value without copying it."""

    span: tree.Span
    name: str


@dataclass(frozen=True)
class Binding:
    """One variable at one point of the code."""

    kind: Kind
    offset: int = 0  # Octave's value minus Python's: 1 for an index that counts from 0
    aliases: frozenset[AliasSite] = frozenset()  # these must copy if the variable is mutated
    item_aliases: frozenset[AliasSite] = frozenset()  # and these if an item inside it is
    is_argument: bool = False  # it still holds what the caller passed
    may_be_unset: bool = False  # some path to this point never set it
    may_be_unmade: bool = False  # Python made it before a loop, which may not have stored into it
    has_floats: bool = False  # NumPy is sure to hold floats in it
    may_be_boolean: bool = False  # it holds numbers, but on some paths Octave has booleans
    may_be_double: bool = False  # it has an integer class, but on some paths a double
    is_sparse: bool = False  # Python holds it as one of SciPy's sparse arrays


Bindings: TypeAlias = dict[str, Binding]


def _joined(first: Binding, second: Binding, is_settled: bool) -> Binding:
    kind = join(first.kind, second.kind)
    if is_turned(first.kind, second.kind) and not is_settled:
        kind = replace(kind, form=Form.MATRIX)  # a 1-D array would forget which it is
    has_booleans = any(x.may_be_boolean or x.kind.type is Type.BOOL for x in (first, second))
    has_doubles = any(
        x.may_be_double or (x.kind.type in NUMBER_TYPES and x.kind.form is not Form.EMPTY)
        for x in (first, second)
    )
    return Binding(
        kind,
        first.offset if first.offset == second.offset else 0,
        first.aliases | second.aliases,
        first.item_aliases | second.item_aliases,
        first.is_argument and second.is_argument,
        first.may_be_unset or second.may_be_unset,
        first.may_be_unmade or second.may_be_unmade,
        first.has_floats and second.has_floats,
        may_be_boolean=has_booleans and kind.type is not Type.BOOL,
        may_be_double=has_doubles and kind.type in SIZED_INTEGERS,
        is_sparse=first.is_sparse or second.is_sparse,  # `MustBeFull` makes them agree
    )


def merged(
    paths: Sequence[Bindings],
    live: Collection[str],
    mark_unset: bool = True,
    turned: Collection[str] = (),
) -> Bindings:
    """The bindings that hold whichever of ``paths`` was taken.

    The vectors in ``turned`` take the orientation that they have on the last path.
    """
    result: Bindings = {}
    for name in dict.fromkeys(name for path in paths for name in path):
        found = [path[name] for path in paths if name in path]
        # A dead variable keeps its latest kind, so that no path has to convert it.
        join_two = partial(_joined, is_settled=name in turned)
        result[name] = reduce(join_two, found) if name in live else found[-1]
        if mark_unset and len(found) < len(paths):
            result[name] = replace(result[name], may_be_unset=True)
    return result
