"""Kernels and support vector machines. Training is scikit-learn's, from the ``svm`` extra."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError, SetupError
from pyported.ports.arguments import (
    Floats,
    examples,
    floats,
    matrix,
    positive,
    require_binary,
    require_finite,
    row_blocks,
    scalar,
    validation_set,
    vector,
)

Kernel: TypeAlias = Callable[[Floats, Floats], float]
Model: TypeAlias = dict[str, Any]

MAX_EXAMPLES = 20_000  # their kernel matrix takes 3.2 GB


def linearKernel(x1: ArrayLike, x2: ArrayLike) -> float:
    """The dot product of two vectors."""
    x1 = vector(x1, "x1")
    return float(x1.dot(vector(x2, "x2", len(x1), "entry of x1")))


def gaussianKernel(x1: ArrayLike, x2: ArrayLike, sigma: float) -> float:
    """exp(-‖x1 - x2‖² / 2σ²)."""
    x1 = vector(x1, "x1")
    apart = x1 - vector(x2, "x2", len(x1), "entry of x1")
    sigma = positive(sigma, "sigma")
    return math.exp(-float(apart.dot(apart)) / sigma / sigma / 2)


def kernelMatrix(kernelFunction: Kernel, A: ArrayLike, B: ArrayLike) -> Floats:
    """The matrix (a, b) of kernelFunction for each row of A (a, n) with each row of B (b, n).

    A function that names linearKernel or gaussianKernel is evaluated for all pairs at once,
    provided that the result agrees with the function itself on a sample of pairs.
    """
    if not callable(kernelFunction):
        raise ArgumentError("kernelFunction must be a function of two vectors, like linearKernel")
    A = matrix(A, "A")
    B = matrix(B, "B", A.shape[1], "like A")
    if len(A) * len(B) > MAX_EXAMPLES**2:
        raise ArgumentError(
            f"a kernel matrix of {len(A):,} by {len(B):,} examples is past the limit of "
            f"{MAX_EXAMPLES:,} by {MAX_EXAMPLES:,}: use a sample of them"
        )
    if kernelFunction is cast(object, gaussianKernel):
        raise ArgumentError("give gaussianKernel its sigma: lambda a, b: gaussianKernel(a, b, 0.1)")
    names = _names_in(kernelFunction)
    K = None
    if "linearKernel" in names:
        K = A @ B.T
    elif "gaussianKernel" in names:
        K = _decay_with_distance(kernelFunction, A, B)
    if K is not None and _agrees_on_sample(K, kernelFunction, A, B):
        return K
    values = (_similarity(kernelFunction, a, b) for a in A for b in B)
    return np.fromiter(values, np.float64, len(A) * len(B)).reshape(len(A), len(B))


def _similarity(kernel: Kernel, a: Floats, b: Floats) -> float:
    value = kernel(a, b)
    return value if isinstance(value, float) else scalar(value, "the result of kernelFunction")


def _names_in(function: Kernel) -> tuple[str, ...]:
    code = getattr(getattr(function, "func", function), "__code__", None)
    return (code.co_name, *code.co_names, *code.co_freevars) if code else ()


def _decay_with_distance(kernel: Kernel, A: Floats, B: Floats) -> Floats | None:
    """The matrix of a Gaussian kernel, or None if its width cannot be found.

    The width is hidden inside the function, so it is measured at a distance where the kernel's
    value is far from both 0 and 1.
    """
    from scipy.spatial.distance import cdist

    origin, probe = np.zeros((2, A.shape[1]))
    for power in sorted(range(-20, 21), key=abs):
        probe[0] = distance = 4.0**power
        value = _similarity(kernel, probe, origin)
        if 1e-30 < value < 0.5:
            exponents = np.asarray(cdist(A, B, "sqeuclidean"), np.float64)
            exponents *= math.log(value) / distance**2
            return np.exp(exponents, out=exponents)
    return None


def _agrees_on_sample(K: Floats, kernel: Kernel, A: Floats, B: Floats) -> bool:
    sample = [int(K.argmax()), int(K.argmin()), *(k * (K.size - 1) // 13 for k in range(14))]
    pairs = (divmod(position, len(B)) for position in sample)
    rounding = 1e-13 * abs(K.flat[sample[0]])
    return all(
        math.isclose(_similarity(kernel, A[i], B[j]), K[i, j], rel_tol=1e-10, abs_tol=rounding)
        for i, j in pairs
    )


def svmTrain(
    X: ArrayLike,
    Y: ArrayLike,
    C: float,
    kernelFunction: Kernel,
    tol: float = 1e-3,
    max_passes: int = 5,
) -> Model:
    """Train on X (m, n) and labels Y (m,) of 0 and 1, to the tolerance ``tol``.

    The model holds the support vectors ``X``, their labels ``y`` (-1 or 1) and ``alphas``, the
    offset ``b``, ``kernelFunction`` and, for the linear kernel, the weights ``w`` (n,).
    ``max_passes`` has no effect.
    """
    X = matrix(X, "X")
    Y = vector(Y, "Y", len(X), "row of X")
    require_finite(X, "X")
    require_binary(Y, "Y")
    K = kernelMatrix(kernelFunction, X, X)
    weights, b = _solve_dual(K, Y, positive(C, "C"), positive(tol, "tol"))
    support = weights != 0
    return {
        "X": X[support],
        "y": np.sign(weights[support]),
        "kernelFunction": kernelFunction,
        "b": b,
        "alphas": np.abs(weights[support]),
        "w": weights @ X,
    }


def _solve_dual(K: Floats, labels: Floats, C: float, tol: float) -> tuple[Floats, float]:
    """Each example's alpha, negated for label 0, and the offset."""
    try:
        from sklearn.svm import SVC
    except ImportError as error:
        raise SetupError(
            "training an SVM needs scikit-learn: pip install 'pyported[svm]'"
        ) from error

    weights = np.zeros(len(labels))
    if labels.min() == labels.max():
        return weights, 2 * float(labels[0]) - 1
    require_finite(K, "the result of kernelFunction")
    machine = SVC(C=C, kernel="precomputed", tol=tol).fit(K, labels.astype(int))
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, float(machine.intercept_[0])


def svmPredict(model: Model, X: ArrayLike) -> Floats:
    """The labels (m,), 0 or 1, for the rows of X (m, n).

    A vector X is one example, unless the model has one feature.
    """
    fields = {"X", "y", "kernelFunction", "b", "alphas", "w"}
    if not isinstance(model, dict) or not fields <= model.keys():
        raise ArgumentError("model must be what svmTrain returns")
    n = len(model["w"])
    X = floats(X, "X")
    X = matrix(X.T if X.shape == (n, 1) else X, "X", n, "like the training set")
    kernel, weights = model["kernelFunction"], model["alphas"] * model["y"]
    if kernel is linearKernel or not len(weights):
        scores = X @ model["w"]
    else:
        blocks = row_blocks(len(X), len(weights))
        scores = np.concatenate([kernelMatrix(kernel, X[i], model["X"]) @ weights for i in blocks])
    require_finite(scores, "X")
    return np.asarray(scores + model["b"] >= 0, np.float64)


def dataset3Params(
    X: ArrayLike, y: ArrayLike, Xval: ArrayLike, yval: ArrayLike
) -> tuple[float, float]:
    """The C and sigma on an 8x8 grid with the fewest validation errors; the smallest, if tied."""
    X, y = examples(X, y)
    Xval, yval = validation_set(Xval, yval, X)
    require_binary(y, "y")
    require_binary(yval, "yval")
    require_finite(X, "X")
    require_finite(Xval, "Xval")
    candidates = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
    trials = []
    for sigma in candidates:
        kernel = functools.partial(gaussianKernel, sigma=sigma)
        K, Kval = kernelMatrix(kernel, X, X), kernelMatrix(kernel, Xval, X)
        for C in candidates:
            weights, b = _solve_dual(K, y, C, 1e-3)
            trials.append((np.count_nonzero((Kval @ weights + b >= 0) != yval), C, sigma))
    _, C, sigma = min(trials)
    return C, sigma
