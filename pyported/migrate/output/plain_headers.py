"""An exercise's file without the helpers' types, as a student may hand it in alone."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

from pyported.migrate import HELPERS
from pyported.migrate.translate.line_breaks import ModuleText
from pyported.syntax.python import names_in
from pyported.syntax.splicing import Splice, spliced

# For the last word of each type: Python's own type, and what a comment then says of the parameter.
_PLAIN = {
    "Row": ("np.ndarray", "1-D"),
    "Column": ("np.ndarray", "1-D"),
    "Matrix": ("np.ndarray", "2-D"),
    "Array": ("float | np.ndarray", ""),
    "OrEmpty": ("float | np.ndarray", ""),
    "Number": ("float", ""),
    "Function": ("Callable", ""),
    "AsciiText": ("str", ""),
}
_IMPORTS = {"np": "import numpy as np", "Callable": "from collections.abc import Callable"}


def with_plain_headers(python: str) -> str:
    """``python`` with no ``@checked``. It imports only the helpers that its code still calls."""
    module = ast.parse(python)
    if (shared := _shared_import(module)) is None:
        return python
    text, names = ModuleText(python), {x.asname or x.name: x.name for x in shared.names}
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    python = spliced(python, [edit for node in functions for edit in _edits(text, node, names)])
    module = ast.parse(python)
    used, shared = names_in(module), _shared_import(module)
    assert shared is not None
    lines = [line for name, line in _IMPORTS.items() if name in used and line not in python]
    shared.names = [alias for alias in shared.names if (alias.asname or alias.name) in used]
    lines += [ast.unparse(shared)] if shared.names else []
    return spliced(python, [(*ModuleText(python).span(shared), "\n".join(lines))])


def _shared_import(module: ast.Module) -> ast.ImportFrom | None:
    imports = (node for node in module.body if isinstance(node, ast.ImportFrom))
    return next((node for node in imports if node.module == HELPERS), None)


def _edits(text: ModuleText, node: ast.FunctionDef, names: Mapping[str, str]) -> Iterator[Splice]:
    shapes = defaultdict(list)
    annotations = [(each.arg, each.annotation) for each in node.args.posonlyargs + node.args.args]
    for parameter, annotation in (*annotations, ("", node.returns)):
        for inner in ast.walk(annotation) if annotation else ():
            if isinstance(inner, ast.Name) and inner.id in names:
                plain, shape = next(_PLAIN[k] for k in _PLAIN if names[inner.id].endswith(k))
                yield *text.span(inner), plain
                if parameter and shape:
                    shapes[shape].append(parameter)
    listed = (f"{shape}: {', '.join(parameters)}." for shape, parameters in sorted(shapes.items()))
    for decorator in node.decorator_list:
        start, end = text.span(decorator)
        yield start - 1, end, f"# Arrays in {' In '.join(listed)}" if shapes else ""
