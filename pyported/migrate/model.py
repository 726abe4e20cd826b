"""What came of migrating each file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pyported.migrate.harness.recorded import RecordedTest
from pyported.report.migration import FileNote, FileStatus


@dataclass(frozen=True)
class Verdict:
    status: FileStatus
    reason: str
    inputs: int = 0  # on which it equals Octave
    input: str = ""  # the Octave call on which it differs
    line: int = 0  # of what was refused
    notes: tuple[FileNote, ...] = ()
    only_lines_missed: bool = False
    is_skeleton: bool = False


@dataclass(frozen=True)
class Migrated:
    name: str
    is_script: bool
    file_name: str
    octave: str
    module: str
    python: str
    verdict: Verdict
    helpers: Sequence[str] = ()  # from pyported.compat
    recordings: Sequence[RecordedTest] = ()
    pictures: Sequence[str] = ()
    redrawn: Sequence[int] = ()
    is_graded: bool = False
    is_translated: bool = True
    starter: str | None = None  # the Python for students, if it was asked for and differs


@dataclass(frozen=True)
class MigratedFolder:
    place: str
    files: Sequence[Migrated]
    data: Mapping[str, bytes] = field(default_factory=dict)
    # Translated callers that pass function handles, which only the tests need.
    callers: Mapping[str, str] = field(default_factory=dict)
