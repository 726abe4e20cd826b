"""A pytest file that tests the Python against Octave's recorded values."""

import re

from pyported.migrate.harness.model import RECORDED
from pyported.migrate.harness.recorded import recordings_text
from pyported.migrate.model import MigratedFile, MigratedFolder
from pyported.migrate.translate.emit.python.printer import LINE_WIDTH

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

@recorded("{module}")
def test_{name}(case):
    assert case.{difference} == ""
"""
_SKIP = """

def test_{name}():
    pytest.skip({reason})
"""


def test_module(folder: MigratedFolder, port: str, subject: str) -> tuple[str, str]:
    """The name and the text of the folder's pytest file. ``subject`` names that of the top folder.

    ``port`` is the path from the folder to the Python that pyported did not write.
    """
    has_port = any(item.port_file for item in folder.files)
    text = _HEAD.format(port=f"PYTHON = HERE / {_quoted(port)}\n" if has_port else "")
    for item in folder.files:
        name = item.module.replace(".", "_")
        if _is_tested(item):
            difference = "port_difference(PYTHON, HERE)" if item.port_file else "difference(HERE)"
            text += _TEST.format(name=name, module=item.module, difference=difference)
        else:
            reason = _quoted(f"{item.verdict.status}: {item.verdict.reason}")
            if len(f"    pytest.skip({reason})") > LINE_WIDTH:
                reason = f"\n        {reason}\n    "
            text += _SKIP.format(name=name, reason=reason)
    # pytest cannot collect two files of one name.
    name = "test_" + re.sub(r"\W", "_", folder.place.rstrip("/") or subject)
    taken = {item.module for item in folder.files}
    while name in taken:
        name += "_"
    return f"{name}.py", text


def recorded_files(folder: MigratedFolder) -> dict[str, str]:
    """What the tests read, by its path from the folder."""
    files = {
        f"{RECORDED}/{item.module}.jsonl": recordings_text(list(item.recordings))
        for item in filter(_is_tested, folder.files)
    }
    return files | {f"{RECORDED}/{module}.py": caller for module, caller in folder.callers.items()}


def _is_tested(item: MigratedFile) -> bool:
    was_compared = item.verdict.inputs or item.verdict.status == "differs"
    return bool(item.recordings and (was_compared or item.is_unfinished))


def _quoted(text: str) -> str:
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'
