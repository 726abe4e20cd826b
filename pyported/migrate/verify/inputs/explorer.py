"""Try many candidate inputs on the original, quickly, and see which statements each one reaches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files
from itertools import count
from typing import Any

import numpy as np

from pyported.cases import Args
from pyported.cases.guesses.sorts import SAMPLE_FILES
from pyported.cases.guesses.uses import input_calls
from pyported.migrate.trace.model import Source, runs
from pyported.migrate.verify.inputs.callers import SAMPLE_NUMBERS
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.octave.observer import raises_on_purpose
from pyported.runners import Call, Job
from pyported.syntax import tree
from pyported.syntax.splicing import spliced
from pyported.values.containers import cell_row
from pyported.values.convert import to_octave
from pyported.values.predicates import is_cell
from pyported.values.text import octave_literal

_PROBE = re.compile(r"(?:&&|\|\|) ?!?__hit__ \(\d+\) ")  # as a failed assert quotes one
_STEPS = 4_000  # statements and conditions, for one candidate
_SECONDS = 1.0  # for one batch
_MOST_SECONDS = 4.0  # if a single statement takes long


@dataclass(frozen=True)
class Exploration:
    """What one candidate did."""

    hits: frozenset[int]  # the probes that it reached
    share: float  # of the file's own statements, that it ran
    error: str
    is_deliberate: bool  # the code itself raised the error
    is_slow: bool  # it ran out of steps
    is_plain: bool  # no output is empty, complex, NaN or infinite
    elements: int  # in all its outputs
    answers: list[str]  # as they would be typed for ``input``

    @property
    def is_usable(self) -> bool:
        return not self.error or self.is_deliberate


class Explorer:
    """Runs ``name`` with a probe at each statement, and at each later part of a condition.

    ``with_answers``, a candidate starts with a cell of answers for each call of ``input``.
    """

    def __init__(self, octave: OctaveRunner, name: str, with_answers: bool = False) -> None:
        self.sources = octave.involved(name)
        self.statements: set[int] = set()  # the probes of the file's own statements
        self.own: set[int] = set()  # and those of its conditions
        self.sites = 0
        self._octave = octave
        self._name = name
        self._raising: set[int] = set()
        self._probes = count(1)
        sandboxed = package_files(__package__).joinpath("sandboxed").iterdir()
        self._files = {file.name: file.read_bytes() for file in sandboxed} | SAMPLE_FILES
        for source in self.sources:
            self._files[source.path] = self._probed(source, with_answers).encode()
        setting = octave.global_settings.get(name, "")
        self._files["__set_globals__.m"] = f"function __set_globals__ ()\n{setting}\nend".encode()
        self._probe_count = next(self._probes)
        self.statements.add(self._probe_count)  # it stands for a result that is not just zeros

    def can_take(self, args: Args) -> bool:
        """Whether a candidate has its cell of answers for each call of ``input``."""
        return sum(map(is_cell, args[: self.sites])) == self.sites

    def run(self, candidates: Sequence[Args], nargout: int) -> list[Exploration]:
        """An exploration for each of the first candidates: as many as a second allows."""
        if not candidates:
            return []
        steps = 5 * _STEPS if self.sites else _STEPS
        cells = cell_row([cell_row([to_octave(arg) for arg in args]) for args in candidates])
        settings = (self.sites, self._probe_count, steps, _SECONDS, np.array(SAMPLE_NUMBERS, float))
        call = Call((self._name, nargout, cells, *settings), nargout=3)
        outcome = self._octave.run(self._files, Job("__explore__", [call], _MOST_SECONDS))
        if not outcome.returned:  # one of them ended the process, so try only the first
            return self.run(candidates[:1], nargout) if candidates[1:] else []
        tables: Any = outcome.values
        rows = zip(*tables, strict=True)
        return [self._read(hits, ending, texts) for hits, ending, texts in rows]

    def _read(self, hits: Any, ending: Any, texts: Any) -> Exploration:
        left_at = {int(at) + 1: hits[at] for at in np.flatnonzero(hits)}
        last = min(left_at, key=left_at.__getitem__, default=0)
        returned, left, is_plain, elements = map(int, ending)
        answers = (tuple(each.flat) for each in texts[1].flat)
        return Exploration(
            frozenset(left_at),
            len(left_at.keys() & self.statements) / len(self.statements),
            error="" if returned and left > 0 else _PROBE.sub("", str(texts[0])) or "it fails",
            is_deliberate=last in self._raising and left > 0,
            is_slow=left <= 0,
            is_plain=bool(is_plain),
            elements=elements,
            answers=[value if as_text else octave_literal(value) for value, as_text in answers],
        )

    def _probed(self, source: Source, with_answers: bool) -> str:
        """The text with its probes."""
        edits = []
        is_own = source.name == self._name
        for node in tree.walk(source.tree):
            if runs(node):
                probe = next(self._probes)
                edits.append((node.span.start, node.span.start, f" __hit__({probe}); "))
                if raises_on_purpose(source.text[node.span.start : node.span.end].split("\n")[0]):
                    self._raising.add(probe)
                if is_own:
                    self.statements.add(probe)
                    self.own.add(probe)
            elif is_own and isinstance(node, tree.Binary) and node.op in ("&&", "||"):
                at = source.text.find(node.op, node.left.span.end)
                if 0 <= at < node.right.span.start:
                    self.own.add(probe := next(self._probes))
                    passing = "" if node.op == "&&" else "~"
                    edits.append((at, at, f"{node.op}{passing}__hit__({probe})"))
        for call in input_calls(source.tree) if with_answers else ():
            self.sites += 1
            opening = source.text.index("(", call.span.start) + 1
            edits.append((call.span.start, opening, f"__answer__({self.sites}, "))
        return spliced(source.text, edits)
