"""Run jobs on warm workers, replacing any worker on which a job has left a file or a process."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from pyported.errors import RunnerError
from pyported.runners import limits
from pyported.runners.installation import Octave, find_octave
from pyported.runners.languages import Interpreter, OctaveInterpreter, PythonInterpreter
from pyported.runners.matlab.program import for_octave
from pyported.runners.matlab.workbooks import WorkbookReader
from pyported.runners.model import CUT_SHORT, Failure, Job, Language, Outcome, Program
from pyported.runners.octave_packages import installed_packages, with_packages
from pyported.runners.records import read_outcomes
from pyported.runners.sandbox import Confinement, SandboxKind, visible_paths
from pyported.runners.shared_outcomes import SharedOutcomes
from pyported.runners.worker import Ending, Worker
from pyported.version import VERSION

Item = TypeVar("Item")
Result = TypeVar("Result")


class Runner:
    """Runs code in a sandbox, unless it is ``trusted`` or is to run as another ``user``.

    Use one Runner for each process, from one thread, and close it to end its workers.
    With ``one_source``, all the code is the user's own, so a job that has removed its files again
    costs no new worker, although a later job could tell when it did so. One worker then
    serves every ``preload``, and keeps its listing of a program's files for the next job.
    With ``shares_outcomes``, jobs with equal results may give the same objects, so that the few
    different results of a class are each decoded and judged once.
    """

    lanes = 1  # how many jobs of one language can run at a time

    def __init__(
        self,
        octave: str | os.PathLike[str] | None = None,
        trusted: bool = False,
        user: int | None = None,
        memory: int = limits.MEMORY,
        one_source: bool = False,
        shares_outcomes: bool = False,
    ) -> None:
        self._read_outcomes = SharedOutcomes().read if shares_outcomes else read_outcomes
        self._octave_path = octave
        self._confinement = Confinement(trusted, user, memory, one_source)
        self._workers: dict[tuple[str, ...], Worker] = {}
        self._versions: dict[Language, str] = {}
        self._workbooks = WorkbookReader(self._run)
        self._sharing = False
        self._last: tuple[Program, Job] | None = None  # while its process may be paused

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """The result for each item. A ``SharedRunner`` works on several at once, in threads."""
        return list(map(work, items))

    def start(self, language: Language, preload: tuple[str, ...] = ()) -> None:
        """Let an interpreter start in the background, ahead of its first job."""
        self._worker(language, preload)

    def version(self, language: Language) -> str:
        if language not in self._versions:
            self._versions[language] = self._worker(language).version()
        return self._versions[language]

    def sandbox_kind(self, language: Language) -> SandboxKind:
        """The kind of sandbox in which this language's code runs here."""
        return self._worker(language).sandbox_kind()

    def shown_paths(self, language: Language) -> list[Path]:
        """The software that sandboxed code in this language can read."""
        interpreter = self._octave if language == "octave" else PythonInterpreter(())
        return visible_paths(interpreter.installed)[0]

    def versions(self, languages: Iterable[Language]) -> dict[str, str]:
        """The versions of pyported, NumPy, these interpreters and Octave's packages."""
        interpreters = {str(language): self.version(language) for language in languages}
        if "octave" in interpreters:
            packages = installed_packages(self._installation).values()
            interpreters |= {f"octave-{package.name}": package.version for package in packages}
        return {"pyported": VERSION, "numpy": np.__version__, **interpreters}

    @contextmanager
    def one_author(self) -> Iterator[None]:
        """In this block, consecutive jobs with the same files share a process, to save a fork.

        So does a job that is lent more than the last, but never one that is lent less. All the code
        run in the block must be one person's.
        """
        self._sharing = True
        try:
            yield
        finally:
            self._sharing = False
            self._end_children()

    def _end_children(self) -> None:
        self._last = None
        for worker in self._workers.values():
            worker.end_child()

    def run(self, program: Program, jobs: Sequence[Job]) -> list[list[Outcome]]:
        """For each job, the outcome of each of its calls.

        Whatever the code does is an outcome. ``SetupError`` and ``RunnerError`` mean that the
        interpreter or the sandbox failed.
        """
        try:
            return [self._run(program, job) for job in jobs]
        except OSError as error:
            raise RunnerError(f"could not run the code: {error}") from error
        finally:
            if self._confinement.user is not None:
                self.close()  # that user can leave files elsewhere too

    def run_each(
        self,
        program: Program,
        job: Job,
        batch_size: int | None = None,
        max_stops: int | None = None,
    ) -> list[Outcome]:
        """Make the job's calls so that one that hangs or ends its process costs only itself.

        The calls after such a stop are made in a new process. Each process makes at most
        ``batch_size`` calls, and has ``job.seconds`` for them. After ``max_stops`` stops the
        remaining calls are not made, so there are then fewer outcomes than calls.
        """
        outcomes: list[Outcome] = []
        stops = 0
        while len(outcomes) < len(job.calls) and (max_stops is None or stops < max_stops):
            batch = job.calls[len(outcomes) :][:batch_size]
            for outcome in self.run(program, [replace(job, calls=batch)])[0]:
                outcomes.append(outcome)
                if outcome.cut_short:
                    stops += 1
                    break
        return outcomes

    def _run(self, program: Program, job: Job) -> list[Outcome]:
        if harness := job.harness:
            outcomes = self._run(*harness.prepare(program, job))
            return [
                harness.read(program, call, outcome)
                for call, outcome in zip(job.calls, outcomes, strict=True)
            ]
        if program.language == "octave":
            files = self._workbooks.with_sheets(for_octave(program.files))
            if files is not program.files:
                usual = program.usual_names and files.keys() == program.files.keys()
                program = replace(program, files=files, usual_names=usual)
        # What ended a job early may have passed, so such an end counts only when it happens again.
        with suppress(RunnerError):
            outcomes = self._attempt(program, job)
            if not any(outcome.cut_short and not outcome.timeout for outcome in outcomes):
                return outcomes
        return self._attempt(program, job)

    def _attempt(self, program: Program, job: Job) -> list[Outcome]:
        if program.language == "octave":
            program = with_packages(program, job, self._installation)
        if self._last and not _may_follow(program, job, *self._last):
            self._end_children()
        worker = self._worker(program.language, program.preload)
        is_complete = False
        try:
            ending, records = worker.run(program, job)
            self._last = program, job
            self._versions[program.language] = worker.version()
            outcomes = self._read_outcomes(records, len(job.calls))
            outcomes += [self._unfinished(ending) for _ in job.calls[len(outcomes) :]]
            is_complete = not any(outcome.cut_short for outcome in outcomes)
            if not is_complete:
                worker.require_room()
        finally:
            if not (self._sharing and is_complete):
                self._end_children()
        return outcomes

    def _unfinished(self, ending: Ending) -> Outcome:
        """The outcome of a call that left no record, if the code is to blame for that."""
        if ending is Ending.KILLED:
            raise RunnerError("something killed the running code, perhaps for lack of memory")
        if ending is Ending.OUT_OF_TIME:
            return Outcome(timeout=True)
        cause = "it ended the whole program instead of returning"
        if ending is Ending.OUT_OF_MEMORY:
            cause = f"it used more than {self._confinement.memory // limits.MIB} MiB of memory"
        if ending is Ending.OUT_OF_DISK:
            cause = f"it wrote more than {limits.DISK // limits.MIB} MiB of files"
        return Outcome(error=Failure(cause, CUT_SHORT))

    def _worker(self, language: Language, preload: tuple[str, ...] = ()) -> Worker:
        at_start = () if self._confinement.one_source else preload
        kind = (language, *at_start)
        if kind in self._workers and not self._workers[kind].reusable:
            self._workers.pop(kind).close()
        if kind not in self._workers:
            interpreter = self._octave if language == "octave" else PythonInterpreter(at_start)
            self._workers[kind] = Worker(interpreter, self._confinement)
        if self._confinement.one_source:
            self._workers[kind].preload(preload)
        return self._workers[kind]

    @cached_property
    def _installation(self) -> Octave:
        return find_octave(self._octave_path)

    @cached_property
    def _octave(self) -> Interpreter:
        return OctaveInterpreter(self._installation)


def _may_follow(program: Program, job: Job, last_program: Program, last_job: Job) -> bool:
    """Whether this job may see all that the last one could, and so may have its process.

    That process may have been lent reference code.
    """
    return (program == last_program or _lends_more(program, last_program)) and all(
        name in job.overrides and job.overrides[name] is value
        for name, value in last_job.overrides.items()
    )


def _lends_more(program: Program, last: Program) -> bool:
    """Whether it is the last Octave program, with provided files for some of the author's."""
    if not (program.usual_names and last.usual_names and program.files.keys() == last.files.keys()):
        return False
    changed = {path for path, contents in last.files.items() if program.files[path] != contents}
    can_forget = not any(b"mlock" in contents for contents in last.files.values())
    return can_forget and changed <= program.provided - last.provided
