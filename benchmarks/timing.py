"""CPU time, which other work on the machine disturbs less than the clock."""

import time

SHORTEST_BATCH = 2e-3  # seconds; quicker calls are timed several together
LONG = 2  # seconds, after which one batch is enough


def least_seconds(run, budget):
    """The last result of ``run`` and its least CPU time, repeating for ``budget`` seconds."""
    repeats, spent, batches = 1, 0, []
    while spent < budget or (len(batches) < 2 and spent < LONG):
        started = time.process_time()
        for _ in range(repeats):
            result = run()
        seconds = time.process_time() - started
        spent += seconds
        if seconds < SHORTEST_BATCH:
            repeats *= 2
        else:
            batches.append(seconds / repeats)
    return result, min(batches)
