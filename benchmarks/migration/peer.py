"""Score mh-python, the most accurate other translator, on the same functions and inputs.

It gets every advantage: ordinary inputs only, the better of two ways of passing numbers, and its
siblings loaded for it. Its output runs only in the sandbox.
"""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pyported.migrate.inputs import Probe
from pyported.migrate.sources import Folder
from pyported.runners import Call, Job, Program, Runner
from pyported.values.compare import difference
from pyported.values.convert import to_octave

INPUTS = 3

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


class Peer:
    def __init__(self, environment: Path) -> None:
        self.command = environment / "bin/mh_python"
        [packages] = environment.glob("lib/python*/site-packages")
        self.runtime = {
            str(path.relative_to(packages)): path.read_bytes()
            for package in ("mat2py", "executing")
            for path in (packages / package).rglob("*.py")
        }

    def program(self, folder: Folder) -> Program:
        with tempfile.TemporaryDirectory() as scratch:
            for name in folder.wanted:
                Path(scratch, f"{name}.m").write_text(folder.originals[name][1], encoding="utf-8")
            options = ["--python-alongside", "--single", "--octave", "--input-encoding", "utf-8"]
            subprocess.run([self.command, *options, "."], cwd=scratch, capture_output=True)
            made = {f"translated/{p.name}": p.read_bytes() for p in Path(scratch).glob("*.py")}
        return Program("python", self.runtime | made | {"entry.py": ENTRY})

    def is_right(self, runner: Runner, program: Program, probes: Sequence[Probe]) -> bool:
        ordinary = [probe for probe in probes if probe.origin == "given"][:INPUTS]
        calls = [
            Call((probe.function, whole_as_int, *map(to_octave, probe.case.args)))
            for whole_as_int in (False, True)
            for probe in ordinary
        ]
        [outcomes] = runner.run(program, [Job("entry.py:run", calls, 20)])
        right = [
            outcome.returned
            and len(outcome.values) == len(probe.run.observed.outputs)
            and not any(
                difference(want, got, 1e-7, 1e-9)
                for want, got in zip(probe.run.observed.outputs, outcome.values, strict=True)
            )
            for probe, outcome in zip(ordinary * 2, outcomes, strict=True)
        ]
        return bool(ordinary) and (all(right[: len(ordinary)]) or all(right[len(ordinary) :]))
