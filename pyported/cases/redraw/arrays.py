"""Draw an array like a recorded one: other values, perhaps another size, the same structure."""

import numpy as np
from numpy.random import Generator

from pyported.values import Array
from pyported.values.predicates import is_whole

MAX_LABELS = 12


def numbers_like(model: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    """Independent numbers of the model's kind, sign and range, with few digits."""
    if np.iscomplexobj(model):
        parts = np.append(model.real, model.imag)
        return numbers_like(parts, shape, rng) + 1j * numbers_like(parts, shape, rng)
    model = model[np.isfinite(model)]
    low, high = (float(model.min()), float(model.max())) if model.size else (0.0, 0.0)
    if low == high == 0:  # zeros are a starting guess, and would hide most mistakes
        return np.round(rng.uniform(-1, 1, shape), 2)
    if is_whole(model):
        if low == high or (model.size <= 9 and high - low < 6):
            # Widen a narrow range, but never across zero.
            if low < 0:
                low -= 2
            if high > 0:
                high += 3
        return np.round(rng.uniform(low - 0.49, high + 0.49, shape)) + 0.0
    if low == high:
        low, high = sorted((0.5 * low, 1.5 * low))
    digits = 2 - int(np.floor(np.log10(high / 2 - low / 2)))
    return np.clip(np.round(rng.uniform(low, high, shape), digits), low, high)


def is_labels(model: Array) -> bool:
    """Whether the model holds a few whole numbers that name classes, rather than quantities."""
    if np.iscomplexobj(model) or not is_whole(model) or not np.isfinite(model).all():
        return False
    classes = np.unique(model).astype(float)
    if classes.tolist() in ([0, 1], [-1, 1]):
        return True
    is_gapless = classes[0] in (0, 1) and classes[-1] - classes[0] == len(classes) - 1
    return bool(is_gapless and 1 < len(classes) <= MAX_LABELS and len(classes) < model.size)


def labels(classes: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    """Random labels. Each class occurs twice if there is room, as a lone member is an edge case."""
    count = int(np.prod(shape))
    drawn = np.append(np.tile(rng.permutation(classes), 2), rng.choice(classes, count))[:count]
    return rng.permutation(drawn).reshape(shape)


def vector_like(model: Array, length: int, rng: Generator) -> Array:
    """Keeps labels, a sum of 1, sorted order, and a permutation of 1..n."""
    if is_labels(model):
        return labels(np.unique(model), (length,), rng)
    drawn = numbers_like(model, (length,), rng)
    if np.iscomplexobj(model) or not np.isfinite(model).all():
        return drawn
    steps = np.diff(model)
    if sums_to_one(model):
        weights = rng.integers(1, 10, length)
        return np.asarray(weights / weights.sum())
    if len(model) > 2 and (np.all(steps > 0) or np.all(steps < 0)):
        return _monotonic(model, length, rng)
    if len(model) > 2 and np.array_equal(np.sort(model), np.arange(1, len(model) + 1)):
        return rng.permutation(length) + 1.0
    if np.all(steps >= 0) and np.any(steps):
        return np.sort(drawn)
    return drawn


def _monotonic(model: Array, length: int, rng: Generator) -> Array:
    """Strictly rising or falling like the model, and evenly spaced if the model is."""
    steps = np.diff(model)
    if is_whole(model):
        count = 1 if np.ptp(steps) == 0 else length
        gaps = np.sign(steps[0]) * rng.integers(1, min(abs(steps).max(), 1000) + 2, count)
        first = model[0] + np.sign(steps[0]) * rng.integers(3)
        return np.asarray(first + np.cumsum(np.resize(gaps, length)) - gaps[0])
    is_even = np.allclose(steps, steps[0], rtol=1e-9, atol=0)
    gaps = np.ones(length) if is_even else rng.uniform(0.5, 1.5, length)
    places = np.cumsum(gaps) - gaps[0]
    extent = (model[-1] - model[0]) * round(rng.uniform(0.7, 1), 2)
    return without_noise(model[0] + extent * places / max(places[-1], 1))


def without_noise(numbers: Array) -> Array:
    """1.2025 for 1.2025000000000001, since people read these numbers."""
    return np.reshape([float(f"{number:.14g}") for number in numbers.flat], numbers.shape)


def sums_to_one(model: Array, axis: int | None = None) -> bool:
    if np.iscomplexobj(model) or is_whole(model):
        return False
    return bool(np.all(model >= 0) and np.allclose(model.sum(axis), 1, rtol=1e-9))


def table_like(model: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    """Each column is drawn like one of the model's; a constant column stays as it is."""
    rows, columns = shape
    # New columns follow the middle ones, so that a first or last column stays the only one.
    sources = np.linspace(0, model.shape[1] - 1, columns).round().astype(int)
    if model.shape[1] > 1:
        sources[1:] = np.maximum(sources[1:], 1)
    return np.column_stack([_column_like(model, source, rows, rng) for source in sources])


def _column_like(model: Array, index: int, rows: int, rng: Generator) -> Array:
    column = model[:, index]
    if np.all(column == column[0]) and np.any(model != column[0]):
        is_structure = column[0] == 1 or (column[0] != 0 and len(column) > 3)
        if is_structure:
            return np.full(rows, column[0])
    if len(column) > 4 and np.any(column != column[0]):
        return vector_like(column, rows, rng)
    # A few numbers say little about their column, so draw like the whole table.
    return numbers_like(model, (rows,), rng)


def square_like(model: Array, size: int, rng: Generator) -> Array:
    """Keeps bands, triangles, symmetry, dominance, definiteness and orthogonality."""
    if not is_whole(model) and np.allclose(model.conj().T @ model, np.eye(len(model))):
        return np.asarray(np.linalg.qr(numbers_like(model, (size, size), rng))[0])
    limit = max(50, 2 * np.linalg.cond(model))
    for _ in range(20):
        drawn = _square_pattern(model, size, rng)
        if np.linalg.cond(drawn) <= limit:
            break
    return drawn


def _square_pattern(model: Array, size: int, rng: Generator) -> Array:
    diagonal = np.diag(model)
    off_diagonal = model[~np.eye(len(model), dtype=bool)]
    draw = _entries_like if is_labels(model) else numbers_like
    in_band = off_diagonal if is_labels(model) else off_diagonal[off_diagonal != 0]
    drawn = draw(in_band, (size, size), rng).astype(model.dtype)
    drawn = np.triu(np.tril(drawn, _bandwidth(model, size)), -_bandwidth(model.T, size))
    is_hermitian = np.array_equal(model, model.conj().T)
    for mirror in (np.conj, np.positive, np.negative):
        if np.array_equal(model, mirror(model.T)):
            drawn = np.triu(drawn, 1) + mirror(np.triu(drawn, 1).T)
            break
    if np.all(diagonal == 0) or np.all(diagonal == 1):
        np.fill_diagonal(drawn, diagonal[0])
        return drawn
    np.fill_diagonal(drawn, 0)
    new_diagonal = draw(diagonal.real if is_hermitian else diagonal, (size,), rng)
    is_dominant = np.all(2 * abs(diagonal) >= abs(model).sum(axis=1) * (1 - 1e-12))
    if is_dominant or (is_hermitian and np.linalg.eigvalsh(model)[0] > 0):
        margin = np.maximum(abs(new_diagonal) / 2, abs(diagonal).max() / 4)
        new_diagonal = (abs(drawn).sum(axis=1) + margin) * np.where(new_diagonal.real < 0, -1, 1)
        if is_whole(model):
            new_diagonal = np.round(new_diagonal + 0.4 * np.sign(new_diagonal))
    np.fill_diagonal(drawn, new_diagonal)
    return drawn


def _entries_like(model: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    return np.asarray(rng.choice(model.ravel(), shape))


def _bandwidth(model: Array, size: int) -> int:
    """How many diagonals above the main one may be filled, at the new size."""
    rows, columns = np.nonzero(model)
    width = int(np.max(columns - rows, initial=0))
    return size if width == len(model) - 1 else width


def array_like(model: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    """An array of ``shape`` with the model's structure, and its share of NaN and Inf.

    ``model`` must be float or complex, with at least two elements.
    """
    is_finite = np.isfinite(model)
    if model.size in model.shape:
        drawn = vector_like(model.ravel(), int(np.prod(shape)), rng).reshape(shape)
    elif model.ndim > 2:
        draw = _entries_like if is_labels(model) else numbers_like
        drawn = draw(model, shape, rng)
    else:
        drawn = _matrix_like(model, shape, rng)
    if not is_finite.all():
        drawn = drawn.astype(model.dtype)
        count = max(1, round(drawn.size * (1 - is_finite.mean())))
        places = rng.choice(drawn.size, count, replace=False)
        drawn.flat[places] = rng.choice(model[~is_finite], count)
    return drawn


def _matrix_like(model: Array, shape: tuple[int, ...], rng: Generator) -> Array:
    for axis in (0, 1):
        if sums_to_one(model, axis):
            weights = rng.integers(1, 10, shape)
            return np.asarray(weights / weights.sum(axis, keepdims=True))
        if is_labels(model) and np.all(model >= 0) and np.all(model.sum(axis) == 1):
            one_hot = np.eye(shape[axis])[labels(np.arange(shape[axis]), (shape[1 - axis],), rng)]
            return np.asarray(one_hot if axis else one_hot.T)
    has_intercept = len(model) > 2 and np.all(model[:, 0] == 1) and not np.all(model[0] == 1)
    if model.shape[0] == model.shape[1] and np.isfinite(model).all() and not has_intercept:
        return square_like(model, shape[0], rng)
    if is_labels(model) and not has_intercept:
        return labels(np.unique(model), shape, rng)
    if np.all(model[0] == 1) and not np.all(model[:, 0] == 1):  # a row of ones, so draw by rows
        return table_like(model.T, shape[::-1], rng).T
    return table_like(model, shape, rng)
