"""Give an Octave program a current folder that holds its files, as it has outside the sandbox."""

import re
from collections.abc import Collection, Iterable, Mapping

from pyported.files.mentions import without_comment_lines
from pyported.runners.model import Program
from pyported.values.text import octave_literal

START = "__start__"  # the file of a program that its process runs first

_READING = frozenset(
    """audioread cd chdir csvread dir dlmread exist fileread fopen glob imfinfo importdata imread
    isdir isfile isfolder load ls lstat mfilename pwd readcell readdir readlines readmatrix
    readtable stat textread textscan type what xlsread""".split()
)
_WRITING = frozenset(
    """audiowrite copyfile csvwrite delete diary dlmwrite gunzip gzip imwrite mkdir mkstemp movefile
    rename rmdir save system tar unix unlink untar unzip writecell writelines writematrix writetable
    xlswrite zip""".split()
)
FILE_FUNCTIONS = _READING | _WRITING

# With a plain name or literal as the file, and no mode or one that only reads.
_OPEN_TO_READ = re.compile(
    r"""\bfopen *\( *(?:[\w.]+|'[^'\n]*'|"[^"\n]*") *(?:, *(['"])r[bt]?\1 *)?\)"""
)


def may_write(words: Collection[str], texts: Iterable[str]) -> bool:
    """Whether code with these words and texts may make, change or delete a file."""
    if not _WRITING.isdisjoint(words):
        return True
    return "fopen" in words and any("fopen" in _OPEN_TO_READ.sub("", text) for text in texts)


def program_in(folder: str, files: Mapping[str, bytes], writable: bool) -> Program:
    """A program that starts in one of its own folders. Its top folder is on the path, as ever.

    If ``writable``, it runs in a copy of its files. That costs a new worker for each job.
    """
    # A child that lists the files itself runs this one first, and here every child does.
    start = f"__pyported_enter__ ({octave_literal(folder)}, {writable:d});\n"
    return Program("octave", {**files, START: start.encode()})


def beside_its_data(program: Program) -> Program:
    """The program, starting in its top folder if it holds data and its code may look for files."""
    if all(path.endswith(".m") for path in program.files):
        return program
    code = (data.decode("latin-1") for path, data in program.files.items() if path.endswith(".m"))
    texts = list(map(without_comment_lines, code))
    words = {word for text in texts for word in re.findall(r"\w+", text)}
    if FILE_FUNCTIONS.isdisjoint(words):
        return program
    return program_in(".", program.files, may_write(words, texts))
