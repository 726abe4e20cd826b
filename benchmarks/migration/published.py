"""Run a translated driver as a user would, with nothing replayed, and read its numbers."""

import re
from pathlib import Path

from pyported.migrate.model import MigratedFolder
from pyported.migrate.output.helpers import helper_modules
from pyported.runners import Call, Job, Program, Runner

# The course's drivers whose data is public, and the figures that its handouts or scripts give.
PUBLISHED = {
    "ex1": ["32.07", "-3.6303", "1.1664"],
    "ex1_multi": [],
    "ex2": ["0.693", "-12.0092", "-11.2628", "0.203", "-25.161", "0.776", "89.0"],
    "ex2_reg": ["0.693", "83.1"],
    "ex5": ["303.993192", "-15.303016", "598.250744"],
    "ex6": ["0.324652"],
    "ex6_spam": ["1899", "45"],
    "ex7": ["2.428301", "3.157924", "5.813503", "2.633656", "7.119387", "3.616684"],
    "ex8": ["8.99e-05", "0.875000", "1.38e-18", "0.615385", "117"],
    "ex8_cofi": ["22.22", "31.34"],
}

ENTRY = b"""
import contextlib, importlib, io, os, pathlib, runpy, shutil, sys

def run(module):
    shutil.copytree(pathlib.Path(__file__).with_name("translated"), "work")
    os.chdir("work")
    sys.path.insert(0, ".")
    importlib.import_module("builtins").input = lambda prompt="": ""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(module + ".py", run_name="__main__")
    return printed.getvalue()
"""
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")


def python_files(folder: MigratedFolder) -> dict[str, bytes]:
    """The translations, and the helpers that they import."""
    texts = {f"{item.module}.py": item.python for item in folder.files}
    texts |= helper_modules([folder], Path("/nonexistent"), starter=False)
    return {name: text.encode() for name, text in texts.items()}


def printed_by(runner: Runner, folder: MigratedFolder, module: str, seconds: float) -> str | None:
    """None unless it runs to its end."""
    files = python_files(folder) | dict(folder.data)
    program = {f"translated/{name}": contents for name, contents in files.items()}
    job = Job("entry.py:run", [Call((module,))], seconds)
    [[outcome]] = runner.run(Program("python", program | {"entry.py": ENTRY}), [job])
    return outcome.values[0] if outcome.returned else None


def figures_shown(driver: str, printed: str, source: str) -> set[str]:
    """Drivers print the expected values too, so a figure counts only beyond those in the source."""
    shown = set()
    literal = NUMBER.findall(" ".join(re.findall(r"^[^%\n]*'.*'", source, re.MULTILINE)))
    for figure in PUBLISHED[driver]:
        digits = len(figure.partition("e")[0].partition(".")[2])
        style = f".{digits}{'e' if 'e' in figure else 'f'}"

        def count(numbers: list[str], figure: str = figure, style: str = style) -> int:
            return sum(format(float(number), style) == figure for number in numbers)

        if count(NUMBER.findall(printed)) > count(literal):
            shown.add(figure)
    return shown
