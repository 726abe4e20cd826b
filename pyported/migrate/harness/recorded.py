"""What the generated tests call: Octave's recorded runs, against which they test the Python.

Users' tests import ``read_recordings``, use ``label``, ``difference`` and ``port_difference``, and
keep the JSONL files.
"""

from dataclasses import dataclass
from pathlib import Path

from . import codec
from .judge import judge
from .model import RECORDED, Trial
from .port_files import copy_of_port
from .run import run_trial

FORMAT = 3  # each only adds fields to the one before, with defaults that ask for nothing


@dataclass(frozen=True)
class RecordedTest:
    label: str
    trial: Trial
    plots: bool  # the code may plot
    data: list[str]  # the files that it may read
    renders: bool = True  # whether a script's figures are drawn, which is slow; it is not stored

    def difference(self, folder: Path) -> str:
        """How the Python in ``folder`` now differs from Octave; empty if it does not."""
        run = run_trial(folder, self.trial, self.plots, self.data)
        return judge(self.trial, run.observed).difference

    def port_difference(self, port: Path, folder: Path) -> str:
        """The same for the Python in ``port``, whose tests are in ``folder``."""
        with copy_of_port(port, folder, self.data) as copy:
            return self.difference(copy)


def recordings_text(tests: list[RecordedTest]) -> str:
    """The JSONL file: a header, then one test a line."""
    lines = [codec.dumps([test.label, test.trial, test.plots, test.data]) for test in tests]
    return "\n".join([codec.dumps({"format": FORMAT}), *lines, ""])


def read_recordings(folder: Path, module: str) -> list[RecordedTest]:
    """The tests that were recorded for a module of ``folder``."""
    path = folder / RECORDED / f"{module}.jsonl"
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    if codec.loads(header) not in [{"format": number} for number in range(1, FORMAT + 1)]:
        raise ValueError(f"{path} is from another version of pyported: migrate again")
    return [RecordedTest(*codec.loads(line)) for line in lines]
