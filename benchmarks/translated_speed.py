"""Time translated code beside its original in Octave.

    python -m benchmarks.translated_speed [NAME]... [--show]

Each function in ``benchmarks/translated/`` takes a number of steps. It is traced on a few, and then
run on many in both languages, which must agree. Times are the least CPU of three runs. The last
column is Python's time for each step in a run that is eight times as long, against the first.
"""

import argparse
import math
import re
import time
from collections.abc import Callable
from pathlib import Path

from pyported.migrate.trace import Source
from pyported.migrate.translate import Translator
from pyported.runners import Call, Job, Program, Runner
from pyported.values.compare import difference
from pyported.values.convert import from_python
from pyported.values.tolerance import Tolerance
from tests.migrate.trace.scripts import trace_calls

FOLDER = Path(__file__).with_name("translated")
TRACED_STEPS, STEPS, LONGER, RUNS = 12, 4000, 8, 3
TIMER = b"""function [least, result] = timed (name, steps, runs)
  least = Inf;
  for run = 1:runs
    start = cputime ();
    result = feval (name, steps);
    least = min (least, cputime () - start);
  end
end
"""


def timed(function: Callable, steps: int) -> tuple[float, object]:
    least = math.inf
    for _ in range(RUNS):
        start = time.process_time()
        result = function(steps)
        least = min(least, time.process_time() - start)
    return least, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="by default, all")
    parser.add_argument("--show", action="store_true", help="print each translation")
    options = parser.parse_args()
    paths = [FOLDER / f"{name}.m" for name in options.names] or sorted(FOLDER.glob("*.m"))
    sources = [Source.parse(path.name, path.read_text()) for path in paths]
    files = {source.path: source.text.encode() for source in sources} | {"timed.m": TIMER}
    with Runner() as runner:
        tracing = [Call((source.name, TRACED_STEPS)) for source in sources]
        translator = Translator(sources, trace_calls(runner, sources, [Job("feval", tracing)]))
        calls = [Call((source.name, STEPS, RUNS), nargout=2) for source in sources]
        [outcomes] = runner.run(Program("octave", files), [Job("timed", calls, seconds=600)])
    print("| Program | Octave, ms | Python, ms | Times faster | Time for a step, 8 times as many |")
    print("|---|---|---|---|---|")
    for source, outcome in zip(sources, outcomes, strict=True):
        translation, namespace = translator.translate(source), {}
        if options.show:
            print(translation.short_text)
        exec(translation.text, namespace)
        in_octave, expected = outcome.values[0].item(), outcome.values[1]
        in_python, result = timed(namespace[source.name], STEPS)
        if found := difference(expected, from_python(result), Tolerance(rtol=1e-7, atol=1e-10)):
            raise SystemExit(f"{source.name} differs: {found}")
        growth = timed(namespace[source.name], LONGER * STEPS)[0] / LONGER / in_python
        title = re.search(r"% (.*)", source.text)[1]
        times = f"{1000 * in_octave:.0f} | {1000 * in_python:.1f} | {in_octave / in_python:.1f}"
        print(f"| {title} | {times} | {growth:.1f} |", flush=True)


if __name__ == "__main__":
    main()
