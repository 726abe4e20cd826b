"""Score mh-python, the most accurate other translator, on the same functions and inputs.

It gets every advantage: ordinary inputs only, the better of two ways of passing numbers, and its
siblings loaded for it. Its output runs only in the sandbox.
"""

import pickle
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from pyported.migrate.sources import Folder
from pyported.migrate.verify.inputs import Input
from pyported.runners import Call, Job, Outcome, Program
from pyported.values.compare import difference
from pyported.values.convert import to_octave
from pyported.values.tolerance import Tolerance

INPUTS = 3
ROOT = Path(__file__).parents[2]

ENTRY = b"""
import importlib, pathlib
import numpy as np

def run(name, whole_as_int, *args):
    array_class = importlib.import_module("mat2py.core._internal.array").MatArray
    namespace = {"__builtins__": importlib.import_module("builtins")}
    for path in sorted(pathlib.Path(__file__).with_name("translated").glob("*.py")):
        try:
            exec(compile(path.read_text(), str(path), "exec"), namespace)
        except Exception:
            pass

    def converted(value):
        if isinstance(value, str):
            return value
        is_whole = bool(np.all(value == np.round(value.astype(float))))
        if value.size == 1:
            return int(value.item()) if is_whole else value.item()
        return (value.astype(int) if is_whole and whole_as_int else value).view(array_class)

    returned = namespace[name](*map(converted, args))
    return tuple(map(np.array, returned if isinstance(returned, tuple) else [returned]))
"""


def right_in_peer(venv: Path, folder: Folder, inputs: Mapping[str, Sequence[Input]]) -> set[str]:
    """The functions that the peer gets right. ``venv`` has mh-python, mat2py and psutil."""
    chosen = [[p for p in found if p.origin == "given"][:INPUTS] for found in inputs.values()]
    calls = [
        Call((item.function, whole_as_int, *map(to_octave, item.case.args)))
        for ordinary in chosen
        for whole_as_int in (False, True)
        for item in ordinary
    ]
    request = pickle.dumps((translated(venv, folder), [Job("entry.py:run", calls, 60)]))
    command = [venv / "bin/python", "-m", "benchmarks.migration.peer_sandbox"]
    done = subprocess.run(command, input=request, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    outcomes = iter(pickle.loads(done.stdout)[0])
    right = set()
    for name, ordinary in zip(inputs, chosen, strict=True):
        ways = [[agrees(item, next(outcomes)) for item in ordinary] for _ in range(2)]
        if ordinary and any(map(all, ways)):
            right.add(name)
    return right


def translated(venv: Path, folder: Folder) -> Program:
    with tempfile.TemporaryDirectory() as scratch:
        for name in folder.wanted:
            Path(scratch, f"{name}.m").write_text(folder.originals[name][1], encoding="utf-8")
            options = ["--python-alongside", "--single", "--octave", "--input-encoding", "utf-8"]
            command = [venv / "bin/mh_python", *options, f"{name}.m"]
            subprocess.run(command, cwd=scratch, capture_output=True)
        made = {f"translated/{p.name}": p.read_bytes() for p in Path(scratch).glob("*.py")}
    return Program("python", made | {"entry.py": ENTRY})


def agrees(item: Input, outcome: Outcome) -> bool:
    expected = item.run.observed.outputs
    if len(outcome.values) != len(expected):
        return False
    pairs = zip(expected, outcome.values, strict=True)
    return not any(difference(want, got, Tolerance(1e-7, 1e-9)) for want, got in pairs)
