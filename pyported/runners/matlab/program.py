"""Make a program's files ready for Octave."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from pyported.files.mentions import without_comment_lines
from pyported.runners.matlab.library import MOVING, OPTIONS, ROUTED, STRING_MAKERS
from pyported.runners.matlab.patterns import call
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import ParseError, parse
from pyported.syntax.dialect import declared_dialect
from pyported.syntax.octave import main_header

_PROPERTY = re.compile(r"[\w)]\.[A-Z]")
_ASSIGNED = re.compile(r"= *(\w+)")
_DEFINITION = re.compile(r"^[ \t]*function\b", re.MULTILINE)


def for_octave(files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """``files`` with MATLAB's syntax rewritten, and any files that this adds.

    Every line keeps its number. A file that cannot be parsed is left for Octave to report.
    """
    suspects = [path for path in files if path.endswith(".m") and _is_suspect(files[path])]
    if not suspects:
        return files
    own = frozenset(path.rpartition("/")[2].removesuffix(".m") for path in files)
    ready = dict(files)
    for path in suspects:
        ready |= _rewritten(path, files[path], own & _words(files[path]))
    return ready


def uses_library(files: Mapping[str, bytes]) -> bool:
    """Whether the rewritten files make strings, or call MATLAB's form of a function."""
    ready = for_octave(files).values()
    return any(b"__string__(" in data or b"__matlab_" in data for data in ready)


@cache
def _matlab_forms() -> re.Pattern[str]:
    option = rf"""[{{'"]+(?:{"|".join(sorted(OPTIONS))})['"]"""
    vector = r"(?:\[ *\d+[ ,]+\d|\d+ *:)"
    forms = [
        r"(?m:^)[ \t]*arguments\b",
        r"\.empty\b",
        call({*MOVING, *STRING_MAKERS, "deval"}),
        call(["round"], 1),
        call(ROUTED, 1, 4) + f"(?:{option}|{vector})",
    ]
    return re.compile("|".join(forms))


@lru_cache(maxsize=1024)
def _is_suspect(data: bytes) -> bool:
    """Whether the file may need rewriting. Plain Octave must not pay for the parser."""
    whole = data.decode(errors="replace")
    if declared_dialect(whole):
        return True
    text = without_comment_lines(whole)
    # Only a block comment or a byte-order mark can still come before a function file's header.
    is_script = not text.lstrip().startswith("function") and not main_header(whole)
    return bool(
        _matlab_forms().search(text)
        or (_PROPERTY.search(text) and not GRAPHICS.isdisjoint(_ASSIGNED.findall(text)))
        or (is_script and _DEFINITION.search(text))
    )


@lru_cache(maxsize=1024)
def _words(data: bytes) -> frozenset[str]:
    """No other names affect the rewriting, so it need not be done anew for each set of files."""
    return frozenset(re.findall(r"\w+", data.decode(errors="surrogateescape")))


@lru_cache(maxsize=1024)
def _rewritten(path: str, data: bytes, own: frozenset[str]) -> dict[str, bytes]:
    from pyported.runners.matlab import arguments, expressions, scripts

    text = data.decode(errors="surrogateescape")
    try:
        file = parse(text)
        if (changed := arguments.without_arguments_blocks(text, file)) != text:
            text, file = changed, parse(changed)
        text = expressions.with_octave_expressions(text, file, own)
        texts = {path: text}
        if file.is_script and file.functions:
            texts = scripts.with_local_functions(text, parse(text), path)
    except ParseError:
        return {}
    return {name: each.encode(errors="surrogateescape") for name, each in texts.items()}
