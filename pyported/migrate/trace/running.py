"""Run instrumented sources in the sandbox."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.migrate.trace.instrument import Instrumented
from pyported.migrate.trace.model import Source, Trace
from pyported.runners import Call, Job, Program, Runner, read_outcome
from pyported.values import Row, Value
from pyported.values.expect import expect_text


def trace_jobs(
    runner: Runner,
    sources: Sequence[Source],
    jobs: Sequence[Job],
    files: Mapping[str, bytes] | None = None,
    *,
    probed: Mapping[str, int],
) -> Trace:
    """Trace ``jobs``, with ``files`` beside the sources and ``probed`` as for `Instrumented`.

    A call that raises an error adds the statements that it reached, but no kinds.
    """
    probes = Instrumented(sources, probed)
    program = Program("octave", {**(files or {}), **probes.files})
    results = runner.run(program, [traced_job(job) for job in jobs])
    trace = Trace()
    for job, outcomes in zip(jobs, results, strict=True):
        for call, outcome in zip(job.calls, outcomes, strict=True):
            if not outcome.returned:
                continue
            report, failure = outcome.values
            seen = probes.read(expect_text(report))
            if read_outcome(failure).error:
                trace |= Trace(reached=seen.reached)
            else:
                ranks = {(job.function, k, _rank(arg)) for k, arg in enumerate(call.args)}
                trace |= replace(seen, given_ranks=frozenset(ranks))
    return trace


def traced_job(job: Job) -> Job:
    """The job, for instrumented files. Each call returns its report, and a record of any error."""
    calls = [Call((job.function, call.nargout, *call.args), nargout=2) for call in job.calls]
    return Job("__trace_call__", calls, job.seconds)


def _rank(argument: Value) -> int:
    return 1 if isinstance(argument, Row) else getattr(argument, "ndim", 0)
