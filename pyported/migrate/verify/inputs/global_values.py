"""Values for the global variables that a function reads, and leaves to other code to set."""

from collections.abc import Iterable, Mapping

import numpy as np

from pyported.cases.guesses import GuessSpace
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import replaced_in, stored_in
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.runners import SCRIPT
from pyported.syntax import tree
from pyported.values import Value
from pyported.values.predicates import is_numeric_array
from pyported.values.text import octave_literal

_MOST_ELEMENTS = 400  # as a value is written out in a caller's text


def globals_in(sources: Iterable[Source], kind: str = "global") -> set[str]:
    """The variables that are declared as global, or else as the other ``kind``: persistent."""
    nodes = (node for source in sources for node in tree.walk(source.tree))
    declarations = (n for n in nodes if isinstance(n, tree.Declaration) and n.kind == kind)
    return {variable.name for node in declarations for variable in node.names}


class GlobalValues:
    """Each has the value that a script of the folder leaves in it, or else a guess."""

    def __init__(self, octave: OctaveRunner, seconds: float) -> None:
        self._octave, self._seconds = octave, seconds
        self._left: dict[str, Mapping[str, Value]] = {}  # by script

    def setting(self, name: str, drivers: Iterable[str]) -> str:
        """The statements that set them for the function ``name``. Empty if it needs none."""
        sources = self._octave.involved(name)
        assigned = (replaced_in(each.tree) | stored_in(each.tree) for each in sources)
        wanted = sorted(globals_in(sources).difference(*assigned))
        if not wanted:
            return ""
        space = GuessSpace.of_globals([source.tree for source in sources], wanted)
        guessed = space.draw(space.likeliest, np.random.default_rng(0))
        values = dict(zip(wanted, guessed, strict=False))
        for script in filter(lambda driver: self._may_set(driver, name, wanted), drivers):
            values |= {key: x for key, x in self._left_by(script).items() if key in wanted}
        return " ".join(f"global {key}; {key} = {octave_literal(x)};" for key, x in values.items())

    def _may_set(self, driver: str, function: str, names: Iterable[str]) -> bool:
        own, *called = self._octave.involved(driver)
        is_caller = any(source.name == function for source in called)
        return own.tree.is_script and is_caller and not globals_in([own]).isdisjoint(names)

    def _left_by(self, script: str) -> Mapping[str, Value]:
        if script not in self._left:
            [run] = self._octave.observe(script, [SCRIPT], self._seconds, seed=0)
            last = run.observed.sections[-1] if run.observed.sections else {}
            self._left[script] = {key: x for key, x in last.items() if _is_small(x)}
        return self._left[script]


def _is_small(value: Value) -> bool:
    return is_numeric_array(value) and 0 < value.size <= _MOST_ELEMENTS
