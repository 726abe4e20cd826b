"""Octave's ``load``: tables of numbers, and files of named variables."""

from pyported.loading.files import load, read_file
from pyported.loading.table import Table
from pyported.loading.variables import Variables

__all__ = ["Table", "Variables", "load", "read_file"]
