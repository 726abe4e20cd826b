"""Run instrumented sources in the sandbox."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyported.migrate.trace.instrument import Instrumented
from pyported.migrate.trace.model import Source, Trace
from pyported.runners import Call, Failure, Job, Outcome, Program, Runner
from pyported.values import Row, Value


def trace_jobs(
    runner: Runner,
    sources: Sequence[Source],
    jobs: Sequence[Job],
    files: Mapping[str, bytes] | None = None,
) -> Trace:
    """What ``jobs`` show. A call that raises an error shows which lines ran, but no shapes."""
    probes = Instrumented(sources)
    wrapped = [
        Job(
            "__trace_call__",
            [Call((job.function, call.nargout, *call.args), nargout=2) for call in job.calls],
            job.seconds,
        )
        for job in jobs
    ]
    results = runner.run(Program("octave", {**(files or {}), **probes.files}), wrapped)
    trace = Trace()
    for job, outcomes in zip(jobs, results, strict=True):
        for call, outcome in zip(job.calls, outcomes, strict=True):
            if not outcome.returned:
                continue
            report, failed = outcome.values
            seen = probes.read(report)
            if failed.item():
                trace |= Trace(reached=seen.reached)
            else:
                ranks = {(job.function, k, _rank(arg)) for k, arg in enumerate(call.args)}
                trace |= replace(seen, given_ranks=frozenset(ranks))
    return trace


def _rank(argument: Value) -> int:
    return 1 if isinstance(argument, Row) else getattr(argument, "ndim", 0)


def trace_script(
    runner: Runner,
    sources: Sequence[Source],
    name: str,
    files: Mapping[str, bytes] | None = None,
    seconds: float = 60.0,
) -> tuple[Trace, Outcome]:
    """What the script ``name`` shows, up to any error, and how its run ended."""
    probes = Instrumented(sources)
    job = Job("__trace_script__", [Call((name,), nargout=2)], seconds)
    [[outcome]] = runner.run(Program("octave", {**(files or {}), **probes.files}), [job])
    if not outcome.returned:
        return Trace(), outcome
    report, message = outcome.values
    return probes.read(report), Outcome(error=Failure(message) if len(message) else None)
