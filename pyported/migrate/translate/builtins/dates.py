"""Dates, as Octave's day numbers and as rows of their six parts."""

import re

from pyported.migrate.kinds import FLOAT, TEXT, Form, Type
from pyported.migrate.translate.builtins.common import MATRIX, ROW, several
from pyported.migrate.translate.builtins.operands import doubles, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import as_scalar, require_rank
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_FIELDS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dddd": "%A"}
_FIELDS |= {"ddd": "%a", "dd": "%d", "HH": "%H", "MM": "%M", "SS": "%S"}
_NUMBERED: dict[float | None, str] = {
    0: "dd-mmm-yyyy HH:MM:SS",
    1: "dd-mmm-yyyy",
    2: "mm/dd/yy",
    13: "HH:MM:SS",
}
_NUMBERED |= {15: "HH:MM", 23: "mm/dd/yyyy", 29: "yyyy-mm-dd", 31: "yyyy-mm-dd HH:MM:SS"}

table.define("clock", "", "_date_parts(time.time())", ROW, floats=True)
table.define("now", "", "_datenum(*_date_parts(time.time()))", FLOAT, floats=True)
table.define("date", "", "time.strftime('%d-%b-%Y', time.localtime(time.time()))", TEXT)
table.define("etime", "vv", "_etime({}, {})", FLOAT, floats=True)
table.define("eomday", "nn", "calendar.monthrange({}, {})[1]", FLOAT.of(Type.INT))
table.define("is_leap_year", "n", "calendar.isleap({})", FLOAT.of(Type.BOOL))


def _day_number(call: BuiltinCall, value: Code) -> Code:
    if not require_rank(value).kind.is_number or not value.kind.is_scalar:
        raise call.refuse("of other than one day number")
    return doubles(value)


@table.builtin("datenum", floats=True)
def _datenum(call: BuiltinCall) -> Code:
    parts = [require_rank(doubles(arg)) for arg in call.takes(1, 6)]
    if len(parts) == 1 and parts[0].kind.form is Form.ROW:
        return code("_datenum(*{})", parts[0], kind=FLOAT)
    if len(parts) not in (3, 6):
        raise call.refuse("of other than the three or six parts of one date")
    return call_code("_datenum", *map(as_scalar, parts), kind=FLOAT)


@table.builtin("datestr")
def _datestr(call: BuiltinCall) -> Code:
    date, *rest = call.takes(1, 2)
    if date.kind.is_number and date.kind.form is Form.ROW:
        date = code("_datenum(*{}.reshape(6))", doubles(date), kind=FLOAT)
    date = _day_number(call, date)
    if not rest:
        return code("_datestr({})", date, kind=TEXT)
    layout = rest[0].text or _NUMBERED.get(rest[0].number, "")
    pieces = re.split(r"([A-Za-z]+)", layout)
    if not pieces[1:] or "%" in layout or not set(pieces[1::2]) <= _FIELDS.keys():
        raise call.refuse("with this format")
    return code("_datestr({}, {})", date, "".join(_FIELDS.get(x, x) for x in pieces), kind=TEXT)


@table.builtin("weekday")
def _weekday(call: BuiltinCall) -> Code:
    day = code("_whole(np.floor({}))", _day_number(call, call.takes(1, 2)[0]))
    names = "calendar.day_abbr" if call.word(1, "short", "long") == "short" else "calendar.day_name"
    return several(
        code("({} - 2) % 7 + 1", day, kind=FLOAT.of(Type.INT)),
        code(f"{names}[({{}} - 3) % 7]", day, kind=TEXT),
    )


@table.builtin("calendar", floats=True)
def _calendar(call: BuiltinCall) -> Code:
    if not call.nargout:
        raise call.refuse("without an output")
    return call_code("_month_table", *map(whole, call.takes(2)), kind=MATRIX)
