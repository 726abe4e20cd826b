"""Read a file of code. A live script or a notebook has prose too, which is kept as Markdown."""

import base64
import io
import itertools
import mimetypes
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from pyported.files.live_scripts import (
    DAMAGE,
    MAX_DOCUMENT_BYTES,
    WORD,
    is_mlx,
    mlx_paragraphs,
    without_live_markup,
)
from pyported.files.notebooks import Notebook, read_notebook
from pyported.files.text import decode_text

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_PREFIXES = {"title": "# ", "heading": "## ", "heading2": "### ", "heading3": "#### "}
_TEXT_LINE = re.compile(r"%\[text(?::table)?\](?:\{.*?\})? ?(.*)")
_TEXT_FORMULA = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$(?:\{\"\w+\":.*?\})?")
_TEXT_IMAGE = re.compile(r"\(text:image:(\w+)\)")
_APPENDED_IMAGE = re.compile(
    r'^%\[text:image:(\w+)\]\n% +data: .*?"src":"(data:image[^"]+)"', re.MULTILINE
)


class Prose(NamedTuple):
    """What stands before a line of the code. With no text, it is only the start of a cell."""

    line: int
    markdown: str


@dataclass(frozen=True)
class Document:
    code: str  # with the line numbers that its editor shows
    is_matlab: bool = False
    prose: tuple[Prose, ...] | None = None  # a plain file has none


class _Piece(NamedTuple):
    is_code: bool
    text: str  # code ends in a line break


def read_document(file_name: str, contents: bytes) -> Document:
    """Raises ValueError if the file is damaged or past a limit."""
    if is_mlx(file_name):
        return _document(_mlx_pieces(contents), is_matlab=True)
    if file_name.lower().endswith(".ipynb"):
        notebook = read_notebook(contents)
        return _document(_notebook_pieces(notebook), notebook.language == "matlab")
    text = decode_text(contents)
    if without_live_markup(text) == text:
        return Document(text)
    return _document(_plain_text_pieces(text), is_matlab=True)


def markdown_text(text: str) -> str:
    """Markdown that shows ``text`` as it is."""
    return re.sub(r"[\\`*_$\[\]]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")


def _document(pieces: Iterable[_Piece], is_matlab: bool) -> Document:
    code, prose, line = [], [], 1
    for is_code, group in itertools.groupby(pieces, lambda piece: piece.is_code):
        text = "".join(piece.text for piece in group)
        if is_code:
            code.append(text)
            line += text.count("\n")
        else:
            prose.append(Prose(line, text.strip("\n")))
    return Document("".join(code), is_matlab, tuple(prose))


def _notebook_pieces(notebook: Notebook) -> Iterator[_Piece]:
    running = {cell.number for cell, _ in notebook.octave_cells() if not cell.written_name}
    is_first = True
    for cell in notebook.cells:
        if cell.number in running and cell.body.strip():
            # A file that starts with a definition would be a function file.
            start = "1; " if is_first and cell.body.lstrip().startswith("function") else ""
            yield from (_Piece(False, ""), _Piece(True, f"{start}{cell.body.rstrip()}\n"))
            is_first = False
        elif cell.written_name:
            yield _Piece(False, f"`{cell.written_name}` is now a module of its own.\n\n")
        elif not cell.is_code:
            yield _Piece(False, f"{cell.body}\n\n")
        elif cell.body.strip():
            yield _Piece(False, f"```\n{cell.body}\n```\n\n")


def _plain_text_pieces(text: str) -> Iterator[_Piece]:
    body, _, appendix = text.partition("\n%[appendix]")
    images = {name: data.replace("\\/", "/") for name, data in _APPENDED_IMAGE.findall(appendix)}
    for line in body.rstrip("\n").split("\n"):
        if prose := _TEXT_LINE.fullmatch(line):
            markdown = _TEXT_FORMULA.sub(_plain_text_formula, prose[1].removesuffix(" \\"))
            markdown = _TEXT_IMAGE.sub(lambda found: f"({images.get(found[1], '')})", markdown)
            yield _Piece(False, markdown + ("\n" if markdown.startswith("|") else "\n\n"))
        elif line.rstrip() == "%%":
            yield _Piece(False, "")
        else:
            yield _Piece(True, re.sub(r" ?%\[(?:output|control):.*", "", line) + "\n")


def _plain_text_formula(found: re.Match[str]) -> str:
    """MATLAB escapes Markdown's characters inside a formula too."""
    return "$" + re.sub(r"\\([^\w\s]|_)", r"\1", found[1]) + "$"


def _mlx_pieces(contents: bytes) -> Iterator[_Piece]:
    paragraphs = mlx_paragraphs(contents)
    images = _mlx_images(contents)
    for style, group in itertools.groupby(paragraphs, lambda paragraph: paragraph.style):
        same_style = list(group)
        if style == "code":
            yield _Piece(True, "".join(f"{each.text}\n" for each in same_style))
        elif style == "CodeExampleLine":
            yield _Piece(False, "\n".join(["```", *(each.text for each in same_style), "```\n\n"]))
        elif not style.startswith("TOC"):  # a notebook makes its own table of contents
            for each in same_style:
                text = _inline(each.element, images).strip()
                yield _Piece(False, text and f"{_prefix(style, each.element)}{text}\n\n")


def _prefix(style: str, paragraph: "Element") -> str:
    if style != "ListParagraph":
        return _PREFIXES.get(style, "")
    return "1. " if paragraph.find(f".//{WORD}numId[@{WORD}val='2']") is not None else "- "


def _inline(parent: "Element", images: Mapping[str, str]) -> str:
    """The runs, links, formulas and pictures inside an element."""
    pieces = []
    for marks, group in itertools.groupby(parent, _emphasis):
        if marks:
            text = "".join(text for run in group for text in run.itertext())
            inside = text.strip() if "`" in marks else markdown_text(text.strip())
            pieces.append(text.replace(text.strip(), inside and marks + inside + marks[::-1], 1))
        else:
            pieces += (_element(child, images) for child in group)
    return "".join(pieces)


def _emphasis(run: "Element") -> str:
    marks = {"b": "**", "i": "*", "rFonts": "`"}  # the only other font is the monospaced one
    return "".join(marks[tag] for tag in marks if run.find(f"{WORD}rPr/{WORD}{tag}") is not None)


def _element(element: "Element", images: Mapping[str, str]) -> str:
    text = "".join(element.itertext())
    settings = {
        each.get(f"{WORD}name"): each.get(f"{WORD}val", "")
        for each in element.iterfind(f"{WORD}customXmlPr/{WORD}attr")
    }
    kind, address = element.get(f"{WORD}element"), element.get(f"{WORD}docLocation", "")
    if kind == "equation" and text.strip():
        dollars = "$$" if settings.get("displayStyle") == "true" else "$"
        return dollars + " ".join(text.split()) + dollars
    if kind == "image":
        return images.get(settings.get("relationshipId", ""), "")
    if address.startswith(("http://", "https://", "mailto:")):
        return f"[{markdown_text(text)}]({quote(address, safe=':/?#&=%@+,;')})"
    return markdown_text(text)


def _mlx_images(contents: bytes) -> dict[str, str]:
    """The Markdown of each picture, by its relationship's id, up to the limit of a document."""
    from xml.etree import ElementTree  # slow to load

    images, room = {}, MAX_DOCUMENT_BYTES
    with zipfile.ZipFile(io.BytesIO(contents)) as archive, suppress(*DAMAGE):
        links = archive.open("matlab/_rels/document.xml.rels").read(room)
        for link in ElementTree.fromstring(links):
            path = posixpath.normpath(posixpath.join("matlab", link.get("Target", "")))
            kind = mimetypes.guess_type(path)[0] or ""
            if kind.startswith("image/") and (size := archive.getinfo(path).file_size) <= room:
                room -= size
                encoded = base64.b64encode(archive.open(path).read(size)).decode()
                images[link.get("Id", "")] = f"![](data:{kind};base64,{encoded})"
    return images
