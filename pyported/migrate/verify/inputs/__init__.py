"""The inputs on which a function is traced and checked."""

from pyported.migrate.verify.inputs.input_set import Input, InputSet

__all__ = ["Input", "InputSet"]
