"""Grade made-up classes for ex2, beside the usual ways of running a class's code.

    python -m benchmarks.grade [--students N] [--scale | --report | --against COMMAND]

Our side is the whole command: start-up, reading a Canvas zip, judging, naming mistakes and writing
every report. The other sides make the same calls on the same cores; only pytest also compares.
--scale grades ten times the class instead, and measures its memory and its page.
--report gives ten times the class only 100 distinct answers, and times the page and an override.
--against times another release beside this one, on a class with no mistakes and on one with some.
"""

import argparse
import ctypes
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import psutil

from examples.class_download import WRONG, answer, zipped
from pyported.assignments import draw_cases
from pyported.cores import usable_cores
from pyported.course import open_assignment
from pyported.runners import find_octave
from pyported.values.binary import encode_file
from pyported.values.convert import to_python

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
CORES = usable_cores()
SEED = 1
OURS = (sys.executable, "-m", "pyported")
REPEATS = 5
PR_SET_CHILD_SUBREAPER = 36

ONE_OCTAVE = """
load /calls; results = cell (1, columns (calls));
for k = 1:columns (calls)
  try, [results{k}{1:calls{2, k}}] = feval (calls{1, k}, calls{3, k}{:}); end
end
save -binary /tmp/results results
"""
ONE_PYTEST = """
import pickle, numpy as np, pytest, ex2
PARTS = pickle.load(open("../parts.pickle", "rb"))

@pytest.mark.parametrize("name, cases", PARTS)
def test_part(name, cases):
    for args, expected in cases:
        actual = getattr(ex2, name)(*args)
        for pair in zip(actual, expected) if type(expected) is tuple else [(actual, expected)]:
            assert np.allclose(*pair, rtol=1e-6, atol=1e-9)
"""


def parts():
    """For each part of ex2: the function, how many outputs are asked for, and the arguments."""
    for function in open_assignment("ex2").functions:
        for part in function.parts:
            outputs = max(map(function.outputs.index, part.outputs or function.outputs)) + 1
            yield function.name, outputs, [case.args for case in draw_cases(function, part, SEED)]


def write_folders(home, count, *, python):
    folders = [home / f"{number}{'py' * python}" for number in range(count)]
    for number, folder in enumerate(folders):
        folder.mkdir(exist_ok=True)
        for name, contents in answer(number, python=python).items():
            (folder / name).write_bytes(contents)
    return folders


def clocks():
    """Seconds on the wall, and the processor time of this process and all that it has started."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    running = psutil.Process().children(recursive=True)
    used = sum(os.times()[:4]) + sum(sum(child.cpu_times()[:4]) for child in running)
    return np.array([time.perf_counter(), used])


def seconds_each(work, items):
    started = clocks()
    with ThreadPoolExecutor(CORES) as threads:
        list(threads.map(work, items))
    return (clocks() - started) / len(items)


def ours(home, count, *, python, watch=False, wrong=WRONG, program=OURS):
    """Seconds a submission, the peak memory of all processes together, and the output folder."""
    download, output = home / "class.zip", Path(tempfile.mkdtemp(dir=home))
    files = {
        f"student{number}_{1000 + number}_{number}_{name}": contents
        for number in range(count)
        for name, contents in answer(number, python=python, wrong=wrong).items()
    }
    download.write_bytes(zipped(files))
    command = [*program, "grade", download, "-a", "ex2", "-o", output]
    started, peak = clocks(), 0
    process = psutil.Popen([*command, "--seed", str(SEED)], stdout=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    assert process.wait() == 0
    return (clocks() - started) / count, peak, output


def new_octave_each(home, count):
    calls = [(name, outputs, args) for name, outputs, cases in parts() for args in cases]
    cells = np.empty((3, len(calls)), object)
    for column, call in enumerate(calls):
        for row, value in enumerate(call):
            cells[row, column] = value
    (home / "calls").write_bytes(encode_file({"calls": cells}))
    octave = find_octave()
    sandbox = ["bwrap", "--unshare-all", "--die-with-parent", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in "/usr", "/lib", "/lib64", "/etc", octave.prefix:
        sandbox += ["--ro-bind-try", path, path]
    sandbox += ["--ro-bind", home / "calls", "/calls", "--chdir", "/code"]

    def run(folder):
        subprocess.run(
            [
                *sandbox,
                "--ro-bind",
                folder,
                "/code",
                octave.executable,
                "-qfH",
                "--eval",
                ONE_OCTAVE,
            ],
            env=os.environ | octave.env,
            check=True,
            capture_output=True,
        )

    return seconds_each(run, write_folders(home, count, python=False))


def oct2py_loop(home, count):
    """One session for each core, started before the clock."""
    from oct2py import Oct2PyError

    from tests.parity.reference import open_session

    calls = [(name, outputs, args) for name, outputs, cases in parts() for args in cases]
    folders = write_folders(home, count, python=False)

    def run(share):
        session, own = share
        for folder in own:
            session.addpath(str(folder))
            for name, outputs, args in calls:
                with suppress(Oct2PyError):
                    session.feval(name, *map(to_python, args), nout=outputs)
            session.rmpath(str(folder))

    with ExitStack() as stack:
        shares = [(stack.enter_context(open_session()), folders[n::CORES]) for n in range(CORES)]
        return seconds_each(run, shares) * CORES / count


def pytest_each(home, count):
    right = {}
    exec(answer(0, python=True, wrong=0)["ex2.py"], right)
    spelled = {name.replace("_", ""): name for name in right}
    table = []
    for function, _, cases in parts():
        name, inputs = spelled[function.lower()], [tuple(map(to_python, args)) for args in cases]
        table.append((name, [(args, right[name](*args)) for args in inputs]))
    (home / "parts.pickle").write_bytes(pickle.dumps(table))

    def run(folder):
        (folder / "test_ex2.py").write_text(ONE_PYTEST)
        command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider"]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        assert b" passed" in done.stdout or b"6 failed" in done.stdout, done.stdout

    return seconds_each(run, write_folders(home, count, python=True))


def page_seconds(page):
    """From asking Chromium for the page until it shows the table: wall and processor seconds."""
    from tests.report.browser import open_chromium

    with open_chromium() as chromium:
        chromium.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        started = time.perf_counter()
        chromium.get(page.as_uri())
        assert chromium.find_element("css selector", "#rows a").is_displayed()
        wall = time.perf_counter() - started
        metrics = chromium.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return wall, next(each["value"] for each in metrics if each["name"] == "ProcessTime")


def compare(home, students):
    octave, python = (ours(home, students, python=python)[0] for python in (False, True))
    print("| Class | Against | Ours, ms | Theirs, ms | Ratio | In processor time |")
    print("|---|---|---|---|---|---|")
    for language, own, name, theirs in [
        ("Octave", octave, "a new sandboxed Octave each", new_octave_each(home, 100)),
        ("Octave", octave, "an oct2py loop", oct2py_loop(home, 4 * CORES)),
        ("Python", python, "a pytest process each", pytest_each(home, 30)),
    ]:
        times = f"{1000 * own[0]:.1f} | {1000 * theirs[0]:.0f}"
        ratios = " | ".join(f"{ratio:.1f}×" for ratio in theirs / own)
        print(f"| {students:,} in {language} | {name} | {times} | {ratios} |")


def against(home, students, other):
    print("| Class | Seconds | The other release |")
    print("|---|---|---|")
    for python, wrong in product((False, True), (0, WRONG)):
        timed = partial(ours, home, students, python=python, wrong=wrong)
        runs = [[timed(program=each)[0][0] for each in (OURS, [other])] for _ in range(REPEATS)]
        own, theirs = np.median(runs, axis=0) * students
        kind = f"{'Python' if python else 'Octave'}, {'with mistakes' if wrong else 'all right'}"
        print(f"| {students:,} in {kind} | {own:.2f} | {theirs:.2f} |")


def scale(home, students):
    print("| Octave submissions | Seconds | Processor seconds | Peak MB | Page opens in, s |")
    print("|---|---|---|---|---|")
    for count in students, 10 * students:
        each, peak, output = ours(home, count, python=False, watch=True)
        page, _ = page_seconds(output / "index.html")
        wall, processor = each * count
        print(f"| {count:,} | {wall:.1f} | {processor:.1f} | {peak / 1e6:.0f} | {page:.2f} |")
        shutil.rmtree(output)


def report(home, students):
    count, output = 10 * students, home / "graded"
    answers = [answer(number, python=number % 4 == 0) for number in range(100)]
    files = {
        f"student{number}_{1000 + number}_{number}_{name}": contents
        for number in range(count)
        for name, contents in answers[number % len(answers)].items()
    }
    (home / "class.zip").write_bytes(zipped(files))
    command = [sys.executable, "-m", "pyported", "grade", "-a", "ex2", "-o", output]

    def processor_seconds(*source):
        started = clocks()
        subprocess.run([*command, *source], check=True, stdout=subprocess.DEVNULL)
        return (clocks() - started)[1]

    first = processor_seconds(home / "class.zip")
    (output / "overrides.csv").write_text("student,score\n1001,50\n")
    print(f"{count:,} students: {first:.1f} processor seconds to grade,")
    print(f"{processor_seconds():.1f} to apply an override;")
    wall, processor = page_seconds(output / "index.html")
    print(f"the page opens in {wall:.2f} s, and {processor:.2f} processor seconds")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--scale", action="store_const", const=scale, dest="run", default=compare)
    parser.add_argument("--report", action="store_const", const=report, dest="run")
    parser.add_argument("--against", metavar="COMMAND")
    options = parser.parse_args()
    if options.against:
        options.run = partial(against, other=options.against)
    # Adopt orphans, or the time of a sandbox that was killed would go uncounted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    calls = sum(len(cases) for _, _, cases in parts())
    print(f"{CORES} cores, {calls} calls a submission\n")
    with tempfile.TemporaryDirectory() as home:
        options.run(Path(home), options.students)


if __name__ == "__main__":
    main()
