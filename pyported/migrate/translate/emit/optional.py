"""``nargin`` and ``nargout``. A parameter that may be left out defaults to ``None``."""

from pyported.migrate.kinds import BOOL, INT
from pyported.migrate.translate.analysis.decisions import CountArguments, OptionalParameter
from pyported.migrate.translate.emit.code import Code, code, constant, source_name
from pyported.migrate.translate.emit.ops.operators import COMPARISONS, negation, short_circuit
from pyported.migrate.translate.emit.scope import Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


def was_given(scope: Scope, name: str) -> Code:
    """Whether the parameter ``name`` has a value."""
    scope.decisions.add(OptionalParameter(name))
    return code("{} is not None", source_name(name), kind=BOOL)


def nargin(scope: Scope) -> Code:
    """``nargin`` as a variable, which the function's first statement sets."""
    if scope.function is None:
        raise Refusal("nargin outside a function")
    scope.decisions.add(CountArguments())
    return Code(source_name("nargin"), INT)


def nargout(scope: Scope) -> Code:
    """``nargout``: a keyword if the results depend on it, and else the number of outputs."""
    if scope.function is None:
        raise Refusal("nargout outside a function")
    if scope.takes_nargout:
        return Code(source_name("nargout"), INT)
    return constant(len(scope.function.outputs))


def nargin_test(scope: Scope, node: tree.Binary) -> Code | None:
    """``nargin < 3`` as ``c is None``. Gives None where that is not possible."""
    is_nargin = node.left in (tree.Name("nargin"), tree.Index(tree.Name("nargin"), ()))
    if not (is_nargin and node.op in COMPARISONS and scope.function):
        return None
    if not (isinstance(node.right, tree.Number) and node.right.text.isdigit()):
        return None
    count = int(node.right.text)
    test = _has_at_least(scope, count + 1 if node.op in ("<=", ">") else count)
    if test and node.op in ("==", "!="):
        has_more = _has_at_least(scope, count + 1)
        test = short_circuit("&&", test, negation(has_more)) if has_more else None
    return negation(test) if test and node.op in ("<", "<=", "!=") else test


def _has_at_least(scope: Scope, count: int) -> Code | None:
    """Whether the caller gave ``count`` arguments, if the parameters can still show that."""
    assert scope.function is not None
    names = scope.parameters
    if count < 1:
        return constant(True)
    if count > len(names):
        has_varargin = len(names) < len(scope.function.parameters)
        return None if has_varargin else constant(False)
    test = was_given(scope, names[count - 1])
    return test if scope.bindings[names[count - 1]].is_argument else None
