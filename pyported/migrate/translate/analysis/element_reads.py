"""What a statement's reads of single elements show, since Python raises an error past the end."""

from collections.abc import Iterator

from pyported.migrate.kinds import Form
from pyported.migrate.translate.analysis.linear import Reader, Sum, size_call
from pyported.syntax import tree

_INDICES = {Form.ROW: 1, Form.COLUMN: 1, Form.MATRIX: 2}
_ARITHMETIC = frozenset({"+", "-", "*", "/", "^", ".*", "./", ".^"})


def values_of(statement: tree.Statement) -> tuple[tree.Expression, ...]:
    """What the statement assigns or prints."""
    match statement:
        case tree.Assign():
            return (statement.value,)
        case tree.ExpressionStatement(tree.Index(tree.Name("disp" | "fprintf" | "printf"), args)):
            return args
    return ()


def room_after_indices(node: tree.Expression, reader: Reader) -> Iterator[Sum]:
    """Size minus index, which is not negative, for each element that ``node`` is sure to read."""
    match node:
        case tree.Binary(op, left, right) if op in _ARITHMETIC:
            yield from room_after_indices(left, reader)
            yield from room_after_indices(right, reader)
        case tree.Unary("-", operand):
            yield from room_after_indices(operand, reader)
        case tree.Index(tree.Name(name), args) if _INDICES.get(reader.form_of(name)) == len(args):  # type: ignore[arg-type]
            indices = list(map(reader.sum, args))
            if all(map(reader.is_one_number, indices)):
                for position, index in enumerate(indices):
                    yield reader.sum(size_call(name, position, len(args))).plus(index, -1)
