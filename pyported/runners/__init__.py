"""Run Octave or Python code under limits."""

from pyported.runners.installation import Octave, find_octave
from pyported.runners.model import SCRIPT, Call, Failure, Job, Language, Outcome, Program
from pyported.runners.records import read_outcome
from pyported.runners.runner import Runner

__all__ = [
    "SCRIPT",
    "Call",
    "Failure",
    "Job",
    "Language",
    "Octave",
    "Outcome",
    "Program",
    "Runner",
    "find_octave",
    "read_outcome",
]
