"""What ``verify`` concludes about each file, and ``output`` writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pyported.migrate.harness.recorded import RecordedTest
from pyported.migrate.sources.documents import Prose
from pyported.report.migration import FileNote, FileStatus

DRAFT_DRIVER = "draft_driver.m"


@dataclass(frozen=True)
class FileVerdict:
    status: FileStatus
    reason: str
    inputs: int = 0  # on how many the Python equals Octave
    input: str = ""  # the Octave call on which it differs
    line: int = 0  # of what was refused, or of the fault in a port that differs
    notes: tuple[FileNote, ...] = ()
    only_lines_missed: bool = False  # it would be verified if every line had run
    is_skeleton: bool = False  # it is starter code
    draft_call: str = ""  # lines of Octave for the user to complete, if no input was found


@dataclass(frozen=True)
class MigratedFile:
    name: str
    is_script: bool
    file_name: str  # of the original
    octave: str
    module: str
    python: str
    verdict: FileVerdict
    helpers: Sequence[str]  # what it imports from pyported.compat
    recordings: Sequence[RecordedTest]
    pictures: Sequence[str]  # a script's figures, as PNG files in base 64
    redrawn: Sequence[int]  # a script's sections that draw on a figure from an earlier one
    is_graded: bool  # it is one of the assignment's functions
    is_translated: bool  # if not, ``python`` is a stub or has holes
    starter: str | None = None  # the Python for students, if it was asked for and differs
    is_withheld: bool = False  # students get nothing of it
    port_file: str = ""  # the path of a port's Python in its folder
    holes: Sequence[int] = ()  # the lines of the original that the user is to translate
    is_unfinished: bool = False  # it cannot run, for the holes in it or in what it calls
    # ``output.layout`` sets these.
    source: str = ""  # the original's path
    is_notebook: bool = False
    prose: Sequence[Prose] | None = None  # of a live script or a notebook

    @property
    def path(self) -> str:
        """Of the Python, from its folder's place."""
        return self.module.replace(".", "/") + (".ipynb" if self.is_notebook else ".py")


@dataclass(frozen=True)
class MigratedFolder:
    place: str  # in the output folder: empty, or a path that ends in a slash
    files: Sequence[MigratedFile]
    data: Mapping[str, bytes]
    callers: Mapping[str, str]  # modules that pass function handles, which only the tests need
    # The place of each module that its files import from another folder.
    shared: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class MigratedCourse:
    title: str
    folders: Sequence[MigratedFolder]
    passed_over: Mapping[str, str]  # the reason for each path in the source
    octave: str  # the version that the Python was compared with
