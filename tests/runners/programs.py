import time
from pathlib import Path
from textwrap import dedent, indent

import psutil

from pyported.runners import Call, Job, Program


def octave(runner, body, *args, seconds=5, files=None):
    """The outcome of an Octave function with this body, which sets y."""
    program = Program(
        "octave", {"f.m": f"function y = f(x)\n{body}\nend".encode(), **(files or {})}
    )
    return runner.run(program, [Job("f", [Call(args)], seconds)])[0][0]


def python(runner, body, *args, seconds=5):
    """The outcome of a Python function with this body."""
    text = "import ctypes, os, pathlib, resource, signal, socket, sys, time\n"
    text += f"def f(x=None):\n{indent(dedent(body), '    ')}"
    program = Program("python", {"f.py": text.encode()})
    return runner.run(program, [Job("f.py:f", [Call(args)], seconds)])[0][0]


def value(outcome):
    assert outcome.returned, outcome
    (result,) = outcome.values
    return result if isinstance(result, str) else result.item()


def box_of(pid):
    """The temporary folder of that process's only worker."""
    opened = [Path(file.path) for file in psutil.Process(pid).open_files()]
    (results,) = [path for path in opened if path.name == "results"]
    return results.parent.parent


def sleepers(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", marker]]


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
