"""Whether a port and its Octave function give the same outputs."""

import re
from importlib import import_module

import numpy as np

from pyported.values.compare import difference
from pyported.values.convert import to_python
from pyported.values.tolerance import Tolerance
from tests.parity.reference import OCTAVE_REF

# Closed forms. The absolute part is for sums of terms near 1 that cancel to nearly nothing.
EXACT = {"rtol": 1e-12, "atol": 1e-14}
# Two different searches for one optimum.
CONVERGED = {"rtol": 1e-7, "atol": 1e-8}
TOLERANCES = {
    "linear/trainLinearReg": CONVERGED,
    "linear/learningCurve": CONVERGED,
    "linear/validationCurve": CONVERGED,
    # SciPy's search stops once the cost has settled, which leaves half the digits of theta.
    "logistic/oneVsAll": {"rtol": 0, "atol": 1e-5},
    # A last-digit difference in the cost is divided by the step of 1e-4.
    "optimize/computeNumericalGradient": {"rtol": 0, "atol": 1e-10},
}


def port_of(function):
    topic, name = function.split("/")
    return getattr(import_module(f"pyported.ports.{topic}"), name)


def output_count(function):
    header = (OCTAVE_REF / f"{function}.m").read_text().split("=")[0]
    return len(re.findall(r"\w+", header)) - 1


def _up_to_sign(U, S):
    U = np.atleast_2d(U)
    return U * np.sign(U[0]), S


def differences(reference, function, calls, port=None):
    """A description of each call on which the port differs from Octave."""
    port = port or port_of(function)
    count = output_count(function)
    found = []
    for args, expected in zip(calls, reference(function, calls, count), strict=True):
        actual = port(*map(_read_only, to_python(tuple(args))))
        actual = actual if count > 1 else (actual,)
        if function == "reduction/pca":
            expected, actual = _up_to_sign(*expected), _up_to_sign(*actual)
        for position, (want, got) in enumerate(zip(expected, actual, strict=True), 1):
            if differs := difference(want, got, Tolerance(**TOLERANCES.get(function, EXACT))):
                found.append(f"{function}{args}: output {position} {differs}")
            elif np.ndim(got) == 2 and np.shape(got) != np.shape(want):
                found.append(f"{function}{args}: shape {np.shape(got)}, not {np.shape(want)}")
    return found


def _read_only(value):
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    return value
