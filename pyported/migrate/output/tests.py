"""A pytest file that tests the Python against Octave's recorded values."""

import re

from pyported.migrate.harness.model import RECORDED
from pyported.migrate.harness.recorded import recordings_text
from pyported.migrate.model import MigratedFolder
from pyported.migrate.translate.tidy import tidy

_HEAD = '''\
"""The Python against values recorded from Octave. Run with pytest; Octave is not needed."""

from pathlib import Path

import pytest

from pyported.migrate.harness.recorded import read_recordings

HERE = Path(__file__).parent
{port}


def recorded(module):
    cases = read_recordings(HERE, module)
    return pytest.mark.parametrize("case", cases, ids=[case.label for case in cases])
'''
_TEST = """
@recorded({module!r})
def test_{name}(case):
    assert case.{difference} == ""
"""
_SKIP = """
def test_{name}():
    pytest.skip({reason!r})
"""


def test_files(folder: MigratedFolder, port: str = "") -> dict[str, str | bytes]:
    """The test module and the files that it reads, by their paths from the folder.

    ``port`` is the path from there to the Python, if pyported did not write it.
    """
    files: dict[str, str | bytes] = {}
    text = _HEAD.format(port=f"PYTHON = HERE / {port!r}" if port else "")
    difference = "port_difference(PYTHON, HERE)" if port else "difference(HERE)"
    for item in folder.files:
        verdict, name = item.verdict, item.module.replace(".", "_")
        if item.recordings and (verdict.inputs or verdict.status == "differs"):
            files[f"{RECORDED}/{item.module}.jsonl"] = recordings_text(list(item.recordings))
            text += _TEST.format(name=name, module=item.module, difference=difference)
        else:
            text += _SKIP.format(name=name, reason=f"{verdict.status}: {verdict.reason}")
    files |= {f"{RECORDED}/{module}.py": caller for module, caller in folder.callers.items()}
    # pytest cannot collect two files of one name.
    subject = "port" if port else "migration"
    name = "test_" + re.sub(r"\W", "_", folder.place.rstrip("/") or subject)
    taken = {item.module for item in folder.files}
    while name in taken:
        name += "_"
    return files | {f"{name}.py": tidy({name: text})[name]}
