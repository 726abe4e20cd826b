"""Source files as text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1251", "cp1252", "latin_1"]


def decode_source(data: bytes) -> str:
    """The text of a file, however its editor saved it. Line endings stay as they are."""
    # Code looks like noise to the library, so no amount of noise may rule an encoding out.
    return str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf")).best())
