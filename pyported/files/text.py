"""Turn bytes into text, and make text safe to show."""

import codecs
import io
import re
from collections.abc import Iterable

import chardetng_py
import webencodings

# Control characters, line separators, marks that reverse the text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# After a separator inside a text: "=", or a sign that may lead to a call or a link. A number with a
# word after it, as in "-2 for style (line 3)", is no formula. decision.js has the same pattern.
_INNER_FORMULA = re.compile(
    r'([;\t\n\r])(?=[\s"]*(?:=|[+\-@](?! *\d+(?:\.\d+)? +[a-zA-Z]{2})[^\n\r]*(?:[(|[#]|!\S)))'
)


def decode_text(data: bytes, keep_line_endings: bool = False) -> str:
    """The text of a file, however its editor saved it, with ``\\n`` line endings. Never raises.

    This is how Firefox reads a page: a byte-order mark decides, then valid UTF-8, then the
    likeliest legacy encoding.
    """
    guess = guess_encoding(line for line in io.BytesIO(data) if not line.isascii())
    text, _ = webencodings.decode(data, webencodings.Encoding(guess, codecs.lookup(guess)))
    return text if keep_line_endings else with_unix_line_endings(text)


def guess_encoding(lines: Iterable[bytes]) -> str:
    """The likeliest encoding. Leave out lines of ASCII: they tell nothing, and take 0.1 s a MB."""
    # `tld` names a region. Western Europe's wins when a file has too few letters to tell by.
    return str(chardetng_py.detect(b"".join(lines), allow_utf8=True, tld=b"de"))


def with_unix_line_endings(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str, keep_tabs: bool = False) -> str:
    """``text`` as one line, with a space for each character that could rewrite a terminal."""
    return _UNPRINTABLE.sub(lambda found: "\t" if keep_tabs and found[0] == "\t" else " ", text)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula.

    Some spreadsheets split at another separator than the file's, so a formula after one is
    marked too. Mere words and numbers there, as in "late; -2", can do no harm and stay as they are.
    """
    text = _INNER_FORMULA.sub(r"\1'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def plain_cell(text: str) -> str:
    """The text that ``spreadsheet_text`` was given."""
    return re.sub(r"(^|[;\t\n\r])'(?=[\s\"]*[=+\-@＝＋－＠])", r"\1", text)
