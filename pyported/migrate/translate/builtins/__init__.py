"""The table of Octave's built-in functions, put together from one module for each topic."""

from pyported.migrate.translate.builtins import (
    algebra,
    containers,
    creation,
    dates,
    elementwise,
    environment,
    extremes,
    files,
    formulas,
    grouping,
    integers,
    interpolation,
    numerals,
    patterns,
    polynomials,
    printing,
    queries,
    rearranging,
    reductions,
    scanning,
    searching,
    sets,
    sparse,
    strings,
    text,
)
from pyported.migrate.translate.builtins.plotting import (
    axes,
    charts,
    colours,
    decoration,
    fields,
    functions,
    left_out,
    lines,
    properties,
)
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.solvers import integrals, odes, optimizers
from pyported.migrate.translate.builtins.toolboxes import (
    control,
    filters,
    geometry,
    images,
    signals,
    statistics,
    systems,
    transfer,
)
from pyported.optimize.catalog import OPTIMIZERS

_TABLE = BuiltinTable(
    algebra.table,
    containers.table,
    creation.table,
    elementwise.table,
    environment.table,
    extremes.table,
    files.table,
    formulas.table,
    grouping.table,
    integers.table,
    numerals.table,
    interpolation.table,
    patterns.table,
    polynomials.table,
    sets.table,
    printing.table,
    queries.table,
    rearranging.table,
    reductions.table,
    scanning.table,
    searching.table,
    strings.table,
    text.table,
    axes.table,
    charts.table,
    colours.table,
    decoration.table,
    fields.table,
    functions.table,
    left_out.table,
    lines.table,
    properties.table,
    integrals.table,
    odes.table,
    optimizers.table,
    sparse.table,
    control.table,
    filters.table,
    geometry.table,
    images.table,
    dates.table,
    signals.table,
    statistics.table,
    systems.table,
    transfer.table,
)
BUILTINS = sparse.keeping_sparse(_TABLE.entries)

# For the tracer: the position of the argument that needs a probe, by function name.
PROBED_ARGUMENTS = {
    name: entry.probed_argument
    for name, entry in BUILTINS.items()
    if entry.probed_argument is not None
}

_IMPORTED_FROM = {
    "collections.abc": ["Callable"],
    "copy": ["deepcopy"],
    "glob": ["glob"],
    "itertools": ["combinations", "permutations"],
    "matplotlib.colors": ["ListedColormap", "hsv_to_rgb", "rgb_to_hsv"],
    "matplotlib.patches": ["Ellipse"],
    "pathlib": ["Path"],
    "PIL": ["Image", "ImageSequence"],
    "pyported": [*OPTIMIZERS, "load", "optimget", "optimset"],
    "pyported.compat.graphics": ["line_style"],
}
# The import statement for each name that templates use, apart from scipy and pyported.compat.
IMPORTS = {
    "np": "import numpy as np",
    "functools": "import functools",
    "plt": "import matplotlib.pyplot as plt",
    **{
        module: f"import {module}"
        for module in ("calendar", "math", "re", "runpy", "sys", "time", "warnings")
    },
    **{
        name: f"from {module} import {name}"
        for module, names in _IMPORTED_FROM.items()
        for name in names
    },
}
