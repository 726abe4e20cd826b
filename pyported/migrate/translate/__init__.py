"""Turn traced Octave code into NumPy, by building Python's own tree."""

from pyported.migrate.translate.builtins import PROBED_ARGUMENTS
from pyported.migrate.translate.emit.module import Translator
from pyported.migrate.translate.model import Note, Refusal, Signature, Translation, Variable

__all__ = [
    "PROBED_ARGUMENTS",
    "Note",
    "Refusal",
    "Signature",
    "Translation",
    "Translator",
    "Variable",
]
