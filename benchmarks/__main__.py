"""Reproduce the figures in the docs.

    python -m benchmarks [--octave PATH...] [--corpus FOLDER] [--peer VENV]

Give every Octave to compare with; the first is used where only one is needed. The figures on real
code need a folder of cloned repositories. PYPORTED_COURSE_DATA adds the course's own problems.
"""

import argparse
import os
import shlex
import subprocess
import sys


def commands(octaves, corpus, peer):
    against = ["--octave", *octaves] if octaves else []
    yield ["ports", *against]
    yield ["fminunc", *against]
    yield from (["builtins"], ["builtins", "--variants", "rule"])
    yield ["plots_and_solvers"]
    yield from (["logistic"], ["fit"], ["check"], ["grade"], ["grade", "--scale"])
    yield from (["programs"], ["migrate_speed"], ["translated_speed"])
    if corpus:
        yield ["course", corpus, "--seeds", "3", *(f"--octave={path}" for path in octaves)]
        yield from ([name, corpus] for name in ("course_python", "grade_corpus", "authoring"))
        yield from ([name, corpus] for name in ("python_loading", "syntax", "matlab"))
        yield ["migrate", corpus, *(["--peer", peer] if peer else [])]
        yield ["migrate_courses", corpus]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--octave", nargs="+", default=[])
    parser.add_argument("--corpus")
    parser.add_argument("--peer", help="a venv with the translator to compare with")
    options = parser.parse_args()
    if options.octave:
        os.environ["OCTAVE_EXECUTABLE"] = options.octave[0]
    failures = 0
    for name, *arguments in commands(options.octave, options.corpus, options.peer):
        command = ["-m", f"benchmarks.{name}", *arguments]
        print(f"\n## python {shlex.join(command)}\n", flush=True)
        failures += subprocess.run([sys.executable, *command]).returncode != 0
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
