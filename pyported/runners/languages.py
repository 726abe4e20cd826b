"""What differs between an Octave worker and a Python one."""

import os
import pickle
import shutil
import site
import sys
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from pyported.runners.installation import Octave
from pyported.runners.matlab import library
from pyported.runners.model import Job
from pyported.runners.plotting import stand_in_bodies
from pyported.runners.sandbox import PACKAGE
from pyported.values.binary import encode_file, encode_variable

REFUSED_FUNCTIONS = {
    "exit": "exit would end Octave: use return",
    "quit": "quit would end Octave: use return",
    "input": "input waits for the keyboard, and nobody is there",
}

# All of pyported that sandboxed code can import. None of it holds an answer.
_SHARED_MODULES = (
    *("__init__.py", "errors.py", "values", "files", "optimize", "loading", "compat"),
    *("syntax/__init__.py", "syntax/errors.py", "syntax/python.py"),
    *("syntax/python_effects.py", "syntax/python_reads.py", "syntax/python_slice.py"),
    *("runners/data_folder.py", "runners/own_modules.py", "runners/time_limit.py"),
    *("runners/inside", "runners/error_record.py", "runners/loader.py", "runners/older_numpy.py"),
    *("observe/model.py", "observe/series.py", "observe/snapshot.py", "observe/task.py"),
    *("observe/python", "migrate/__init__.py", "migrate/harness"),
)


class Interpreter(Protocol):
    """How to start one language's server, and how to write a job for it."""

    name: str
    threads: int  # that the server has

    @property
    def installed(self) -> Sequence[Path]:
        """The folders that the sandbox must show.

        Never a whole prefix: that may be ``~/.local`` or a project, which hold private files.
        """

    def install(self, box: Path) -> None:
        """Copy the server and what it needs into a new box, given by its real path."""

    def command(self, box: str) -> list[str]: ...

    def environment(self, box: str) -> Mapping[str, str]: ...

    def encode(self, job: Job, forget: Collection[str]) -> bytes:
        """``forget`` names files that the process may have read before they changed."""


class OctaveInterpreter:
    name = "Octave"
    threads = 2  # one waits for signals

    def __init__(self, octave: Octave) -> None:
        self._octave = octave
        self._encoded: WeakKeyDictionary[Job, bytes] = WeakKeyDictionary()

    @property
    def installed(self) -> Sequence[Path]:
        folders = ("bin", "lib", "lib64", "libexec", "share/octave")
        return [self._octave.prefix / folder for folder in folders]

    def install(self, box: Path) -> None:
        stubs = box / "stubs"
        stubs.mkdir()
        for file in (PACKAGE / "runners/inside").glob("*.m"):
            shutil.copy(file, stubs)
        library.install(box / "matlab")
        bodies = stand_in_bodies()
        bodies |= {name: f'error ("{why}");' for name, why in REFUSED_FUNCTIONS.items()}
        for name, body in bodies.items():
            (stubs / f"{name}.m").write_text(f"function varargout = {name} (varargin)\n{body}\n")

    def command(self, box: str) -> list[str]:
        quiet = ["--no-history", "--norc", "--quiet", "--no-window-system", "--no-line-editing"]
        start = 'warning ("off", "all"); addpath ([getenv("PYPORTED_BOX") "/stubs"]);'
        start += ' addpath ([getenv("PYPORTED_BOX") "/matlab"], "-end");'
        return [str(self._octave.executable), *quiet, "--eval", f"{start} pyported_serve"]

    def environment(self, box: str) -> Mapping[str, str]:
        return {
            **self._octave.env,
            # Symbols are then looked up once in the server, instead of anew in every child.
            "LD_BIND_NOW": "1",
            # Octave allocates for every value. With glibc's usual 7, it takes a sixth longer.
            "GLIBC_TUNABLES": "glibc.malloc.tcache_count=1000",
        }

    def encode(self, job: Job, forget: Collection[str]) -> bytes:
        if job not in self._encoded:
            calls = np.empty((3, len(job.calls)), object)  # columns for __pyported_call__
            for column, call in enumerate(job.calls):
                calls[0, column] = job.function
                calls[1, column] = call.nargout
                calls[2, column] = call.args
            self._encoded[job] = encode_file({"calls": calls})
        stale = [name.removesuffix(".m") for name in forget if name.endswith(".m")]
        return self._encoded[job] + (encode_variable("stale", stale) if stale else b"")


class PythonInterpreter:
    name = "Python"
    threads = 1

    def __init__(self, preload: Sequence[str]) -> None:
        self._preload = preload

    @property
    def installed(self) -> Sequence[Path]:
        program = Path(sys.executable)
        prefixes = [Path(sys.prefix), Path(sys.base_prefix), program.resolve().parent.parent]
        names = ("bin", "lib", "lib64", "pyvenv.cfg")
        paths = [prefix / name for prefix in prefixes for name in names]
        if program.is_symlink():
            paths.append((program.parent / program.readlink()).parent)
        if site.ENABLE_USER_SITE:
            paths.append(Path(site.getusersitepackages()))
        return paths

    def install(self, box: Path) -> None:
        for name in _SHARED_MODULES:
            source = PACKAGE / name
            # With its bytecode, or each worker would compile the module again.
            for path in (source, *source.parent.glob(f"__pycache__/{source.stem}.*.pyc")):
                copy = box / "lib" / "pyported" / path.relative_to(PACKAGE)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if path.is_dir():
                    shutil.copytree(path, copy)
                else:
                    shutil.copy2(path, copy)

    def command(self, box: str) -> list[str]:
        server = ["-m", "pyported.runners.inside.server", *self._preload]
        return [sys.executable, "-B", "-P", "-X", "utf8", *server]

    def environment(self, box: str) -> Mapping[str, str]:
        environment = {
            "PYTHONPATH": f"{box}/lib",
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": site.getuserbase(),
            "MPLBACKEND": "Agg",
        }
        if sys.platform == "linux" and sys.base_prefix != "/usr":
            # Without /proc, a relocatable Python cannot find its own libraries.
            environment["LD_LIBRARY_PATH"] = os.fspath(Path(sys.base_prefix, "lib"))
        return environment

    def encode(self, job: Job, forget: Collection[str]) -> bytes:
        calls = [(call.args, call.nargout) for call in job.calls]
        overrides = {name: _PickledByValue(value) for name, value in job.overrides.items()}
        return pickle.dumps((job.function, calls, overrides))


class _PickledByValue:
    """Unpickles as the value, even where the module that defined it cannot be imported."""

    def __init__(self, value: object) -> None:
        self._pickled = _pickle_function(value) if callable(value) else pickle.dumps(value)

    def __reduce__(self) -> tuple[object, ...]:
        return pickle.loads, (self._pickled,)


@lru_cache(maxsize=256)
def _pickle_function(function: object) -> bytes:
    import cloudpickle

    shared = {name.partition("/")[0].removesuffix(".py") for name in _SHARED_MODULES}
    for name, module in list(sys.modules.items()):
        if name.startswith("pyported.") and name.split(".")[1] not in shared:
            cloudpickle.register_pickle_by_value(module)
    return bytes(cloudpickle.dumps(function))
