"""What may be true of one list of numbers, one matrix or one text.

Each function maps the name of a property to whether it holds. A property that says nothing about
the value, such as "no ties" about one number, is left out.
"""

from collections.abc import Iterable

import numpy as np

from pyported.values import Array

MAX_SIDE_STUDIED = 100
_WELL_CONDITIONED = 1e6


def of_numbers(numbers: Array) -> dict[str, bool]:
    """The properties that each number has alone."""
    if not numbers.size:
        return {}
    finite = numbers[np.isfinite(numbers)]
    found = {"finite": finite.size == numbers.size}
    if finite.size:
        low, high = float(finite.min()), float(finite.max())
        is_whole = bool((finite == finite.round()).all())
        found |= {"whole": is_whole, "positive": low > 0, "negative": high < 0}
        # Zeros are often a starting guess, and say nothing about signs or sizes.
        if low or high:
            found |= {"not negative": low >= 0, "not positive": high <= 0}
        if high > 1 or low < -1 or not is_whole or numbers.size > 3:
            found["between -1 and 1"] = -1 <= low <= high <= 1
        if not (low or high):
            del found["whole"]
    return found


def of_series(numbers: Array) -> dict[str, bool]:
    """The properties that numbers have together, in their order."""
    if numbers.size < 2 or not np.isfinite(numbers).all() or not numbers.any():
        return {}
    steps = np.diff(numbers)
    classes, counts = np.unique(numbers, return_counts=True)
    found = {
        "free of ties": classes.size == numbers.size,
        "sorted": bool(steps.min() >= 0),
        "sorted downward": bool(steps.max() <= 0),
        "of sum 1": numbers.min() >= 0 and abs(numbers.sum() - 1) < 1e-9,
    }
    if numbers.size > 3 or not (found["sorted"] or found["sorted downward"]):
        found["evenly spaced"] = bool(np.ptp(steps) <= 1e-9 * abs(steps[0]))
        is_gapless = classes[0] in (0, 1) and bool((np.diff(classes) == 1).all())
        found["labels with none missing"] = is_gapless
        found["labels that each occur twice"] = is_gapless and counts.min() > 1
    return found


def of_length(length: int, with_parity: bool) -> dict[str, bool]:
    found = {"not empty": length > 0, "longer than 1": length > 1, "1": length == 1}
    # Simpson's rule on an odd number of intervals raises no error, but right answers differ on it.
    if length > 3 and with_parity:
        found |= {"odd": length % 2 == 1, "even": length % 2 == 0}
    if length > 4 or length.bit_count() > 1:
        found["a power of 2"] = length.bit_count() == 1
    return found


def of_item_shapes(shapes: Iterable[tuple[int, ...]]) -> dict[str, bool]:
    """For each form of array, whether a cell with items of these shapes is free of it."""
    found = {tuple(min(size, 2) for size in shape[:2]) for shape in shapes}
    forms = {"row": (1, 2), "column": (2, 1), "matrix": (2, 2), "single value": (1, 1)}
    return {name: form not in found for name, form in forms.items()}


def of_matrix(matrix: Array) -> dict[str, bool]:
    """The properties of a full 2-D array with at least two rows and two columns."""
    rows, columns = matrix.shape
    found = {
        "at least as tall as wide": rows >= columns,
        "at least as wide as tall": rows <= columns,
    }
    if max(rows, columns) > MAX_SIDE_STUDIED or not np.isfinite(matrix).all() or not matrix.any():
        return found
    singular_values = np.linalg.svd(matrix, compute_uv=False)
    found |= {
        "of full rank": singular_values[0] < _WELL_CONDITIONED * singular_values[-1],
        "orthogonal": bool(abs(singular_values - 1).max() < 1e-9),
        "led by a column of ones": bool((matrix[:, 0] == 1).all()),
        "led by a row of ones": bool((matrix[0] == 1).all()),
        "of columns that sum to 1": bool(abs(matrix.sum(0) - 1).max() < 1e-9),
        "of rows that sum to 1": bool(abs(matrix.sum(1) - 1).max() < 1e-9),
    }
    return found | (_of_square(matrix) if rows == columns else {})


def _of_square(matrix: Array) -> dict[str, bool]:
    diagonal = np.diag(matrix)
    rows, columns = np.nonzero(matrix)
    is_hermitian = np.array_equal(matrix, matrix.conj().T)
    found = {
        "symmetric": is_hermitian or np.array_equal(matrix, matrix.T),
        "antisymmetric": np.array_equal(matrix, -matrix.T),
        "positive definite": is_hermitian and np.linalg.eigvalsh(matrix)[0] > 0,
        "upper triangular": bool((rows <= columns).all()),
        "lower triangular": bool((rows >= columns).all()),
        "diagonally dominant": bool((2 * abs(diagonal) >= abs(matrix).sum(1) * (1 - 1e-12)).all()),
        "zero on its diagonal": not diagonal.any(),
        "1 on its diagonal": bool((diagonal == 1).all()),
        "nonzero on its diagonal": bool(diagonal.all()),
    }
    if len(matrix) > 2:
        found["tridiagonal"] = bool((abs(rows - columns) <= 1).all())
    return found


def of_text(text: str) -> dict[str, bool]:
    if not text:
        return {}
    return {
        "in lower case": text == text.lower(),
        "in upper case": text == text.upper(),
        "made of letters": text.isalpha(),
        "made of digits": text.isdigit(),
        "one word": " " not in text,
        "without blanks at its ends": text == text.strip(),
    }
