"""A folder's Octave code, ready to be observed, traced and recorded."""

import re
import threading
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from pyported.cases.guesses.uses import input_calls
from pyported.migrate.sources import Folder, declares_variables, free_names
from pyported.migrate.sources.names import calls_by_name
from pyported.migrate.trace import Instrumented, Source, Trace, trace_jobs, traced_job
from pyported.migrate.trace.prober import SAMPLE_PROBE
from pyported.migrate.translate import PROBED_ARGUMENTS
from pyported.migrate.translate.analysis.help_text import is_section, script_help
from pyported.observe.model import SOLVERS
from pyported.observe.octave.observer import (
    END_OF_SECTION,
    OctaveObserver,
    OctaveRun,
    stand_ins,
    watched_job,
)
from pyported.optimize.catalog import OPTIMIZERS
from pyported.recording import RecordedCall, record_calls
from pyported.runners import Call, Job, Outcome, Program, Runner
from pyported.runners.matlab.readings import read_as
from pyported.syntax import parse_expression, tree
from pyported.syntax.dialect import Dialect
from pyported.syntax.splicing import spliced
from pyported.values import Handle, Leaf
from pyported.values.expect import expect_text
from pyported.values.walk import Place, map_leaves

CLOCKS = frozenset({"clock", "cputime", "date", "now", "tic", "time", "toc"})

_WATCHED_NAME = re.compile(rf"\b(?:{'|'.join([*OPTIMIZERS, *CLOCKS, *SOLVERS])})\b")
_ADDING = threading.Lock()


class OctaveRunner:
    """Runs the original. ``answers`` are typed whenever it asks for input.

    Several threads may use it, if none of them runs a file that another is observing.
    """

    def __init__(self, runner: Runner, folder: Folder, answers: Sequence[str]) -> None:
        self.sources = dict(folder.sources)
        self.runner = runner
        self._answers = answers
        self.guessed_answers: dict[str, Sequence[str]] = {}  # for a file, if the user gave none
        self.global_settings: dict[str, str] = {}  # the statements that a function needs first
        unreadable = {f"{name}.m": file.text.encode() for name, file in folder.unreadable.items()}
        self._others = folder.data | folder.untranslated | unreadable
        self._watched = {
            s.path: _watched_text(s, folder.sources).encode() for s in self.sources.values()
        }
        self._as_written = dict(folder.as_written)
        self._declaring = {n for n, source in self.sources.items() if declares_variables(source)}
        self._folder = folder
        self._seeds = defaultdict[str, Iterator[int]](lambda: count(1))  # by file
        # A function whose callers turn hold on is run with hold on when it is run alone, too.
        self._holding: set[str] = set()

    def add(self, source: Source) -> None:
        with _ADDING:  # to a new mapping, as another thread may be reading the old one
            sources = self.sources | {source.name: source}
            self._watched[source.path] = _watched_text(source, sources).encode()
            self.sources = sources

    def add_data(self, files: Mapping[str, bytes]) -> None:
        """Give the folder more data files, for both languages and for the generated tests."""
        self._folder.data |= files
        self._others |= files

    def involved(self, name: str, edited: Mapping[str, str] = {}) -> list[Source]:
        """The file's source, then those of all that it calls. ``edited`` is as for ``observe``."""
        names = (each for each in [name, *self._folder.callees(name)] if each in self.sources)
        return [
            Source.parse(f"{each}.m", edited[each]) if each in edited else self.sources[each]
            for each in names
        ]

    def _in_reach(self, names: Iterable[str]) -> list[Source]:
        """The sources that a run of these may use. In a large course, the others cost much time."""
        found = [self.sources[name] for name in dict.fromkeys(names)]
        for source in found:
            if calls_by_name(source):
                return list(self.sources.values())
            called = sorted(free_names(source) & self.sources.keys())
            found += [self.sources[name] for name in called if self.sources[name] not in found]
        return found

    @property
    def has_answers(self) -> bool:
        return bool(self._answers)

    def asks_for_input(self, name: str) -> bool:
        return any("input" in each.text and input_calls(each.tree) for each in self.involved(name))

    def answers_for(self, name: str) -> Sequence[str]:
        return self.guessed_answers.get(name, self._answers)

    def run(self, files: Mapping[str, bytes], job: Job) -> Outcome:
        """Make a job's one call, unobserved, with ``files`` in place of the folder's own."""
        code = {source.path: source.text.encode() for source in self.sources.values()}
        kept = {"clear.m": stand_ins()["clear.m"]}
        [[outcome]] = self.runner.run(
            Program("octave", {**kept, **self._others, **code, **files}), [job]
        )
        return outcome

    def observe(
        self,
        name: str,
        calls: Sequence[Call],
        seconds: float,
        seed: int | None = None,
        dialect: Dialect | None = None,
        answers: Sequence[str] | None = None,
        apart: bool = False,
        edited: Mapping[str, str] = {},
        after: Sequence[Call] = (),
    ) -> list[OctaveRun]:
        """A run for each call, with random numbers of its own unless ``seed`` is given.

        Files that declare no dialect are read in ``dialect``. ``answers`` replace the usual ones.
        The calls share ``seconds``, unless they run ``apart``: side by side, each in its own job.
        ``edited`` gives texts by name, to replace or add files. They must call no further ones.
        Each call is made ``after`` those, and sees their global and persistent variables.
        """
        texts = {each: source.text for each, source in self.sources.items()}
        watched = {source.path: self._watched[source.path] for source in self._in_reach([name])}
        texts |= edited
        watched |= {f"{each}.m": self._watched_edit(each, text) for each, text in edited.items()}
        for source in () if edited else self._unrewritten(name):  # edits are of the rewritten text
            texts[source.name] = source.text
            watched[source.path] = _watched_text(source, self.sources).encode()
        files = self._others | read_as(dialect, watched)
        answers = self.answers_for(name) if answers is None else answers
        observer = OctaveObserver(self.runner, files, texts, answers)
        seeds = [next(self._seeds[name]) if seed is None else seed for _ in calls]
        # Global and persistent variables start afresh only in a new process.
        batch_size, hold = 1 if self._keeps_state(name) else None, name in self._holding

        def observe_part(part: slice) -> list[OctaveRun]:
            if after:
                job = Job(name, [*after, *calls[part]], seconds)
                return observer.observe(job, seeds[part] * len(job.calls), hold=hold)[-1:]
            return observer.observe(Job(name, calls[part], seconds), seeds[part], batch_size, hold)

        singles = [slice(at, at + 1) for at in range(len(calls))]
        parts = singles if apart or after else [slice(None)]
        runs = list(chain(*self.runner.map(observe_part, parts)))
        if not edited:
            self._holding.update(*(run.figures.entered_holding for run in runs))
        return runs

    def _watched_edit(self, name: str, text: str) -> bytes:
        """Parsing may take longer than the run, so the original's watched lines are used again."""
        if original := self.sources.get(name):
            watched = self._watched[original.path].decode()
            if (joined := _with_watched_lines(text, original.text, watched)) is not None:
                return joined.encode()
        return _watched_text(Source.parse(f"{name}.m", text), self.sources).encode()

    def _unrewritten(self, name: str) -> list[Source]:
        """The files to run as they were written. A script that became a function cannot be."""
        written = self._as_written
        if name in written and written[name].tree.is_script != self.sources[name].tree.is_script:
            return []
        return [written[each.name] for each in self._in_reach([name]) if each.name in written]

    def trace(self, jobs: Sequence[Job]) -> Trace:
        sources = self._in_reach(job.function for job in jobs)
        files = stand_ins() | self._others
        answered = list(map(self._with_answers, jobs))
        return trace_jobs(self.runner, sources, answered, files, probed=PROBED_ARGUMENTS)

    def _with_answers(self, job: Job) -> Job:
        if not self.asks_for_input(job.function):
            return job
        return watched_job(job, [0] * len(job.calls), self.answers_for(job.function), nargout=0)

    def record(
        self,
        name: str,
        calls: Sequence[Call],
        callees: Iterable[str],
        seconds: float,
        trace: bool,
        answers: Sequence[str] | None = None,
    ) -> tuple[dict[str, list[RecordedCall]], Trace]:
        """The calls that ``name`` makes to ``callees`` and, if asked for, its trace."""
        answers = self.answers_for(name) if answers is None else answers
        job = watched_job(Job(name, calls, seconds), [0] * len(calls), answers, nargout=0)
        callees = list(callees)
        sources = self._in_reach([name, *callees])
        code = {source.path: source.text.encode() for source in sources}
        probes = Instrumented(sources, PROBED_ARGUMENTS) if trace else None
        if probes:
            job, code = traced_job(job), probes.files
        made: dict[str, list[RecordedCall]] = defaultdict(list)
        seen = Trace()
        for log in record_calls(self.runner, stand_ins() | self._others | code, job, callees):
            for callee, logged in log.calls.items():
                made[callee] += [replace(c, args=map_leaves(_unprobed, c.args)) for c in logged]
            if probes and log.values:
                seen |= probes.read(expect_text(log.values[0]))
        return made, seen

    def _keeps_state(self, name: str) -> bool:
        called = {name} | free_names(self.sources[name])
        return any(self._declaring & {each, *self._folder.callees(each)} for each in called)


def _watched_text(source: Source, own: Container[str] = ()) -> str:
    """The source, edited so that its solvers, clocks and sections are noted. No line moves.

    ``own`` names the program's files, which hide Octave's functions.
    """
    called = {name for name in free_names(source) if name not in own}
    watched = {*OPTIMIZERS, *called.intersection([*CLOCKS, *SOLVERS])}
    edits = [
        (node.span.start, node.span.end, f"__watch_{node.id}__")
        for node in tree.walk(source.tree)
        if isinstance(node, tree.Name) and node.id in watched
    ]
    if source.tree.is_script:
        edits += [
            (node.span.start, node.span.start, END_OF_SECTION)
            for node in script_help(source.tree.body)[1]  # the others become the docstring
            if isinstance(node, tree.Comment) and is_section(node) and not node.trailing
        ]
    return spliced(source.text, edits)


def _with_watched_lines(edited: str, original: str, watched: str) -> str | None:
    """``edited`` as it is to be watched. None if a line that changed may have a part to watch."""
    old, new, ready = (text.split("\n") for text in (original, edited, watched))
    if len(old) != len(new):
        return None
    changed = [at for at in range(len(new)) if new[at] != old[at]]
    if any(ready[at] != old[at] or _WATCHED_NAME.search(f"{old[at]} {new[at]}") for at in changed):
        return None
    for at in changed:
        ready[at] = new[at]
    return "\n".join(ready)


def _unprobed(place: Place, leaf: Leaf) -> Leaf:
    """A handle that was made in probed code has probes in its text."""
    if not isinstance(leaf, Handle) or SAMPLE_PROBE not in leaf.octave:
        return leaf
    text = f"({leaf.octave})"  # which the spans refer to
    edits = []
    for node in tree.walk(parse_expression(leaf.octave)):
        if isinstance(node, tree.Index) and node.base == tree.Name(SAMPLE_PROBE):
            probed = node.args[1].span
            edits += [(node.span.start, probed.start, ""), (probed.end, node.span.end, "")]
    return replace(leaf, octave=spliced(text, edits)[1:-1])
