"""The reference on its own, and its correspondence with the ports."""

import ast
import inspect
import os
import re
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

import pyported
from pyported.runners import find_octave
from tests.parity.reference import OCTAVE_REF

TOPICS = sorted(folder.name for folder in OCTAVE_REF.glob("*/"))
PACKAGE = Path(pyported.__file__).parent


def octave_functions():
    return {f"{file.parent.name}/{file.stem}" for file in OCTAVE_REF.glob("*/*.m")}


def python_functions():
    found = {"optimize/fmincg": pyported.fmincg}
    for file in PACKAGE.glob("ports/*.py"):
        if file.stem != "arguments":
            module = import_module(f"pyported.ports.{file.stem}")
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if function.__module__ == module.__name__ and not name.startswith("_"):
                    found[f"{file.stem}/{name}"] = function
    return found


@pytest.mark.parity
@pytest.mark.parametrize("topic", TOPICS)
def test_embedded_tests_pass(octave, topic):
    octave.push("files", tuple(map(str, sorted((OCTAVE_REF / topic).glob("*.m")))))
    log = []
    octave.eval(
        "addpath(fileparts(files{1})); clear predict; failed = {'none'};"
        "for file = files(:)';"
        "  [passed, total] = test(file{1}, 'quiet', stdout);"
        "  if total == 0 || passed < total; failed{end + 1} = file{1}; end;"
        "end; failed = strjoin(failed);",
        stream_handler=log.append,
    )
    assert octave.pull("failed") == "none", "\n".join(log)


def test_no_function_exists_on_one_side_only():
    assert octave_functions() == python_functions().keys()


@pytest.mark.parametrize("function", sorted(octave_functions()))
def test_ports_keep_the_arguments_and_their_order(function):
    header = re.search(r"\((.*?)\)", (OCTAVE_REF / f"{function}.m").read_text(), re.DOTALL)[1]
    renamed = {"lambda": "lambda_", "varargin": "args"}
    names = [renamed.get(name, name) for name in re.findall(r"\w+", header)]
    parameters = inspect.signature(python_functions()[function]).parameters.values()
    assert [p.name for p in parameters if p.kind != p.KEYWORD_ONLY] == names


def test_every_port_is_a_typed_top_level_name():
    ports = python_functions()
    del ports["neural/predict"]
    for function, port in ports.items():
        assert getattr(pyported, function.split("/")[1]) is port
    stub = ast.parse((PACKAGE / "__init__.pyi").read_text())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    typed = {
        alias.asname: getattr(import_module(node.module), alias.name)
        for node in imports
        for alias in node.names
    }
    assert typed == {name: getattr(pyported, name) for name in pyported.__all__}


def test_the_manual_lists_every_function():
    page = (OCTAVE_REF.parent / "docs" / "ports.md").read_text()
    assert [name for name in octave_functions() if f"{name.split('/')[1]}(" not in page] == []


@pytest.mark.parity
def test_the_driver_runs_from_any_folder(tmp_path):
    data = OCTAVE_REF.parent / "examples/data/sensors.csv"
    octave = find_octave()
    command = [octave.executable, "-qfH", OCTAVE_REF / "driver.m", data, "3"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | octave.env, text=True)
    x1, x2, y = pyported.load(data).T
    _, J, _ = pyported.trainLogisticReg(pyported.mapFeature(x1, x2), y, 3)
    assert float(re.match(r"cost (\S+),", printed)[1]) == pytest.approx(J, abs=2e-6)
