"""Ask Octave which names it knows."""

from collections.abc import Collection

from pyported.runners import Call, Job, Program, Runner
from pyported.values.expect import expect_array, expect_text

_LOOK_UP = b"""\
function errors = __look_up__ (names)
  errors = cellfun (@error_for, names, "UniformOutput", false);
end

function __text__ = error_for (__name__)
  __text__ = "-";
  if (! any (exist (__name__) == [2 3 5]))
    __text__ = ["'" __name__ "' undefined " __unimplemented__(__name__)];
  end
end
"""


class OctaveNames:
    """Remembers each answer, so ask about many names at once."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._errors: dict[str, str] = {}

    def undefined(self, names: Collection[str]) -> dict[str, str]:
        """Those that are no function of Octave's own, each with the error that a call gives."""
        if new := sorted(set(names) - self._errors.keys()):
            program = Program("octave", {"__look_up__.m": _LOOK_UP})
            [[outcome]] = self._runner.run(program, [Job("__look_up__", [Call((new,))], 60)])
            errors = map(expect_text, expect_array(outcome.values[0]).flat)
            self._errors.update(zip(new, errors, strict=True))
        return {name: self._errors[name] for name in names if self._errors[name] != "-"}
