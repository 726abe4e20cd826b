"""The numbers that a Python script sets once, which a student may edit."""

import ast
from collections import Counter
from collections.abc import Mapping


def script_constants(python: str) -> dict[str, ast.Constant]:
    """The literal of each variable that is set only once, at the top level and to a number."""
    try:
        module = ast.parse(python)
    except SyntaxError:  # a notebook's text need not be plain Python
        return {}
    stores = Counter(
        node.id
        for node in ast.walk(module)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    constants = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(int() | float()) as number):
                if stores[name] == 1 and not isinstance(number.value, bool):
                    constants[name] = number
    return constants


def with_constants(python: str, constants: Mapping[str, float]) -> str:
    """The script with other numbers for these constants. Raises LookupError if it lacks one."""
    for name, value in constants.items():
        if not (number := script_constants(python).get(name)):
            raise LookupError(f"the script no longer sets {name} once, to a number")
        lines = python.encode().split(b"\n")  # columns count bytes
        line, new = lines[number.lineno - 1], f"{value:.12g}".encode()
        lines[number.lineno - 1] = line[: number.col_offset] + new + line[number.end_col_offset :]
        python = b"\n".join(lines).decode()
    return python
