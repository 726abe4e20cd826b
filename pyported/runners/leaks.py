"""Look for the answers from inside the sandbox, by other means than those that hide them."""

import hashlib
import shlex
from collections.abc import Iterable
from pathlib import Path

from pyported.errors import RunnerError
from pyported.runners.model import Call, Job, Language, Program
from pyported.runners.runner import Runner

_SECONDS = 120
_PORTS = "yported/ports/"
_SMALLEST = 200  # bytes: other software may well have the same few lines
_SHELLS: dict[Language, tuple[str, str, bytes]] = {
    "octave": ("shell", "shell.m", b"function text = shell(line)\n[~, text] = system(line);"),
    "python": ("shell.py:shell", "shell.py", b"import os\ndef shell(c): return os.popen(c).read()"),
}


def readable_copies(runner: Runner, language: Language, answers: Iterable[Path]) -> list[str]:
    """The paths at which running code can read one of these files, or bytecode of the ports."""
    answers = list(answers)
    contents = [data for data in map(Path.read_bytes, answers) if len(data) >= _SMALLEST]
    digests = {hashlib.sha256(data).hexdigest() for data in contents}
    sizes = " -o ".join(f"-size {size}c" for size in sorted(set(map(len, contents))))
    # Under Landlock, a file may be readable although the folders above it cannot be listed.
    places = [Path("/")]
    if not runner.sandbox_kind(language).has_namespaces:
        places = [*runner.shown_paths(language), *answers]
    search = (
        rf"find -H {shlex.join(map(str, places))} -type f \( -path '*{_PORTS}*' -o {sizes} \) "
        r"-exec sha256sum {} + 2>/dev/null; find / -maxdepth 0"
    )
    function, file, code = _SHELLS[language]
    job = Job(function, [Call((search,))], _SECONDS)
    [[outcome]] = runner.run(Program(language, {file: code}), [job])
    lines = "".join(map(str, outcome.values)).splitlines()
    if not lines or lines.pop() != "/":
        raise RunnerError("the search for readable answers did not finish: it needs GNU find")
    read = (line.partition("  ") for line in lines)
    return [path for digest, _, path in read if digest in digests or _PORTS in path]
