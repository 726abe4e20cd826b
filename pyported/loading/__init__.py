"""Octave's ``load``: tables of numbers, and files of named variables."""

from pyported.loading.files import load, read_file
from pyported.loading.table import Table

__all__ = ["Table", "load", "read_file"]
