"""The examples in a data file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyported.errors import InputError
from pyported.files.text import printable
from pyported.loading import Table, Variables, read_file
from pyported.ports.arguments import Floats
from pyported.values import Value
from pyported.values.predicates import is_sparse


@dataclass(frozen=True)
class Examples:
    X: Floats
    y: Floats

    def __getitem__(self, rows: NDArray[np.bool_]) -> Self:
        return type(self)(self.X[rows], self.y[rows])


@dataclass(frozen=True)
class Dataset:
    path: Path
    training: Examples
    validation: Examples | None
    features: tuple[str, ...]
    target: str
    notes: tuple[str, ...]  # what was left out of the file, or is in doubt


def read_dataset(path: Path, decimal: str | None = None, sheet: str | None = None) -> Dataset:
    """A table or lone matrix whose last column is y, or the variables X, y and Xval, yval."""
    contents = read_file(path, decimal, sheet)
    names: tuple[str, ...] = ()
    validation = None
    if isinstance(contents, Table):
        _require_finite(path, contents)
        training, names = _last_column_as_y(path, contents.values), contents.names
    elif needed := sorted({"X", "y", "Xval", "yval"} & contents.unreadable.keys()):
        raise InputError(f"{path}: {contents.problem_with(needed[0])}")
    elif {"X", "y"} <= contents.keys():
        training = _pair(path, contents, "X", "y")
        if {"Xval", "yval"} <= contents.keys():
            validation = _pair(path, contents, "Xval", "yval")
            if validation.X.shape[1] != training.X.shape[1]:
                raise InputError(f"{path}: X and Xval must have the same number of columns")
    elif len(contents) == 1:
        training = _last_column_as_y(path, _matrix(path, contents, *contents))
    else:
        held = "; ".join([", ".join(contents) or "nothing", *contents.notes])
        raise InputError(f"{path} must hold X and y, or one matrix, but holds {held}")
    if len(training.y) < 2:
        raise InputError(f"{path} has one example; a fit needs at least two")

    count = training.X.shape[1]
    defaults = ["x"] if count == 1 else [f"x{number}" for number in range(1, count + 1)]
    given = [" ".join(printable(name).split()) for name in names] or [""] * (count + 1)
    *features, target = (name or other for name, other in zip(given, [*defaults, "y"], strict=True))
    return Dataset(path, training, validation, tuple(features), target, _notes(contents))


def _notes(contents: Table | Variables) -> tuple[str, ...]:
    if isinstance(contents, Variables) and ("Xval" in contents) != ("yval" in contents):
        return (*contents.notes, "held-out rows need both Xval and yval, so the one was not used")
    return contents.notes


def _require_finite(path: Path, table: Table) -> None:
    finite = np.isfinite(table.values)
    if not finite.all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        raise InputError(
            f"{path}: line {table.lines[int(row)]} holds {table.values[row, column]}; "
            "fill in the value or remove the row"
        )


def _last_column_as_y(path: Path, values: Floats) -> Examples:
    if values.shape[1] < 2:
        raise InputError(f"{path} has one column; a fit needs the features first and y last")
    return Examples(values[:, :-1], values[:, -1].copy())


def _pair(path: Path, variables: dict[str, Value], X_name: str, y_name: str) -> Examples:
    X, y = _matrix(path, variables, X_name), _matrix(path, variables, y_name)
    if X.shape == (1, y.size):
        X = X.T
    if 1 not in y.shape or y.size != len(X):
        raise InputError(
            f"{path}: {y_name} must have one value for each of the {len(X)} rows of {X_name}, "
            f"but is {y.shape[0]}x{y.shape[1]}"
        )
    return Examples(X, y.ravel())


def _matrix(path: Path, variables: dict[str, Value], name: str) -> Floats:
    value = variables[name]
    array = value.toarray() if is_sparse(value) else np.asarray(value)
    if array.dtype.kind not in "biuf" or array.ndim != 2 or array.size == 0:
        raise InputError(f"{path}: {name} is not a matrix of real numbers")
    finite = np.isfinite(array).all(axis=1)
    if not finite.all():
        raise InputError(f"{path}: row {finite.argmin() + 1} of {name} holds NaN or Inf")
    return np.asarray(array, dtype=np.float64)
