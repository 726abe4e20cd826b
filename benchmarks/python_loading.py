"""Compare real Python functions, as `check` loads them, with the same after their whole file ran.

    python -m benchmarks.python_loading CORPUS [--exercises ex1 ex2]

Both run in the sandbox. The whole run goes on after an error, as a notebook's author would. It
draws nothing, submits nothing, and gives each statement 0.3 s.
"""

import argparse
from collections import Counter
from pathlib import Path

from pyported.check.context import Context
from pyported.check.layouts import layouts
from pyported.check.python_files import PythonFiles
from pyported.check.python_folder import PythonFolder
from pyported.course import BUILT_IN, open_assignment
from pyported.files.tree import read_tree
from pyported.runners import Call, Job, Program, Runner
from pyported.syntax.python import loose
from pyported.values.fingerprint import fingerprint

WHOLE_RUN = b"""
import ast, os, re, sys
from contextlib import suppress
from unittest.mock import MagicMock
from pyported.runners.time_limit import time_limit

def namespace(path):
    for name in "matplotlib matplotlib.pyplot mpl_toolkits.mplot3d submission".split():
        sys.modules[name] = MagicMock()
    os.chdir(os.path.dirname(path))
    sys.path.insert(0, os.getcwd())
    names = {"__name__": "__main__" if path.endswith("ipynb") else "answer", "__file__": path}
    for cell in re.split("(?m)^# pyported cell ", open(path).read()):
        for node in ast.parse(cell).body:
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            if isinstance(node, ast.FunctionDef) or not re.search("grader|submit", ast.dump(node)):
                with suppress(BaseException), time_limit(5 if is_import else 0.3):
                    exec(compile(ast.Module([node], []), path, "exec"), names)
    return names

def call(path, name, *args):
    done = vars(sys).setdefault("whole_runs", {})
    if path not in done:
        done[path] = namespace(os.path.join(os.path.dirname(__file__), path))
    return done[path][name](*args)
"""


def compare(context, files, code, copies):
    """For each function of one file, how the two ways of loading it compare."""
    folder = PythonFolder(files, code, {}, copies)
    program = Program("python", folder.files | {"whole_run.py": WHOLE_RUN})
    functions = {loose(name): function for name, function in context.functions.items()}
    loaded, whole = [], []
    for copy in copies:
        function = functions[loose(copy.name)]
        calls = context.cases(function).calls[:3]
        cases = [each.arguments(call.args) for each in layouts(function, calls) for call in calls]
        loaded.append(Job(f"{copy.path}:{copy.name}", [Call(args) for args in cases], 20))
        whole.append(
            Job("whole_run.py:call", [Call((copy.path, copy.name, *a)) for a in cases], 60)
        )
    runs = []
    for jobs in loaded, whole:
        with context.runner.one_author():
            runs.append(context.runner.run(program, jobs))
    for copy, ours, theirs in zip(copies, *runs, strict=True):
        pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if b.returned]
        if not pairs:
            yield copy, "no value after a whole run"
        elif all(a.returned and fingerprint(a.values) == fingerprint(b.values) for a, b in pairs):
            yield copy, "the same values"
        else:
            yield copy, "other values, with a doubt" if ours[0].doubts else "other values"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--exercises", nargs="+", default=BUILT_IN)
    options = parser.parse_args()
    counts = Counter()
    with Runner() as runner:
        contexts = [Context(open_assignment(name), runner, 0) for name in options.exercises]
        for repository in sorted(filter(Path.is_dir, options.corpus.iterdir())):
            files = read_tree(repository).files
            code, seen = PythonFiles(files), set()
            for context in contexts:
                found = list(code.copies(set(map(loose, context.functions))))
                for path in sorted({copy.path for copy in found}):
                    copies = [c for c in found if c.path == path and (c.code, c.name) not in seen]
                    seen |= {(copy.code, copy.name) for copy in copies}
                    for copy, verdict in compare(context, files, code, copies) if copies else ():
                        counts[verdict] += 1
                        if verdict.startswith("other"):
                            print(f"{repository.name}/{path} {copy.name}: {verdict}", flush=True)
    for verdict, count in counts.most_common():
        print(f"{count} functions: {verdict}")


if __name__ == "__main__":
    main()
