"""Count the distinct .m and .mlx files whose calls all exist here, and name what the rest lack.

    python -m benchmarks.matlab FOLDER...

Each FOLDER holds cloned repositories. Nothing is run: Octave only says which names it knows.
"""

import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pyported.check.matlab_names import MATLAB_ONLY
from pyported.files.live_scripts import octave_code
from pyported.runners import Call, Job, Program, Runner
from pyported.runners.matlab.library import function_names
from pyported.runners.matlab.program import for_octave
from pyported.syntax import ParseError, parse, tree
from pyported.syntax.dialect import declaring
from pyported.syntax.workspaces import workspaces

TOOLBOX = re.compile(r"the\s(signal|statistics|control|image|optim)\spackage")
# Tables are held by design, and so are toolboxes that have no supported package.
HELD = set(
    """table dsolve matlabFunction poles pretty simplify solve subs sym
    syms fit fitoptions fittype awgn avifile""".split()
)
# The message for an undefined name says whether MATLAB or a package has it.
ORIGIN = b"""function text = origin(name)
  text = "exists";
  if (! exist(name))
    text = ["unknown " __unimplemented__(name)];
  end"""


def called_in(code: str, own: set[str]) -> set[str]:
    """The names that a file uses and that neither it nor its repository defines."""
    try:
        file = parse(code)
    except ParseError:
        file = parse(declaring(code, "matlab"))
    names = set()
    for workspace in workspaces(file):
        for node in workspace.nodes:
            match node:
                case tree.Name(name) | tree.FunctionHandle(name) | tree.Command(name):
                    names |= {name} - workspace.variables
    return names - own - {function.name for function in file.functions}


def read_calls(folders: list[Path]) -> tuple[list[set[str]], int]:
    """The calls of each distinct file that parses, and how many a rewriting leaves unparsable."""
    calls, broken = {}, 0
    for repository in (each for folder in folders for each in sorted(folder.iterdir())):
        paths = [path for path in repository.rglob("*.m*") if path.suffix in (".m", ".mlx")]
        own = {path.stem for path in paths}
        for path in filter(Path.is_file, paths):
            with suppress(ValueError, ParseError):
                code, _ = octave_code(path.name, path.read_bytes())
                if code not in calls and not path.name.startswith("submit"):
                    calls[code] = called_in(code, own)
                    broken += not survives_rewriting(code)
    return list(calls.values()), broken


def survives_rewriting(code: str) -> bool:
    """Whether the file still parses, on as many lines."""
    files = {"file.m": code.encode()}
    if (ready := for_octave(files)) is files:
        return True
    with suppress(ParseError):
        texts = [data.decode() for data in ready.values()]
        return all(parse(text) and text.count("\n") == code.count("\n") for text in texts)
    return False


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    files, broken = read_calls(list(map(Path, sys.argv[1:])))
    names = sorted(set().union(*files))
    with Runner() as runner:
        job = Job("origin", [Call((name,)) for name in names], seconds=120)
        [outcomes] = runner.run(Program("octave", {"origin.m": ORIGIN}), [job])
    origins = {name: str(each.values[0]) for name, each in zip(names, outcomes, strict=True)}
    absent = {name for name in names if origins[name] != "exists"}
    packaged = {name for name in absent if TOOLBOX.search(origins[name])}
    known = {name for name in absent if name in MATLAB_ONLY or origins[name] != "unknown "}
    lacking = known - packaged  # the others are variables from a data file, or misspelt
    needing = [calls for calls in files if calls & (lacking | function_names())]
    covered = sum(not calls & lacking for calls in needing)
    print(f"{len(files)} files, of which rewriting broke {broken}")
    print(
        f"{sum(bool(calls & packaged) for calls in files)} call a function of a supported package"
    )
    print(f"{sum(not calls & lacking for calls in files)} call nothing else that is missing")
    print(f"{covered} of the {len(needing)} that need more than Octave and its packages have it")
    others = [calls for calls in needing if not calls & lacking & HELD]
    print(f"{covered} of the {len(others)} that use no table and no other toolbox")
    print(Counter(name for calls in files for name in calls & lacking).most_common())


if __name__ == "__main__":
    main()
