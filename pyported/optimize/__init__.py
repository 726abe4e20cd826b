"""Octave's unconstrained minimizers over SciPy. SciPy loads with the first search."""

from pyported.optimize.minimizers import fmincg, fminunc
from pyported.optimize.options import optimget, optimset

__all__ = ["fmincg", "fminunc", "optimget", "optimset"]
