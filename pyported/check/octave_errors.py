"""Say what an Octave error means, where its own words would puzzle a student."""

import re
import unicodedata

from pyported.check.octave_source import read_source
from pyported.runners import Failure
from pyported.syntax.lexer import TRIVIA, scan
from pyported.syntax.octave import code_tokens

_INVALID_CALL = re.compile(r"Invalid call to (\w+)")
_UNSET_OUTPUT = re.compile(r"element number (\d+) undefined in return list")
# What a word processor, a PDF or another keyboard layout puts in the place of ASCII.
_LOOK_ALIKES = {
    "'": "\u2018\u2019\u2032\u00b4",
    '"': "\u201c\u201d\u201e",
    "-": "\u2212\u2013\u2014",
}
_LOOK_ALIKES |= {"*": "\u00d7\u2217\u00b7", "^": "\u02c6", "~": "\u223c\u02dc", "/": "\u00f7\u2044"}


def plain_message(failure: Failure, code: str) -> str:
    """One line on the failure. ``code`` is the text of its file, if that is the student's."""
    message = failure.message.partition("\n")[0]
    if message.startswith("invalid call to script"):
        if failure.file and not any(code_tokens(code)):
            return f"{failure.file} has no code in it"
        return f"{message}: only comments may come before the `function` line"
    if failure.identifier == "Octave:parse-error" and (stray := _stray_character(code)):
        return f"{message}: {stray}"
    if not failure.file and (unset := _UNSET_OUTPUT.match(message)):
        return f"Output number {unset[1]} has not been given a value. Is it set in every branch?"
    called = _INVALID_CALL.match(message)
    if called and called[1] in read_source(code).variables:
        return (
            f"{called[1]} has not been given a value, so Octave took it for its own function "
            f"{called[1]}. Is it set before it is used or returned, in every branch?"
        )
    return message


def _stray_character(code: str) -> str:
    """Describes the first character outside comments and strings that is not ASCII."""
    for token in scan(code):
        if token.kind in TRIVIA or token.kind in ("STRING", "WORD") or token.text.isascii():
            continue
        character = next(each for each in token.text if not each.isascii())
        name = unicodedata.name(character, "a character").lower()
        return f"line {token.line} has U+{ord(character):04X} ({name}). {_remedy(character)}"
    return ""


def _remedy(character: str) -> str:
    if character.isspace():
        return "Type an ordinary space in its place."
    alike = (plain for plain, others in _LOOK_ALIKES.items() if character in others)
    plain = next(alike, unicodedata.normalize("NFKC", character))
    if plain.isascii() and not plain.isalnum():
        return f"Type {plain} in its place."
    return "Octave takes only ASCII outside comments and strings."
