"""Generated Octave programs against their translations, on inputs that were not traced.

    python -m benchmarks.programs [COUNT] [--first SEED] [--cache DIR] [--show END] [--python]

COUNT programs are judged, each of which runs in Octave on its traced input. A run is `equal`
(the same values, or an error in both), `raises` in Python alone, is `outside` the contract and
raises, is `lenient` (an error in Octave alone) or is `wrong`.
"""

import argparse
import hashlib
import pickle
import sys
import tempfile
from collections import Counter
from itertools import count, islice
from pathlib import Path

from pyported.runners import Runner
from tests.migrate.translate.generated.judging import judge, record
from tests.migrate.translate.generated.writing import generated

_BATCH = 60


def findings(runner, first, cache):
    """One for each program from the seed ``first`` on. ``cache`` keeps what Octave said."""
    for start in count(first, _BATCH):
        programs = [generated(seed) for seed in range(start, start + _BATCH)]
        kept = cache / hashlib.sha256(repr(programs).encode()).hexdigest()
        if not kept.exists():
            kept.write_bytes(pickle.dumps(record(runner, programs)))
        yield from judge(programs, *pickle.loads(kept.read_bytes()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=3000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument(
        "--cache", type=Path, help="a folder that keeps Octave's results for the next run"
    )
    parser.add_argument(
        "--show", nargs="+", default=["wrong", "lenient"], help="or refused, raises"
    )
    parser.add_argument("--python", action="store_true", help="show the programs as well")
    options = parser.parse_args()
    runs, programs = Counter(), Counter()
    with Runner(one_source=True) as runner, tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(exist_ok=True)
        for finding in islice(findings(runner, options.first, cache), options.count):
            notes = finding.notes | ({"refused": finding.refusal} if finding.refusal else {})
            runs.update(finding.counts)
            programs.update(["all", *notes])
            if shown := [f"{end}, {notes[end]}" for end in options.show if end in notes]:
                print(f"== {finding.seed}", *shown, sep="\n", flush=True)
                if options.python:
                    print(finding.octave, finding.python, sep="\n")
    print(f"Programs with such a run: {dict(programs)}\nRuns: {dict(runs)}")
    return bool(runs["wrong"] + runs["lenient"])


if __name__ == "__main__":
    sys.exit(main())
