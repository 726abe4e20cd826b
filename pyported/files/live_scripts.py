"""The code of a MATLAB live script, with the line numbers that the Live Editor shows."""

import io
import re
import zipfile
import zlib
from typing import TYPE_CHECKING, NamedTuple

from pyported.errors import InputError
from pyported.files.entries import obstacle_to
from pyported.files.text import decode_text, with_unix_line_endings

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DOCUMENT_BYTES = 16 * 2**20

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# What a damaged zip, or the XML in it, raises.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    EOFError,
    RuntimeError,
    SyntaxError,
    ValueError,
)
_MARKUP = re.compile(r"^%\[(?:text|appendix)[]:]", re.MULTILINE)
_APPENDIX = re.compile(r"(?<!\n)\n*+^%\[appendix\].*", re.MULTILINE | re.DOTALL)
_NOT_CODE = re.compile(r"^(?:%\[text[]:].*|%%[ \t]*$)\n?| ?%\[(?:output|control):.*", re.MULTILINE)


class Paragraph(NamedTuple):
    style: str  # such as "code", "text" or "heading"
    text: str
    element: "Element"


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
    return "".join(f"{each.text}\n" for each in mlx_paragraphs(data) if each.style == "code")


def mlx_paragraphs(data: bytes) -> list[Paragraph]:
    """The code and the prose of an ``.mlx`` file. Raises ValueError as ``mlx_code`` does."""
    from xml.etree import ElementTree  # slow to load

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = archive.getinfo("matlab/document.xml")
            if problem := obstacle_to(member):
                raise InputError(f"its text {problem}")
            xml = archive.open(member).read(MAX_DOCUMENT_BYTES + 1)
        if len(xml) > MAX_DOCUMENT_BYTES:
            raise InputError(f"its text is past the limit of {MAX_DOCUMENT_BYTES // 2**20} MB")
        document = ElementTree.fromstring(xml)
    except InputError:
        raise
    except DAMAGE as error:
        raise ValueError("it is damaged, or was not saved by MATLAB") from error
    for fallback in list(document.iter(_FALLBACK)):
        fallback.clear()  # it repeats the choice before it
    return [_paragraph(element) for element in document.iter(f"{WORD}p")]


def _paragraph(element: "Element") -> Paragraph:
    style = element.find(f".//{WORD}pStyle")
    text = with_unix_line_endings("".join(each.text or "" for each in element.iter(f"{WORD}t")))
    return Paragraph("" if style is None else style.get(f"{WORD}val", ""), text, element)


def without_live_markup(text: str) -> str:
    """A plain-text live script without its prose and outputs. Any other text is unchanged."""
    if "%[" not in text or not _MARKUP.search(text):
        return text
    return _NOT_CODE.sub("", _APPENDIX.sub("\n", text))
