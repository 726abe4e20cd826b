"""Octave's characters, which are bytes, as a ``str`` and back.

A byte that is not part of valid UTF-8 becomes U+FFFD followed by the Latin-1 character of that
byte. Different bytes thus stay different and can be written back. Unlike a surrogate escape, the
pair can be printed or saved anywhere, and U+FFFD still tells callers that the text was not UTF-8.
"""

import re

_MARKED_BYTES = {0xDC00 + byte: f"\ufffd{byte:c}" for byte in range(0x80, 0x100)}
_MARKED_BYTE = re.compile(r"\ufffd([\x80-\xff])")


def decode_characters(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(errors="surrogateescape").translate(_MARKED_BYTES)


def encode_characters(text: str) -> bytes:
    parts = _MARKED_BYTE.split(text)  # every second part is a marked byte
    return b"".join(
        part.encode("latin-1" if position % 2 else "utf-8", errors="replace")
        for position, part in enumerate(parts)
    )
