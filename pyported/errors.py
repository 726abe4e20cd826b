"""The errors pyported raises on purpose. Each message names the cause and, if any, the remedy."""


class PyportedError(Exception):
    """Base class. The command line prints these without a traceback and exits with status 2."""


class ArgumentError(PyportedError, ValueError):
    """A library function was given an argument it cannot use."""


class InputError(PyportedError, ValueError):
    """A file or folder cannot be read as what it should be, or is past a stated limit."""


class InputWarning(UserWarning):
    """A file was read, but a part of it was left out or is in doubt."""


class AssignmentError(InputError):
    """An assignment's description or reference solution is at fault."""


class DivergenceError(PyportedError, ArithmeticError):
    """An iteration blew up instead of converging."""


class SetupError(PyportedError):
    """Something this machine needs (Octave, the sandbox, an extra) is missing."""


class RunnerError(PyportedError):
    """Our own machinery failed while running code. Never the student's fault."""
