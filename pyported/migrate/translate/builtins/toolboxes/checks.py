"""A check that several toolboxes need."""

from pyported.migrate.translate.emit.code import Code, code


def finite(values: Code) -> Code:
    """``values``, or an error if one is NaN or Inf: SciPy and Octave spread those differently."""
    return code("np.asarray_chkfinite({})", values, kind=values.kind, view_of=values)
