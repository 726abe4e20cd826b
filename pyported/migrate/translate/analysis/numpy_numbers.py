"""Which single numbers are NumPy's own, and so give Inf or NaN on a division by zero."""

from pyported.migrate.kinds import Type
from pyported.migrate.translate.analysis.state import State
from pyported.syntax import tree

_GIVE_NUMPY = frozenset({"cos", "exp", "log", "sin", "sqrt", "tan"})


def is_numpy_number(state: State, node: tree.Expression) -> bool:
    """Whether ``node`` is arithmetic on an argument that was made a float, or on NumPy's result."""
    match node:
        case tree.Binary("+" | "-" | "*" | "/" | ".*" | "./", left, right):
            return is_numpy_number(state, left) or is_numpy_number(state, right)
        case tree.Unary("-", operand):
            return is_numpy_number(state, operand)
        case tree.Name(name) | tree.Index(tree.Name(name)) if name in state.bindings:
            binding = state.bindings[name]
            return binding.is_argument and binding.has_floats and binding.kind.type is Type.FLOAT
        case tree.Index(tree.Name(name), (argument,)) if name in _GIVE_NUMPY:
            return name not in state.usage.variables and not isinstance(argument, tree.Number)
    return False
