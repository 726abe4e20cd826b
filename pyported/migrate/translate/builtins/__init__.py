"""The entries of the table of built-ins, by topic. Importing a module registers its entries."""

from pyported.migrate.translate.builtins import (
    algebra,
    containers,
    creation,
    elementwise,
    environment,
    files,
    numerical,
    patterns,
    printing,
    queries,
    rearranging,
    reductions,
    searching,
    text,
)
from pyported.migrate.translate.emit.table import provide

__all__ = [
    "algebra",
    "containers",
    "creation",
    "elementwise",
    "environment",
    "files",
    "numerical",
    "patterns",
    "printing",
    "queries",
    "rearranging",
    "reductions",
    "searching",
    "text",
]

provide("np", "import numpy as np")
provide("deepcopy", "from copy import deepcopy")
for _function in ("combinations", "compress", "permutations"):
    provide(_function, f"from itertools import {_function}")
provide("Path", "from pathlib import Path")
for _module in ("math", "re", "sys", "time", "warnings"):
    provide(_module, f"import {_module}")
for _function in ("fmincg", "fminunc", "load", "optimget", "optimset"):
    provide(_function, f"from pyported import {_function}")
