"""Octave's ``start:step:stop``. A range of integers is ``np.arange``, which later becomes a slice
in an index and ``range`` in a loop."""

import ast
from typing import NamedTuple

from pyported.compat import inclusive_range
from pyported.migrate.kinds import INT, Form, Kind, Type
from pyported.migrate.translate.emit.code import (
    Code,
    add,
    arguments_of,
    call_code,
    called,
    code,
    constant,
    plus,
)
from pyported.migrate.translate.emit.ops.convert import (
    as_index,
    as_int,
    as_number,
    first_element,
    require_rank,
)

_LONGEST_RANGE_WORKED_OUT = 1e6


class Steps(NamedTuple):
    """Integers as Python counts them: up to but without ``stop``."""

    start: Code
    stop: Code
    step: int = 1

    def shifted(self, amount: Code, sign: int = 1) -> "Steps":
        return Steps(add(self.start, amount, sign), add(self.stop, amount, sign), self.step)

    def written(self, function: str = "np.arange", form: Form = Form.ROW) -> Code:
        args = [self.start, self.stop, constant(self.step)]
        if self.step == 1:
            args = args[1:2] if self.start.number == 0 else args[:2]
        return call_code(function, *args, kind=Kind(Type.INT, form))


def steps_of(value: Code) -> Steps | None:
    """The bounds of ``value``, if it is a range of integers."""
    if called(value) != "np.arange" or value.kind.type is not Type.INT:
        return None
    assert isinstance(value.node, ast.Call)
    args = arguments_of(value, INT)
    if len(args) == 1:
        return Steps(constant(0), args[0])
    step = args[2].number if len(args) == 3 else 1
    return None if step is None else Steps(args[0], args[1], int(step))


def range_code(start: Code, step: Code | None, stop: Code, is_index: bool = False) -> Code:
    start, step, stop = (
        first_element(
            require_rank(as_number(bound)) if bound.kind.type is not Type.UNKNOWN else bound
        )
        for bound in (start, step or constant(1), stop)
    )
    whole = is_index or all(b.kind.type is Type.INT or b.kind.is_whole for b in (start, step))
    if whole and step.number:
        direction = 1 if step.number > 0 else -1
        last = (
            as_index(stop) if is_index and direction > 0 else _last_integer(start, stop, direction)
        )
        return Steps(as_index(start), plus(last, direction), int(step.number)).written()
    if whole:
        ending = code("{} + np.sign({})", as_int(stop), as_int(step))
        return call_code(
            "np.arange", as_int(start), ending, as_int(step), kind=Kind(Type.INT, Form.ROW)
        )
    row = Kind(Type.FLOAT, Form.ROW)
    if evenly := _as_linspace(start.number, step.number, stop.number):
        return call_code("np.linspace", start, stop, evenly, kind=row)
    return call_code(
        "inclusive_range", start, stop, *([] if step.number == 1 else [step]), kind=row
    )


def _last_integer(start: Code, stop: Code, direction: int) -> Code:
    if (
        stop.kind.type is Type.INT
        or stop.kind.is_whole
        or (direction > 0 and (start.number or 0) > 0)
    ):
        return as_int(stop)
    return code("math.floor({})" if direction > 0 else "math.ceil({})", stop, kind=INT)


def _as_linspace(start: float | None, step: float | None, stop: float | None) -> int | None:
    """The count for which ``np.linspace`` gives the very same numbers, if there is one."""
    if start is None or stop is None or not step:
        return None
    if not 0 < (stop - start) / step < _LONGEST_RANGE_WORKED_OUT:
        return None
    values = inclusive_range(start, stop, step)
    exact = len(values) > 1 and values[-1] == stop and (stop - start) / (len(values) - 1) == step
    return len(values) if exact else None
