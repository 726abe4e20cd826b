"""Tell what kind of task a solution sets: what it is given, and what of all it does is graded."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from pyported.authoring.definitions import Definition, mentioned_in, reachable
from pyported.authoring.variables import Variables, variables_of
from pyported.cases import Args
from pyported.cases.solution import Solution
from pyported.check.rules import broken_rule
from pyported.errors import InputError
from pyported.observe.task import EFFECTS, FILES, PLOTS, PRINTED, TYPED, Task, rule_problem
from pyported.recording import RecordedCall
from pyported.recording.tasks import driver_line
from pyported.runners import Language
from pyported.runners.plotting import DRAWING
from pyported.values import Handle, Value

MAX_PROBES = 30  # how many of the driver's calls are run to see what the solution does
# A function that returns results and prints more lines than this is reporting its progress.
MAX_REPORT_LINES = 10

# Only code with one of these words is run to look for an effect.
_SIGNS = {
    PRINTED: {"disp", "display", "fdisp", "fprintf", "print", "printf", "puts", "stdout"},
    FILES: {"csvwrite", "dlmwrite", "fopen", "imwrite", "save", "writematrix"}
    | {"open", "savemat", "savetxt", "to_csv", "tofile", "write_bytes", "write_text"},
    PLOTS: {*DRAWING, "matplotlib"},
}


@dataclass(frozen=True)
class Rules:
    forbid: Sequence[str] = ()
    require: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in (*self.forbid, *self.require):
            if problem := rule_problem(name):
                raise InputError(problem)

    def kept_by(self, solution: Solution, calls: Sequence[Args]) -> "Rules":
        """Those of the rules that the solution keeps on these calls. No other can be set."""
        if self == Rules():
            return self
        watched = replace(solution.function, forbid=self.forbid, require=self.require)
        _, outcomes = replace(solution, function=watched).timed(calls)

        def keeps(forbid: Sequence[str] = (), require: Sequence[str] = ()) -> bool:
            return not broken_rule(replace(watched, forbid=forbid, require=require), outcomes)

        return Rules(
            tuple(name for name in self.forbid if keeps(forbid=[name])),
            tuple(name for name in self.require if keeps(require=[name])),
        )

    def notes(self, kept: Mapping[str, "Rules"]) -> list[str]:
        """A sentence on each rule that some functions do not get.

        ``kept`` has the rules of each function. Raises InputError if no function gets a rule.
        """
        notes = []
        for setting, fault in ("forbid", "uses"), ("require", "never uses"):
            for name in getattr(self, setting):
                without = [each for each in kept if name not in getattr(kept[each], setting)]
                cause = f"your solution of {', '.join(without)} {fault} {name}"
                if without and len(without) == len(kept):
                    raise InputError(f"--{setting} {name} would fail everyone, as {cause}")
                if without:
                    notes.append(f"--{setting} {name} is set only for the others, as {cause}.")
        return notes


def script_definition(
    problem: str, files: Mapping[str, bytes], solutions: Collection[str], drivers: Sequence[str]
) -> Definition:
    """The script that ``FILE:VAR,VAR`` names. FILE must be among the file names in ``solutions``.

    It is given the variables that a driver sets for it. Raises InputError if it is no script.
    """
    file, outputs = problem_file(problem), _read_problem(problem)[1]
    name = file.rpartition(".")[0]
    if file not in solutions:
        raise InputError(f"--problem {problem}: the solutions are {', '.join(solutions)}")
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise InputError(f"--problem {problem}: name the script with letters, digits and _ only")
    text = files[file].decode()
    script = variables_of(file, text)
    if script is None:
        raise InputError(f"--problem {problem}: that is a function, so leave out --problem")
    mentions = mentioned_in(file, text)
    if unknown := [output for output in outputs if output not in mentions]:
        raise InputError(f"--problem {problem}: the script has no variable {unknown[0]}")
    given = [each for driver in _variables(files, drivers) for each in _given(driver, script)]
    inputs = tuple(dict.fromkeys(given))
    has_handle = any(re.search(rf"\b{o}\s*=\s*(@|lambda\b)|\bdef {o}\b", text) for o in outputs)
    task = Task(script=True, handle_calls=has_handle)
    return Definition(name, file, inputs, outputs, mentions, kind=task)


def problem_file(problem: str) -> str:
    """The name of the file in ``FILE:VAR,VAR``, without any folder."""
    return _read_problem(problem)[0].replace("\\", "/").rpartition("/")[2]


def default_driver(problems: Sequence[str]) -> tuple[str, bytes]:
    """The name and the text of a driver that runs each script once, giving it nothing."""
    paths = [PurePath(_read_problem(problem)[0]) for problem in problems]
    language: Language = "octave" if paths[0].suffix == ".m" else "python"
    lines = (driver_line(path.stem, Task(script=True), (), language) for path in paths)
    return f"run_problems{paths[0].suffix}", "".join(f"{line}\n" for line in lines).encode()


def without_drivers(definitions: Collection[Definition]) -> list[Definition]:
    """Without those that have no outputs and lead to one that has: they are part of the driver."""
    leading = {each.name for each in definitions if each.outputs}
    for _ in definitions:
        leading |= {each.name for each in definitions if not leading.isdisjoint(each.mentions)}
    return [each for each in definitions if each.outputs or each.name not in leading]


def _read_problem(problem: str) -> tuple[str, tuple[str, ...]]:
    found = re.fullmatch(r"(.+\.(?:m|mlx|py|ipynb))(?::\s*(\w+(?:\s*,\s*\w+)*)\s*)?", problem)
    if not found:
        raise InputError(f"--problem {problem}: write it as FILE.m, or as FILE.m:VAR,VAR")
    return found[1], tuple(dict.fromkeys(re.findall(r"\w+", found[2] or "")))


def _variables(files: Mapping[str, bytes], drivers: Sequence[str]) -> list[Variables]:
    found = (variables_of(driver, files[driver].decode(), is_driver=True) for driver in drivers)
    return [each for each in found if each]


def _given(driver: Variables, script: Variables) -> list[str]:
    """What the driver sets and the script reads first, or starts by setting in the driver's place.

    A variable that the driver itself reads, such as its loop's counter, is not one of the latter.
    """
    defaults = set(script.opening) - driver.read
    return [name for name in driver.assigned if name in script.inputs | defaults and name != TYPED]


def with_typed_answers(
    definition: Definition, files: Mapping[str, bytes], drivers: Sequence[str]
) -> Definition:
    """The definition, taking typed answers if it asks for input and a driver lists some."""
    if "input" not in _words(definition, files) or "input" in definition.inputs:
        return definition
    is_typed = any(TYPED in driver.assigned for driver in _variables(files, drivers))
    return definition.having(typed=is_typed)


def with_handle_calls(definition: Definition, calls: Sequence[RecordedCall]) -> Definition:
    """The definition, with calls of its handles if these calls of it returned any."""
    if any(isinstance(value, Handle) for call in calls for value in call.values):
        return definition.having(handle_calls=True)
    return definition


def with_one_result(definition: Definition, calls: Sequence[RecordedCall]) -> Definition:
    """The definition with one output, if these Python calls show no fixed number of them."""
    counts = {call.nargout for call in calls if call.ending == "returned"}
    is_open = len(counts) > 1 or (len(definition.outputs) == 1 and counts - {0, 1})
    if (
        definition.language == "python"
        and definition.outputs
        and definition.task.is_plain
        and is_open
    ):
        return replace(definition, outputs=("result",)).having(one_result=True)
    return definition


def graded_effects(
    definition: Definition, solution: Solution, calls: Sequence[RecordedCall]
) -> tuple[str, ...]:
    """What is graded beside the outputs.

    With no outputs, that is all that it is ever seen to do. A function with outputs is graded on
    what it does in every call, and a script on its variables alone.
    """
    effects = _possible_effects(definition, _words(definition, solution.program.files))
    seen = _effects_seen(solution, effects, calls) if effects else {}
    if any(seen.get(PLOTS, ())):
        seen.pop(FILES, None)  # a saved figure differs from one run to another
    if not definition.outputs:
        return tuple(effect for effect in seen if any(seen[effect]))
    if any(len(str(text).splitlines()) > MAX_REPORT_LINES for text in seen.get(PRINTED, ())):
        del seen[PRINTED]
    return tuple(effect for effect in seen if all(seen[effect]))


def _possible_effects(definition: Definition, words: frozenset[str]) -> list[str]:
    if definition.outputs and definition.kind.script:
        return []
    effects = list(EFFECTS)
    if definition.language == "python" and "matplotlib" not in words:
        effects.remove(PLOTS)
    if definition.outputs:
        return [effect for effect in effects if not words.isdisjoint(_SIGNS[effect])]
    return effects


def _effects_seen(
    solution: Solution, effects: Sequence[str], calls: Sequence[RecordedCall]
) -> dict[str, tuple[Value, ...]]:
    """For each effect, what it was in each of the driver's first calls."""
    returned = [call for call in calls if call.ending == "returned"]
    probes = [call for call in returned if call.site] or returned
    watching = replace(solution, function=replace(solution.function, effects=effects))
    _, outcomes = watching.timed([call.args for call in probes[:MAX_PROBES]])
    rows = [outcome.values[-len(effects) :] for outcome in outcomes if outcome.values]
    return dict(zip(effects, zip(*rows, strict=True), strict=False))


def _words(definition: Definition, files: Mapping[str, bytes]) -> frozenset[str]:
    """The words of all the code that it may run."""
    if definition.language == "python":
        imports = {"matplotlib"} & mentioned_in(definition.file, files[definition.file].decode())
        return definition.mentions | imports
    code = reachable(files, [definition.file])
    return frozenset().union(*(mentioned_in(n, code[n].decode()) for n in code if n.endswith(".m")))
