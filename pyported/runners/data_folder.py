"""Run Python in the folder that holds its data, as its author did.

That folder is read-only, so the first write moves the process to a copy. Copying for every job
would be slow, and a worker on which a job has left files has to be replaced.
"""

import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_NO_DESCRIPTOR = -1
_CHANGES = frozenset({"os.mkdir", "os.remove", "os.rename", "os.symlink", "subprocess.Popen"})


def enter_data_folder(root: Path, folder: Path) -> None:
    """Make ``folder`` the current one, if the program under ``root`` has any data."""
    if _has_data(root):
        os.chdir(folder)


@cache
def _has_data(root: Path) -> bool:
    names = (name for _, _, names in os.walk(root) for name in names)
    if all(name.lower().endswith((".py", ".ipynb")) for name in names):
        return False
    sys.addaudithook(lambda event, args: _before(event, args, root))
    return True


def _before(event: str, args: tuple[Any, ...], root: Path) -> None:
    if not (event in _CHANGES or (event == "open" and args[2] & _WRITING)):
        return
    if event.startswith("os.") and args[-1] != _NO_DESCRIPTOR:
        return  # the path starts from an open folder, as when a temporary one is removed
    path = args[1] if event == "os.symlink" else args[0]
    if not isinstance(path, str | os.PathLike):
        return
    is_relative = event == "subprocess.Popen" or not Path(path).is_absolute()
    if is_relative and Path.cwd().is_relative_to(root):
        copy = Path(tempfile.mkdtemp(), root.name)
        shutil.copytree(root, copy)
        os.chdir(copy / Path.cwd().relative_to(root))
