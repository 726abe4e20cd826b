from functools import partial

from pyported.migrate.trace import Instrumented, trace_jobs, traced_job
from pyported.migrate.translate import PROBED_ARGUMENTS
from pyported.runners import SCRIPT, Job, Program, read_outcome

trace_calls = partial(trace_jobs, probed=PROBED_ARGUMENTS)


def trace_script(runner, sources, name, files=None):
    """What the script shows, up to any error, and how its run ended."""
    probes = Instrumented(sources, PROBED_ARGUMENTS)
    program = Program("octave", {**(files or {}), **probes.files})
    [[outcome]] = runner.run(program, [traced_job(Job(name, [SCRIPT], 60))])
    report, failure = outcome.values
    return probes.read(report), read_outcome(failure)
