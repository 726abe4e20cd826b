"""Run Octave or Python code under limits."""

from pyported.runners.installation import Octave, find_octave
from pyported.runners.model import Call, Failure, Job, Language, Outcome, Program
from pyported.runners.runner import Runner

__all__ = [
    "Call",
    "Failure",
    "Job",
    "Language",
    "Octave",
    "Outcome",
    "Program",
    "Runner",
    "find_octave",
]
