"""Octave's unconstrained minimizers. They need only NumPy."""

from pyported.optimize.minimizers import fmincg, fminunc
from pyported.optimize.options import optimget, optimoptions, optimset
from pyported.optimize.settings import Hessian

__all__ = ["Hessian", "fmincg", "fminunc", "optimget", "optimoptions", "optimset"]
