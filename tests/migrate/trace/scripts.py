from pyported.migrate.trace import Instrumented, traced_job
from pyported.runners import SCRIPT, Job, Program, read_outcome


def trace_script(runner, sources, name, files=None):
    """What the script shows, up to any error, and how its run ended."""
    probes = Instrumented(sources)
    program = Program("octave", {**(files or {}), **probes.files})
    [[outcome]] = runner.run(program, [traced_job(Job(name, [SCRIPT], 60))])
    report, failure = outcome.values
    return probes.read(report), read_outcome(failure)
