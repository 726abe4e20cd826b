"""What `migrate` must know about each of pyported's optimizers, so that it names none itself."""

from typing import Literal, NamedTuple, TypeAlias

# "point" is an array in the shape of the starting point, and "report" a struct.
OptimizerOutput: TypeAlias = Literal["point", "number", "integer", "vector", "matrix", "report"]


class Optimizer(NamedTuple):
    """The interface of ``optimizer(cost, start, options)``, the same in Octave and in Python."""

    outputs: tuple[OptimizerOutput, ...]
    takes_nargout: bool  # Python is told how many outputs to give; otherwise it gives all
    needs_gradient: bool  # the cost gives a gradient whatever the options say


OPTIMIZERS = {
    "fminunc": Optimizer(
        ("point", "number", "integer", "report", "point", "matrix"),
        takes_nargout=True,
        needs_gradient=False,
    ),
    "fmincg": Optimizer(("point", "vector", "integer"), takes_nargout=False, needs_gradient=True),
}
# Octave lacks these, so they come as a file among the sources. That file is not translated.
REPLACED_FILES = frozenset({"fmincg"})
