"""What the generated tests call: Octave's recorded runs, to hold the Python to without Octave."""

from dataclasses import dataclass
from pathlib import Path

from . import codec
from .judge import judge
from .model import RECORDED, Trial
from .run import attempt

FORMAT = 1


@dataclass(frozen=True)
class Recording:
    label: str
    trial: Trial
    draws: bool
    data: list[str]

    def difference(self, folder: Path) -> str:
        """How the Python in ``folder`` now differs from Octave; empty if it does not."""
        return judge(
            self.trial, attempt(folder, self.trial, self.draws, self.data).observed
        ).difference


def recordings_text(recordings: list[Recording]) -> str:
    lines = [codec.dumps([item.label, item.trial, item.draws, item.data]) for item in recordings]
    return "\n".join([codec.dumps({"format": FORMAT}), *lines, ""])


def read_recordings(folder: Path, module: str) -> list[Recording]:
    path = folder / RECORDED / f"{module}.jsonl"
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    if codec.loads(header) != {"format": FORMAT}:
        raise ValueError(f"{path} is from another version of pyported: migrate again")
    return [Recording(*codec.loads(line)) for line in lines]
