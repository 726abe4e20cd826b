"""Find the functions in a submission's ``.m`` files."""

from collections.abc import Collection, Iterator, Mapping

from pyported.check.submission import MAX_CODE_CHARACTERS, Copy, stem_of
from pyported.files.text import decode_text
from pyported.syntax.octave import main_header
from pyported.syntax.python import loose


def is_octave(path: str) -> bool:
    return path[-2:] in (".m", ".M")


def octave_copies(files: Mapping[str, bytes], wanted: Collection[str]) -> Iterator[Copy]:
    """The files named after a function in ``wanted`` (loose names), or else defining one."""
    for path in filter(is_octave, files):
        stem = stem_of(path)
        loose_stem = loose(stem)
        if not any(name in loose_stem for name in wanted):
            continue
        text = decode_text(files[path])
        header = main_header(text[:MAX_CODE_CHARACTERS])
        parameters = header.parameters if header and "varargin" not in header.parameters else None
        if loose_stem in wanted:
            yield Copy("octave", path, stem, parameters, text)
        elif header and loose(header.name) in wanted:  # such as "area - Copy.m"
            yield Copy("octave", path, header.name, parameters, text, rank=1)
