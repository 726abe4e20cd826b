"""Turn traced Octave code into NumPy, by building Python's own tree."""

from pyported.migrate.translate import builtins
from pyported.migrate.translate.emit.module import Translator
from pyported.migrate.translate.model import Note, Refusal, Signature, Translation, Variable

__all__ = ["Note", "Refusal", "Signature", "Translation", "Translator", "Variable", "builtins"]
