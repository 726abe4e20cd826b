"""What a task asks of a run, in either language. The sandbox has this module too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyported.values import Value
from pyported.values.predicates import is_cell

# What a run does beside returning. Each is graded as one more output, under this name.
PRINTED, FILES, PLOTS = EFFECTS = ("printed text", "written files", "plotted data")

RECURSION = "recursion"
OWN = "own:"  # in Outcome.used, before the name of a function that the program defines
KEYWORDS = ("for", "while", "do", "if", "switch", "try", "break", "continue", "return")
_OTHER_KEYWORDS = """and case catch class def elif else elseif end except function global import in
    lambda match not or otherwise parfor persistent until unwind_protect with yield""".split()

TYPED = "typed"  # the variable in which a driver lists the answers to `input`
UNSET = "<not set>"  # in the place of a variable that a script does not set
END_OF_PROMPT = "\x1f"  # `input` prints this, as an unfinished line before it is a prompt
NO_MORE_ANSWERS = "it asks for more input than this case has"
NO_HANDLE = "it gives no function that could be called"
MAX_FILE_BYTES = 8_000_000
# A script's variable with more elements is compared by weighted sums, as results have a size limit.
LARGEST_VARIABLE = 1_000_000


@dataclass(frozen=True)
class Task:
    """How to run one function or script so that all that is graded comes back as outputs."""

    inputs: tuple[str, ...] = ()  # for a script, the variables that it is given
    outputs: tuple[str, ...] = ()  # for a script, the variables that it sets
    script: bool = False
    effects: tuple[str, ...] = ()
    typed: bool = False  # an extra argument lists the answers to `input`
    handle_calls: bool = False  # a last one lists the arguments of each call of a returned handle
    watched: frozenset[str] = frozenset()  # functions and keywords, and RECURSION
    one_result: bool = False  # a tuple or None that Python returns is one output

    @property
    def is_plain(self) -> bool:
        """Whether an ordinary call tells all."""
        return self == Task(self.inputs, self.outputs)

    @property
    def extra_inputs(self) -> tuple[str, ...]:
        """The names of the arguments that a case has after the function's own."""
        return (TYPED,) * self.typed + ("handle_calls",) * self.handle_calls

    @property
    def case_inputs(self) -> tuple[str, ...]:
        """The names of all a case's arguments."""
        return self.inputs + self.extra_inputs

    def split(self, args: Sequence[Value]) -> tuple[Sequence[Value], list[Any], list[list[Any]]]:
        """A case's own arguments, its typed answers, and the arguments of its handle's calls."""
        count = max(0, len(args) - len(self.extra_inputs))
        extra = dict(zip(self.extra_inputs, args[count:], strict=False))
        calls = [_items(call) for call in _items(extra.get("handle_calls", ()))]
        return args[:count], _items(extra.get(TYPED, ())), calls


def rule_problem(name: object) -> str:
    """Why this cannot be forbidden or required, or "" if it can."""
    if name in _OTHER_KEYWORDS or not re.fullmatch(r"[A-Za-z][\w.]*", str(name), re.ASCII):
        return (
            f"{name!r} cannot be forbidden or required: give a function's name, {RECURSION}, or "
            f"one of the keywords {', '.join(KEYWORDS)}"
        )
    return ""


def _items(listed: Any) -> list[Any]:
    if is_cell(listed):
        return list(listed.ravel(order="F"))
    return list(listed) if isinstance(listed, list | tuple) else [listed]
