"""Every form of the plotting functions and the solvers against Octave.

    python -m benchmarks.plots_and_solvers [TOPIC...] [--variants] [--sample N] [--seed N] [--quick]

tests/migrate/translate/observed/ declares the forms. With --variants, each argument is also swapped
for one of every other rank and type, which an entry may refuse but must not get wrong.
"""

import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from pyported.runners import Runner
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.forms.catalog import variants
from tests.migrate.translate.observed.comparing import FORMS, compare

_BATCH = 25
_PLOT_DRAWS = [draw for draw in DRAWS if draw.numbers in ("plain", "ties", "some NaN")]
# On the other draws an equation has no solution, or one that takes for ever.
_SOLVER_DRAWS = [draw for draw in DRAWS if draw.is_ordinary or draw.numbers == "tenths"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--variants", action="store_true")
    parser.add_argument("--quick", action="store_true", help="one draw, and render its figures")
    parser.add_argument("--sample", type=int, help="only so many forms of each topic")
    parser.add_argument("--seed", type=int, default=0, help="of the arguments and the sample")
    parser.add_argument("-k", default="", help="only the forms that match this pattern")
    parser.add_argument("--show", action="store_true", help="print each translation")
    options = parser.parse_args()
    counts = Counter()
    with Runner(one_source=True) as runner, tempfile.TemporaryDirectory() as folder:
        for topic in options.topics or FORMS:
            forms = variants(FORMS[topic]) if options.variants else FORMS[topic]
            if options.sample:
                forms = random.Random(options.seed).sample(forms, min(options.sample, len(forms)))
            draws = _PLOT_DRAWS if topic == "plots" else _SOLVER_DRAWS
            draws = draws[:1] if options.quick or options.variants else draws
            waiting = (form for form in forms if re.search(options.k, form.text))
            while batch := list(islice(waiting, _BATCH)):
                outcomes = compare(runner, batch, draws, Path(folder), options.quick, options.seed)
                for outcome in outcomes:
                    counts.update(forms=1, wrong=bool(outcome.faults))
                    counts.update(equal=outcome.equal, raised=outcome.raised)
                    if options.show:
                        print(outcome, flush=True)
                    elif outcome.faults:
                        print(outcome.form.text, *outcome.faults[:3], sep="\n    ", flush=True)
    print(dict(counts))
    sys.exit(counts["wrong"] > 0)


if __name__ == "__main__":
    main()
