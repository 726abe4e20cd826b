"""Translate traced Octave code to NumPy. docs/translator.md explains the stages."""

from pyported.migrate.translate.builtins import PROBED_ARGUMENTS
from pyported.migrate.translate.model import LineNote, Refusal, Signature, Translation
from pyported.migrate.translate.translator import Translator

__all__ = ["PROBED_ARGUMENTS", "LineNote", "Refusal", "Signature", "Translation", "Translator"]
