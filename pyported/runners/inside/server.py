"""Serve Python jobs, as the package's docstring describes."""

import gc
import importlib
import os
import pickle
import platform
import random
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pyported.errors import ArgumentError
from pyported.files.text import decode_text
from pyported.runners.data_folder import enter_data_folder
from pyported.runners.error_record import error_record
from pyported.runners.loader import HARNESS, Project
from pyported.syntax.python import read_top_level
from pyported.syntax.python_slice import Slice
from pyported.values import Value
from pyported.values.binary import encode_variable
from pyported.values.binary.layout import HEADER
from pyported.values.convert import from_python, to_python
from pyported.values.fingerprint import fingerprint

_TOP_LEVEL_SECONDS = 1.5  # for the statements that a function depends on, apart from imports


def serve() -> None:
    box = Path(os.environ["PYPORTED_BOX"])
    forks = os.environ["PYPORTED_FORK"] == "1"
    _warm_up()
    gc.freeze()  # or each child's collector would copy the pages it inherits
    os.write(1, f"ready {platform.python_version()}\n".encode())
    child = 0
    while order := os.read(0, 1):
        if order == b"i":
            _import_named()
            continue
        if order in b"re":
            if order == b"e":
                os.kill(child, signal.SIGTERM)
            os.kill(child, signal.SIGCONT)
        elif forks:
            child = os.fork()
        if child == 0:
            _be_child(box, forks)
        os.write(1, _wait_for(child))


def _warm_up() -> None:
    """Load here what Python loads on first use, so that the children need not."""
    decode_text(b"")
    for _ in range(30):  # often enough for Python to have specialised the bytecode
        source = read_top_level("import a\ndef f(x): return a.b(x) @ x / 2", "")
        Slice(source, "f", own_modules=lambda *_: [], is_supplied=lambda *_: False)
        matrix = to_python(np.eye(2))
        _record("", (np.log(np.exp(matrix @ matrix)).mean(), matrix > 0), 2)
    np.random.seed(0)
    for module in ("cloudpickle", *sys.argv[1:]):  # a job's overrides are pickled by it
        importlib.import_module(module)


def _import_named() -> None:
    name = b"".join(iter(lambda: os.read(0, 1).strip(), b""))
    gc.disable()  # an import leaves little garbage
    with suppress(Exception):  # a job that needs the module will meet the error itself
        importlib.import_module(name.decode())
    gc.freeze()
    gc.enable()
    os.write(1, b"imported\n")


def _be_child(box: Path, pauses: bool) -> None:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        run_job(box)
        while pauses:
            os.kill(os.getpid(), signal.SIGSTOP)
            run_job(box)
    finally:
        os._exit(0)


def _wait_for(child: int) -> bytes:
    _, status = os.waitpid(child, os.WUNTRACED)
    if os.WIFSTOPPED(status):
        return b"paused\n"
    if os.waitstatus_to_exitcode(status) == -signal.SIGKILL:
        return b"killed\n"
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return b"clean\n"
    return b"dirty\n"


def run_job(box: Path) -> None:
    try:
        target, calls, overrides = pickle.loads((box / "job").read_bytes())
        file, _, name = target.rpartition(":")
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        np.random.seed(0)
        random.seed(0)
        sys.path.insert(0, str((box / "code" / file).parent))
        project = Project(box / "code", file, overrides, _TOP_LEVEL_SECONDS)
        enter_data_folder(project.root, project.main_file.parent)
    except Exception as error:
        (box / "results").write_bytes(HEADER + encode_variable("not_started", repr(error)))
        return
    with (box / "results").open("ab", buffering=0) as results:
        results.write(HEADER)
        for args, nargout in calls:
            try:
                with project.own_work():
                    given = tuple(map(to_python, args))
                    before = fingerprint(given)
                seen: list[Value] = []
                if HARNESS in overrides:
                    returned, *seen = overrides[HARNESS](project, name, given)
                else:
                    returned = project.function(name)(*given)
                with project.own_work():
                    is_odd = fingerprint(given) != before or not _is_ordinary(returned)
                label = "mutated_or_odd_type" if is_odd else "record"
                record = _record(label, returned, nargout, *seen)
            except BaseException as error:  # sys.exit() too costs only this call
                record = encode_variable("record", error_record(error))
            if project.doubts:
                results.write(encode_variable("doubts", "\n".join(project.doubts)))
            results.write(record)


def _is_ordinary(returned: Any) -> bool:
    """Whether it holds only numbers and true arrays, and no list, ``np.matrix`` or the like."""
    if isinstance(returned, tuple):
        return all(map(_is_ordinary, returned))
    plain_array = type(returned) is np.ndarray and not returned.dtype.hasobject
    return plain_array or isinstance(returned, int | float | np.generic)


def _record(label: str, returned: Any, nargout: int, *seen: Value) -> bytes:
    try:
        return encode_variable(label, [*_outputs(returned, nargout), *seen])
    except (ArgumentError, RecursionError):
        kinds = returned if isinstance(returned, tuple) else [returned]
        listed = ", ".join(type(value).__name__ for value in kinds[:10])
        raise TypeError(f"what it returns ({listed}) is not plain numbers or arrays") from None


def _outputs(returned: Any, nargout: int) -> list[Value]:
    if returned is None:
        return []
    several = isinstance(returned, tuple) or (isinstance(returned, list) and nargout > 1)
    return [from_python(value) for value in (returned if several else [returned])]


if __name__ == "__main__":
    serve()
