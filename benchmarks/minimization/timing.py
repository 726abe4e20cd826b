"""CPU time, which other work on the machine disturbs less than the clock."""

import time


def least_seconds(run, budget):
    """The last result of ``run`` and its least CPU time, repeating for ``budget`` seconds."""
    times = []
    while len(times) < 2 or sum(times) < budget:
        started = time.process_time()
        result = run()
        times.append(time.process_time() - started)
    return result, min(times)
