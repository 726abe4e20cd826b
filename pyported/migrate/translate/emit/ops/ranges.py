"""Octave's ``start:step:stop``. A range of integers is ``np.arange``, which later becomes a slice
in an index and ``range`` in a loop."""

import math
from dataclasses import replace

from pyported.compat import inclusive_range
from pyported.migrate.kinds import INT, Form, Kind, Type
from pyported.migrate.translate.emit.code import Code, Ratio, Steps, Trait, code, constant, plus
from pyported.migrate.translate.emit.ops.convert import (
    as_int,
    as_number,
    as_whole,
    first_element,
    require_rank,
)
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.model import Refusal

_LONGEST_RANGE_WORKED_OUT = 1e6


def steps_of(value: Code) -> Steps | None:
    """The bounds of ``value``, if it is a range of integers."""
    return value.origin if isinstance(value.origin, Steps) and value.kind.type is Type.INT else None


def range_code(start: Code, step: Code | None, stop: Code, is_index: bool = False) -> Code:
    """``start:step:stop``. In an index, Octave insists that the elements are whole numbers."""
    if Type.TEXT in (start.kind.type, stop.kind.type) and not is_index:
        return as_text(range_code(_bound(start), step, _bound(stop)))
    start, step, stop = map(_bound, (start, step or constant(1), stop))
    if is_index or (_is_whole(start) and _is_whole(step) and (step.number or _is_whole(stop))):
        return _integer_range(start, step, stop)
    row = Kind(Type.FLOAT, Form.ROW)
    if count := _as_linspace(start.number, step.number, stop.number):
        template = "np.linspace({}, {}, {})"
        return code(
            template, start, stop, count, kind=row, has_floats=True, origin=Trait.INCREASING
        )
    template = "_inclusive_range({0}, {1})" if step.number == 1 else "_inclusive_range({}, {}, {})"
    return code(template, start, stop, step, kind=row, has_floats=True)


def _bound(value: Code) -> Code:
    """Of an array in a range, Octave takes the first element."""
    if value.kind.type is Type.BOOL:
        raise Refusal("true or false in a range, which Octave rejects")
    is_known = value.kind.type is not Type.UNKNOWN
    return first_element(require_rank(as_number(value)) if is_known else value)


def _is_whole(value: Code) -> bool:
    return value.kind.type is Type.INT or value.kind.is_whole


def _integer_range(start: Code, step: Code, stop: Code) -> Code:
    start = as_whole(start)
    if not step.number:
        return code(
            "_steps({}, {}, {})", *map(as_whole, (start, stop, step)), kind=Kind(Type.INT, Form.ROW)
        )
    if not float(step.number).is_integer():
        raise Refusal("an index that steps by a fraction")
    direction = 1 if step.number > 0 else -1
    steps = Steps(start, plus(_last_integer(stop, direction), direction), int(step.number))
    if step.number == 1 and _needs_rounding(stop):
        return replace(steps.written(), node=code("_steps({}, {})", start, stop).node)
    return steps.written()


def _needs_rounding(stop: Code) -> bool:
    return not (_is_whole(stop) or stop.number is not None or isinstance(stop.origin, Ratio))


def _last_integer(stop: Code, direction: int) -> Code:
    if _is_whole(stop):
        return as_int(stop)
    if stop.number is not None:
        return constant(math.floor(stop.number) if direction > 0 else math.ceil(stop.number))
    if direction > 0 and isinstance(stop.origin, Ratio):
        return stop.origin.rounded_down()
    return code("_last({})" if direction > 0 else "-_last(-{})", stop, kind=INT)


def _as_linspace(start: float | None, step: float | None, stop: float | None) -> int | None:
    """The count for which ``np.linspace`` gives the very same numbers, if there is one."""
    if start is None or stop is None or not step:
        return None
    if not 0 < (stop - start) / step < _LONGEST_RANGE_WORKED_OUT:
        return None
    values = inclusive_range(start, stop, step)
    exact = len(values) > 1 and values[-1] == stop and (stop - start) / (len(values) - 1) == step
    return len(values) if exact else None
