"""Values for what generated programs are given. Only the first draw is ever traced."""

import numpy as np

from pyported.values import Row
from tests.migrate.translate.generated.grammar import GIVEN

_ORDINARY = [0.5, 1, 1.5, 2, 2.25, 3, 4, 5.5, -1, -2.5]
_WHOLE = [-3, -1, 0, 1, 2, 2, 3, 5, 100000]
# Each draw's sizes m and n, its numbers and its counts.
DRAWS = {
    "traced": (3, 4, [0.5, 1.5, 2, 3, 1, 4.25], [2]),
    "other sizes": (4, 3, _ORDINARY, [1, 2, 3]),
    "equal sizes": (3, 3, [*_ORDINARY, 0], [0, 1, 3, 4]),
    "whole numbers": (2, 5, _WHOLE, [0, 1, 2, 5]),
    "NaN and Inf": (3, 2, [*_ORDINARY, 0, np.nan, np.inf], [1, 2]),
    "one row": (1, 3, _ORDINARY, [0, 1, 2]),
    "one column": (3, 1, _ORDINARY, [0, 1]),
    "no columns": (2, 0, _ORDINARY, [0, 1]),
    "another type": (3, 4, [1, 2, 3, 200], [2]),
}
_OTHER_TYPES = [
    lambda x: x + 1j,
    lambda x: x.astype(np.uint8),
    lambda x: x > 1,
    lambda x: np.stack([x, 2 * x], axis=-1),
]


def drawn(seed, draw, is_script):
    """Each given variable as a NumPy value. Vectors are 1-D."""
    m, n, numbers, counts = DRAWS[draw]
    random = np.random.default_rng([seed, list(DRAWS).index(draw)])
    if is_script:  # whole numbers are traced, and then edited
        numbers = [1, 2, 3] if draw == "traced" else [x for x in numbers if np.isfinite(x)]
        counts = [*counts, 2.5] if draw == "equal sizes" else counts
    shapes = {"num": (), "row": (n,), "col": (m,), "square": (m, m), "mat": (m, n)}
    values = {"q": np.float64(random.choice(counts)), "t": "a big bed"[: 2 * n]}
    for name, sort in GIVEN.items():
        if sort in shapes:
            values[name] = random.choice(np.array(numbers, float), shapes[sort])
    values["h"] = random.choice([x for x in numbers if abs(x) < 9]) * np.float64(1)
    values["A"] = values["A"] + 20 * np.eye(m)
    return values


def with_another_type(values, names, seed):
    """``values`` with one of ``names`` outside the contract."""
    random = np.random.default_rng(seed)
    for name in random.permutation([name for name in names if name not in "ht"])[:1]:
        change = _OTHER_TYPES[random.integers(len(_OTHER_TYPES))]
        return values | {name: change(np.asarray(values[name]))[()]}
    return values


def for_octave(name, value):
    return Row(value) if GIVEN[name] == "row" and np.ndim(value) == 1 else value


def as_typed_by_hand(value):
    """Whole numbers as Python's integers, in lists."""
    return value if isinstance(value, str) else np.asarray(value).astype(int).tolist()


def literal(name, value, language):
    """The value as a script's author would write it."""
    if isinstance(value, str):
        return repr(value)
    if np.ndim(value) == 0:
        return f"{value:g}"
    rows = [", ".join(f"{x:g}" for x in row) for row in np.atleast_2d(value)]
    if language == "python":
        return f"[{rows[0]}]" if value.ndim == 1 else f"[[{'], ['.join(rows)}]]"
    text = f"[{'; '.join(rows)}]"
    return text.replace(",", ";") if GIVEN[name] == "col" else text
