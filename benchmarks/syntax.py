"""Parse every distinct .m file under some folders, and ask Octave's own parser about each.

    python -m benchmarks.syntax FOLDER...

Nothing is run: Octave only parses, in the sandbox.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from pyported.files.text import decode_text
from pyported.runners import Call, Job, Program, Runner
from pyported.syntax import ParseError, parse

PARSES = b"""
function parses(name)
  __parse_file__(fullfile(fileparts(mfilename("fullpath")), name));
"""


def accepted_by_octave(runner: Runner, sources: list[bytes]) -> list[bool]:
    files = {f"sources/f{number}.m": data for number, data in enumerate(sources)}
    job = Job("parses", [Call((name,), nargout=0) for name in files], seconds=120)
    [outcomes] = runner.run(Program("octave", files | {"parses.m": PARSES}), [job])
    return [outcome.returned for outcome in outcomes]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| Folder | Files | Both accept | Both reject | Only Octave | Only we | ms a file |")
    print("|---|---|---|---|---|---|---|")
    for folder in map(Path, sys.argv[1:]):
        paths = {path.read_bytes(): path for path in sorted(folder.rglob("*.m")) if path.is_file()}
        with Runner() as runner:
            theirs = accepted_by_octave(runner, list(paths))
        counts: Counter[tuple[bool, bool]] = Counter()
        started = time.process_time()
        for (data, path), accepted in zip(paths.items(), theirs, strict=True):
            try:
                parse(decode_text(data), str(path))
                counts[accepted, True] += 1
            except ParseError as error:
                counts[accepted, False] += 1
                if accepted:
                    print(error, file=sys.stderr)
        each = 1000 * (time.process_time() - started) / len(paths)
        cells = [
            counts[key] for key in ((True, True), (False, False), (True, False), (False, True))
        ]
        print(f"| {folder.name} | {len(paths)} | {' | '.join(map(str, cells))} | {each:.1f} |")


if __name__ == "__main__":
    main()
