"""Octave's day numbers, on which 1 January of the year 0 is day 1."""

import calendar
import time
from typing import Any

import numpy as np

from pyported.migrate.translate.standalone.numbers import _within


def _date_parts(seconds: float) -> Any:
    """Return the local year, month, day, hour, minute and second of a reading of the clock."""
    return np.array([*time.localtime(seconds)[:5], seconds % 60], dtype=float)


def _datenum(year: float, month: float, day: float, *clock: float) -> float:
    """Return the day number of a date. The hour, minute and second give its fraction."""
    if year % 1 or month % 1 or month < 1 or len(clock) not in (0, 3):
        raise ValueError("a date needs a whole year and month, and three or six parts")
    first = np.datetime64("0000-01") + int(12 * year + month - 1)
    hour, minute, second = clock or (0, 0, 0)
    days = (first.astype("M8[D]") - np.datetime64("0000-01-01")).astype(int) + day
    return float(days + (hour + (minute + second / 60) / 60) / 24)


def _etime(end: Any, start: Any) -> float:
    """Return the seconds by which one date follows another."""
    days = _datenum(*end[:3]) - _datenum(*start[:3])
    return float(86400 * days + (end[3:] - start[3:]) @ [3600, 60, 1])


def _datestr(number: float, layout: str = "") -> str:
    """Return a day number as text. Without a layout, midnight shows no time."""
    milliseconds = round(number % 1 * 86_400_000)
    if not 365_244 <= number < 3_652_425:
        raise ValueError("the year must have four digits")
    moment = time.gmtime((int(number) - 719_529) * 86_400 + milliseconds // 1000)
    return time.strftime(layout or "%d-%b-%Y" + " %H:%M:%S" * (milliseconds > 0), moment)


def _month_table(year: int, month: int) -> Any:
    """Return the days of a month in six weeks from Sunday, with zeros around them."""
    weeks = calendar.Calendar(calendar.SUNDAY).monthdayscalendar(_within(year, 1, 9999), month)
    return np.pad(np.array(weeks, dtype=float), ((0, 6 - len(weeks)), (0, 0)))
