"""The findings of ``pyported fit`` as text."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import starmap
from typing import Any

MOST_TERMS = 60


def number(value: float, digits: int = 6) -> str:
    """``digits`` significant digits, but no exponent for a whole number below 1e12."""
    plain_whole = 10**digits <= abs(value) < 1e12
    return f"{value:.0f}" if plain_whole else f"{value:#.{digits}g}".removesuffix(".")


def percent(fraction: float, decimals: int = 2) -> str:
    return f"{fraction:.{decimals}%}"


COLUMNS = (
    ("cost", "cost", number),
    ("accuracy", "accuracy", percent),
    ("training_error", "training error", number),
    ("held_out_error", "held-out error", number),
    ("held_out_accuracy", "held-out accuracy", percent),
    ("alpha", "alpha", number),
    ("iterations", "steps", str),
    ("verdict", "", str),
)


def fit_text(summary: dict[str, Any]) -> str:
    """The report for a terminal: θ, the errors, any notes, and any cross-checks."""
    fits = summary["fits"]
    notes = [textwrap.fill(f"Note: {note}.", 90) for note in summary["notes"]]
    sections = [_heading(summary), *notes, _theta(summary), _results(summary)]
    sections += [
        textwrap.fill(f"{_label(fit)}: {note}", 90) for fit in fits for note in fit["notes"]
    ]
    sections += [_cross_check(fit) for fit in fits if "octave" in fit]
    return "\n\n".join(sections)


def _heading(summary: dict[str, Any]) -> str:
    features = summary["features"]
    inputs = ", ".join(features) if len(features) <= 6 else f"{len(features):,} features"
    normalized = ", penalised as if normalised" if summary["normalize"] else ""
    return (
        f"{summary['data']}: {summary['rows']:,} rows; {summary['target']} from {inputs}\n"
        f"{summary['model'].capitalize()} regression, degree {summary['degree']} "
        f"({len(summary['terms']):,} terms{normalized}), solver {summary['solver']}"
    )


def _theta(summary: dict[str, Any]) -> str:
    fits, terms = summary["fits"], summary["terms"]
    if len(terms) > MOST_TERMS:
        return f"θ has {len(terms):,} values; --json prints them."
    columns = {f"θ at {_label(fit)}": fit["theta"] for fit in fits}
    if len(fits) == 1 and "octave" in fits[0]:
        columns = {"θ, Python": fits[0]["theta"], "θ, Octave": fits[0]["octave"]["theta"]}
    rows = [[term, *map(number, row)] for term, *row in zip(terms, *columns.values(), strict=True)]
    return _table(["term", *columns], rows)


def _results(summary: dict[str, Any]) -> str:
    unbounded = {"held_out_error": float("inf")} if summary["held_out"] else {}
    fits = [unbounded | fit for fit in summary["fits"]]
    columns = [column for column in COLUMNS if any(column[0] in fit for fit in fits)]
    rows = [
        [f"{fit['lambda']:g}", *(show(fit[key]) if key in fit else "-" for key, _, show in columns)]
        for fit in fits
    ]
    legend = "Error is the cost without its penalty."
    if summary["held_out"]:
        legend += f" Held out: {summary['held_out']}."
    return _table(["λ", *(title for _, title, _ in columns)], rows) + "\n" + legend


def _cross_check(fit: dict[str, Any]) -> str:
    octave = fit["octave"]
    rows = [
        ["cost", number(fit["cost"]), number(octave["cost"]), f"{octave['cost_difference']:.1e}"]
    ]
    if "accuracy" in fit:
        shares = fit["accuracy"], octave["accuracy"], abs(fit["accuracy"] - octave["accuracy"])
        rows.append(["accuracy", *map(percent, shares)])
    rows.append(["predictions", "", "", f"{octave['prediction_difference']:.1e}"])
    rows.append(
        ["θ", "", "", f"{octave['theta_difference']:.1e}" if fit["unique"] else "not unique"]
    )
    titles = [_label(fit), "Python", f"Octave {octave['version']}", "largest difference"]
    return f"{_table(titles, rows)}\nPython and Octave {'agree' if octave['agrees'] else 'DIFFER'}."


def _label(fit: dict[str, Any]) -> str:
    return f"λ = {fit['lambda']:g}"


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Numbers to the right; the first column and any without a title to the left."""
    widths = [max(map(_width, column)) for column in zip(titles, *rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - _width(cell))
        return padding + cell if index and titles[index] else cell + padding

    return "\n".join("  ".join(starmap(padded, enumerate(row))).rstrip() for row in (titles, *rows))


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two columns."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)
