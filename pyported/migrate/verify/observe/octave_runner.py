"""A folder's Octave code, ready to be run, traced and recorded."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import PurePosixPath

import numpy as np

from pyported.migrate.harness import codec
from pyported.migrate.harness.model import Observation, Search
from pyported.migrate.harness.snapshot import snapshot
from pyported.migrate.sources import Folder, declares_variables, free_names
from pyported.migrate.trace import Instrumented, Source, Trace, trace_jobs
from pyported.migrate.verify.observe.octave_figures import Clearing, GraphicsCall, Pictures, Site
from pyported.migrate.verify.observe.stand_ins import stand_ins, watched_text
from pyported.recording import RecordedCall, read_log, wrap
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.values import Handle, Value
from pyported.values.walk import Place, map_leaves

SCRIPT = Call((), nargout=-1)

_MOST_HANGS = 2
_PROBE = re.compile(r"__trace_sample__ ?\(\d+, (\w+)\)")
_RAISES = re.compile(r"\b(error|assert|print_usage)\b")


@dataclass(frozen=True)
class Run:
    observed: Observation
    clearings: Mapping[Site, Clearing] = field(default_factory=dict)
    seconds: float = 0.0
    seed: int = 0
    ended: bool = True  # by returning or by an error, rather than by a limit


class Original:
    def __init__(self, runner: Runner, folder: Folder, answers: Sequence[str]) -> None:
        self.sources = dict(folder.sources)
        self._runner = runner
        self._answers = list(answers)
        unreadable = {f"{name}.m": file.text.encode() for name, file in folder.unreadable.items()}
        self._others = stand_ins() | folder.data | folder.untranslated | unreadable
        self._watched = {s.path: watched_text(s).encode() for s in self.sources.values()}
        self._declaring = {n for n, source in self.sources.items() if declares_variables(source)}
        self._folder = folder
        self._seeds = count(1)
        # A function whose callers turn hold on is run with hold on when it is run alone, too.
        self._holding: set[str] = set()

    def add(self, source: Source) -> None:
        self.sources[source.name] = source
        self._watched[source.path] = watched_text(source).encode()

    def observe(
        self, name: str, calls: Sequence[Call], seconds: float, seed: int | None = None
    ) -> list[Run]:
        """A run for each call, with random numbers of its own unless ``seed`` is given.

        One that hangs does not cost the calls after it.
        """
        program = Program("octave", self._others | self._watched)
        called = {name} | free_names(self.sources[name])
        keeps_state = any(self._declaring & {n, *self._folder.callees(n)} for n in called)
        runs: list[Run] = []
        while len(runs) < len(calls) and sum(not run.ended for run in runs) < _MOST_HANGS:
            # Global and persistent variables start afresh only in a new process.
            batch = calls[len(runs) :][: 1 if keeps_state else None]
            seeds = [next(self._seeds) if seed is None else seed for _ in batch]
            job = Job(
                "__watch_run__", list(map(partial(self._wrapped, name, 1), batch, seeds)), seconds
            )
            for used, outcome in zip(seeds, self._runner.run(program, [job])[0], strict=True):
                runs.append(replace(self._run(outcome, seconds, name in self._holding), seed=used))
                if not outcome.returned:
                    break
        return runs + [Run(Observation(error="not tried"), ended=False)] * (len(calls) - len(runs))

    def trace(self, jobs: Sequence[Job]) -> Trace:
        return trace_jobs(self._runner, list(self.sources.values()), jobs, self._others)

    def record(
        self, name: str, calls: Sequence[Call], callees: Iterable[str], seconds: float, trace: bool
    ) -> tuple[dict[str, list[RecordedCall]], Trace]:
        """The calls that ``name`` makes to ``callees`` and, if asked for, its trace."""
        probes = Instrumented(list(self.sources.values())) if trace else None
        code = probes.files if probes else {s.path: s.text.encode() for s in self.sources.values()}
        program = Program("octave", wrap(self._others | code, callees))
        job = Job(
            "__watch_calls__", [self._wrapped(name, 2, call, seed=0) for call in calls], seconds
        )
        logs: dict[str, list[RecordedCall]] = defaultdict(list)
        seen = Trace()
        for outcome in self._runner.run(program, [job])[0]:
            if outcome.returned:
                log, report = outcome.values
                for callee, made in read_log(log).items():
                    logs[callee] += [replace(c, args=map_leaves(_unprobed, c.args)) for c in made]
                seen |= probes.read(report) if probes else Trace()
        return logs, seen

    def _wrapped(self, name: str, nargout: int, call: Call, seed: int) -> Call:
        return Call((name, call.nargout, self._answers, seed, *call.args), nargout)

    def _run(self, outcome: Outcome, seconds: float, hold: bool) -> Run:
        if not outcome.returned:
            error = outcome.error.message if outcome.error else f"no end after {seconds:g} s"
            return Run(Observation(error=error), ended=False)
        [seen] = outcome.values
        events = defaultdict(list)
        for event in seen["events"].flat:
            kind, *details = event.flat
            events[kind].append(details)
        pictures = Pictures([self._graphics_call(*details) for details in events["graphics"]], hold)
        self._holding |= pictures.entered_holding
        error, deliberate = self._error(seen)
        observed = Observation(
            outputs=[snapshot(value) for value in seen["outputs"].flat],
            sections=_changes([snapshot(variables) for [variables] in events["section"]]),
            printed=[text for [text] in events["print"] if isinstance(text, str)],
            marks=pictures.marks,
            searches=[_search(*details) for details in events["search"]],
            draws=np.ravel(seen["draws"]),
            error=error,
            deliberate=deliberate,
        )
        return Run(observed, pictures.clearings, seen["seconds"].item())

    def _graphics_call(self, name: str, args: Value, files: Value, lines: Value) -> GraphicsCall:
        stack, callee = [], name
        for file, line in zip(files.flat, lines.flat, strict=True):
            caller = PurePosixPath(file).stem
            if caller in self.sources:
                stack.append(Site(caller, int(line), callee))
            callee = caller
        return GraphicsCall(name, list(args.flat), stack[::-1])

    def _error(self, seen: Value) -> tuple[str, bool]:
        message = " ".join(seen["error"].split())[:300] or seen["error"]
        source = self.sources.get(seen["file"].removesuffix(".m"))
        if not source:
            return message, False
        line = int(seen["line"].item())
        code = "".join(source.text.split("\n")[line - 1 : line]).partition("%")[0]
        return f"{source.path}, line {line}: {message}", bool(_RAISES.search(code))


def _unprobed(place: Place, leaf: Value) -> Value:
    """A handle that was made in probed code has probes in its text."""
    return (
        replace(leaf, octave=_PROBE.sub(r"\1", leaf.octave)) if isinstance(leaf, Handle) else leaf
    )


def _changes(sections: list[dict[str, Value]]) -> list[dict[str, Value]]:
    """Each section keeps only the variables that it set, and the last one all."""
    texts = [{name: codec.dumps(value) for name, value in part.items()} for part in sections]
    changes = [
        {name: value for name, value in section.items() if now[name] != before.get(name)}
        for section, now, before in zip(sections[:-1], texts, [{}, *texts], strict=False)
    ]
    return changes + sections[-1:]


def _search(start: Value, options: Value, at_start: Value, cost: Value, outputs: Value) -> Search:
    found = start, options, list(at_start.flat), cost, cost, list(outputs.flat)
    return Search(*map(snapshot, found))
