"""Source files as text."""

from bs4.dammit import UnicodeDammit

# Tried in order after any byte-order mark. GBK's common subset goes before Western text, which
# cannot pass for it; the rest of GBK goes after, as it would take "ña" for one character.
_ENCODINGS = ["utf-8", "gb2312", "cp1252", "gbk", "latin-1"]


def decode_text(data: bytes) -> str:
    """The text of a file, however its editor saved it. Line endings stay as they are."""
    return (UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or "") if data else ""
