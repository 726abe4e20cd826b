"""Give Octave each workbook of a program in a form that it can load."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.resources import files as package_files

from pyported.runners.model import Call, Job, Outcome, Program
from pyported.values.binary import encode_file

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_READS_ONE = re.compile(rb"xlsread|readcell|readmatrix")
_SECONDS = 30


class WorkbookReader:
    """Reads each workbook once. ``run`` runs a job in the sandbox."""

    def __init__(self, run: Callable[[Program, Job], list[Outcome]]) -> None:
        self._run = run
        self._sheets = lru_cache(maxsize=8)(self._read)

    def with_sheets(self, files: Mapping[str, bytes]) -> Mapping[str, bytes]:
        """``files``, with NAME.sheets beside each workbook if some code may read it."""
        paths = [path for path in files if path.lower().endswith(WORKBOOKS)]
        if not paths or not any(_READS_ONE.search(files[p]) for p in files if p.endswith(".m")):
            return files
        return {**files, **{f"{path}.sheets": self._sheets(files[path]) for path in paths}}

    def _read(self, workbook: bytes) -> bytes:
        reader = package_files(__package__).joinpath("read_sheets.py").read_bytes()
        program = Program("python", {"read_sheets.py": reader, "workbook": workbook})
        [outcome] = self._run(program, Job("read_sheets.py:read_sheets", [Call(())], _SECONDS))
        if outcome.returned:
            return encode_file({"sheets": outcome.values[0]})
        return encode_file(
            {"problem": outcome.error.message if outcome.error else "it is too large"}
        )
