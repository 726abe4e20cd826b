"""Octave's unconstrained minimizers over SciPy. SciPy loads with the first search."""

from pyported.optimize.minimizers import fmincg, fminunc
from pyported.optimize.options import optimget, optimoptions, optimset
from pyported.optimize.settings import Hessian

__all__ = ["Hessian", "fmincg", "fminunc", "optimget", "optimoptions", "optimset"]
