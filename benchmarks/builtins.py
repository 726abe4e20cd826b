"""Every form of every built-in against Octave, on every draw of arguments.

    python -m benchmarks.builtins [TOPIC...] [--variants [rule]] [--seed N] [--cache FILE]

tests/migrate/translate/forms/ declares the forms. With --variants, each argument is also swapped
for one of every other rank and type, which an entry may refuse but must not get wrong. With
"rule", one entry stands for all that share its rule.
"""

import argparse
import contextlib
import re
import shelve
import sys
import tempfile
from collections import Counter

from pyported.runners import Runner
from tests.migrate.translate.forms.arguments import DRAWS
from tests.migrate.translate.forms.catalog import declared_forms, variants
from tests.migrate.translate.forms.judging import judge, record

_CHUNK = 300  # forms; a run that is stopped keeps the chunks before
_VARIANT_DRAWS = [DRAWS[0], *(draw for draw in DRAWS if draw.numbers in ("ties", "some NaN"))]


def findings(runner, forms, draws, seed, cache):
    """Judge each form. ``cache`` keeps what Octave said, by seed and form."""
    keys = {form.text: f"{seed} {form.text} {form.left_out} {len(draws)}" for form in forms}
    missing = [form for form in forms if keys[form.text] not in cache]
    for start in range(0, len(missing), _CHUNK):
        for text, recorded in record(runner, missing[start : start + _CHUNK], draws, seed).items():
            cache[keys[text]] = recorded
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return [judge(form, cache[keys[form.text]], seed) for form in forms]


def report(topic, found, show):
    """Print the faults, and return the counts."""
    counts = Counter()
    for finding in found:
        if finding.refusal.startswith("Octave") and not finding.faults:
            continue
        counts.update(forms=1, refused=bool(finding.refusal), wrong=bool(finding.faults))
        counts.update(equal=finding.equal, raised=len(finding.raised), lenient=len(finding.lenient))
        notes = finding.faults or (getattr(finding, show) if show else [])
        if notes:
            notes = [notes] if isinstance(notes, str) else notes
            print(finding.form.text, *notes[:1], sep="\n    ")
    print(f"== {topic}: {dict(counts)}", flush=True)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--variants", nargs="?", const="entry", choices=["entry", "rule"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-k", default="", help="only the forms that match this pattern")
    parser.add_argument("--cache", help="a file that keeps Octave's results for the next run")
    parser.add_argument("--show", choices=["python", "refusal", "raised", "lenient"])
    options = parser.parse_args()
    total = Counter()
    kept = shelve.open(options.cache) if options.cache else contextlib.nullcontext({})  # noqa: SIM115
    with Runner(one_source=True) as runner, kept as cache:
        for topic, declared in declared_forms().items():
            if options.topics and topic not in options.topics:
                continue
            forms, draws = declared, DRAWS
            if options.variants:
                forms, draws = variants(declared, options.variants == "entry"), _VARIANT_DRAWS
            forms = [form for form in forms if re.search(options.k, form.text)]
            found = findings(runner, forms, draws, options.seed, cache)
            total.update(report(topic, found, options.show))
    print(f"== all: {dict(total)}")
    sys.exit(total["wrong"] > 0)


if __name__ == "__main__":
    main()
