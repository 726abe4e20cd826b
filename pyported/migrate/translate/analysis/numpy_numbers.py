"""Which single numbers are NumPy's own, and so give Inf or NaN on a division by zero."""

from pyported.migrate.kinds import FLOAT, Form, Type
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree

_ARRAYS = (Form.ROW, Form.COLUMN, Form.MATRIX)
_GIVE_NUMPY = frozenset({"cos", "exp", "log", "sin", "sqrt", "tan"})


def _is_array(state: State, name: str) -> bool:
    """One that a loop fills may be a list until the loop ends."""
    kind = state.bindings[name].kind if name in state.bindings else FLOAT
    return kind.is_number and kind.form in _ARRAYS and name not in state.preallocated


def is_numpy_number(state: State, node: tree.Expression) -> bool:
    """Whether ``node`` is arithmetic on an element, a float argument or NumPy's result."""
    match node:
        case tree.Binary("+" | "-" | "*" | "/" | ".*" | "./", left, right):
            return is_numpy_number(state, left) or is_numpy_number(state, right)
        case tree.Unary("-", operand):
            return is_numpy_number(state, operand)
        case tree.Index(tree.Name(name)) if _is_array(state, name):
            return True
        case tree.Name(name) | tree.Index(tree.Name(name)) if name in state.bindings:
            binding = state.bindings[name]
            return binding.is_argument and binding.has_floats and binding.kind.type is Type.FLOAT
        case tree.Index(tree.Name(name), (argument,)) if name in _GIVE_NUMPY:
            return name not in state.usage.variables and not isinstance(argument, tree.Number)
    return False
