"""The code of a MATLAB live script, with the line numbers that the Live Editor shows."""

import io
import re
import zipfile
import zlib

from pyported.files.text import decode_text, with_unix_line_endings

MAX_DOCUMENT_BYTES = 16 * 2**20

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKUP = re.compile(r"^%\[(?:text|appendix)[]:]", re.MULTILINE)
_APPENDIX = re.compile(r"\n*^%\[appendix\].*", re.MULTILINE | re.DOTALL)
_NOT_CODE = re.compile(r"^(?:%\[text[]:].*|%%[ \t]*$)\n?| ?%\[(?:output|control):.*", re.MULTILINE)


def is_mlx(path: str) -> bool:
    return path.lower().endswith(".mlx")


def octave_code(path: str, data: bytes) -> tuple[str, bool]:
    """The code of a ``.m`` or ``.mlx`` file, and whether it is a live script, and so MATLAB.

    Raises ValueError as ``mlx_code`` does.
    """
    if is_mlx(path):
        return mlx_code(data), True
    text = decode_text(data)
    code = without_live_markup(text)
    return code, code != text


def mlx_code(data: bytes) -> str:
    """The code in an ``.mlx`` file. Raises ValueError if it is damaged or past the limit."""
    from xml.etree import ElementTree  # slow to load

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            xml = archive.open("matlab/document.xml").read(MAX_DOCUMENT_BYTES + 1)
        if len(xml) > MAX_DOCUMENT_BYTES:
            raise ValueError(f"its text is past the limit of {MAX_DOCUMENT_BYTES // 2**20} MB")
        document = ElementTree.fromstring(xml)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, SyntaxError) as error:
        raise ValueError("it is damaged, or was not saved by MATLAB") from error
    for fallback in list(document.iter(_FALLBACK)):
        fallback.clear()  # it repeats the choice before it
    paragraphs = (
        "".join(text.text or "" for text in paragraph.iter(f"{_WORD}t"))
        for paragraph in document.iter(f"{_WORD}p")
        if paragraph.find(f"{_WORD}pPr/{_WORD}pStyle[@{_WORD}val='code']") is not None
    )
    return with_unix_line_endings("".join(f"{code}\n" for code in paragraphs))


def without_live_markup(text: str) -> str:
    """A plain-text live script without its prose and outputs. Any other text is unchanged."""
    if "%[" not in text or not _MARKUP.search(text):
        return text
    return _NOT_CODE.sub("", _APPENDIX.sub("\n", text))
