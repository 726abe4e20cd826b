"""Describe a Python error inside the sandbox, as ``__pyported_call__.m`` does an Octave one."""

import os
import sys
import traceback

import numpy as np

from pyported.values import Struct

# Read now, as the code that is run may change the environment.
_FOLDER = f"{os.environ.get('PYPORTED_BOX')}/code/"


def error_record(error: BaseException) -> Struct:
    """The struct that ``read_outcome`` turns into a ``Failure``."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames][::-1]
    # Where Python is installed would give away the teacher's user name.
    message = str(error).replace(f"{sys.prefix}/", "").replace(f"{sys.base_prefix}/", "")
    if isinstance(error, SyntaxError):
        places.insert(0, (error.filename or "", error.lineno or 0))
        message = error.msg
    return {
        "message": f"{type(error).__name__}: {message}",
        "identifier": type(error).__name__,
        "folder": _FOLDER,
        "files": [file for file, _ in places],
        "lines": np.array([line for _, line in places]),
    }
