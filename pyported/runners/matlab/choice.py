"""Settle the dialect of an instructor's code, by running it in each that could matter."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeAlias

from pyported.errors import InputError
from pyported.runners.matlab.library import ROUTED
from pyported.runners.matlab.readings import ambiguity, read_as, readings
from pyported.syntax.dialect import DIALECT_NAMES, Dialect, declaration, declared_dialect
from pyported.syntax.octave import words_in
from pyported.values import Value
from pyported.values.compare import difference

# What each call gave, under a key that is the same in every dialect. None stands for a failure.
Results: TypeAlias = Mapping[Hashable, Value]


class DialectChoice(NamedTuple):
    dialect: Dialect
    files: dict[str, bytes]  # those that need the declaration, with it
    cause: str  # the first line that needs it, and why

    @property
    def note(self) -> str:
        name = DIALECT_NAMES[self.dialect]
        return f"{self.cause}. It runs only as {name}, so the draft's copy declares that dialect."

    @property
    def remedy(self) -> str:
        return f"Add the line `{declaration(self.dialect)}` to {', '.join(self.files)}."


def choose_dialect(
    files: Mapping[str, bytes], as_it_is: Results, run: Callable[[dict[str, bytes]], Results]
) -> DialectChoice | None:
    """The dialect that the files have to declare. None if they are as good without one.

    ``run`` is given the files that a dialect changes. Raises InputError if two dialects give
    different results for one call, as only the author knows which is meant.
    """
    code = {path: files[path].decode(errors="replace") for path in files if path.endswith(".m")}
    places = {path: place for path in sorted(code) if (place := ambiguity(code[path]))}
    if places:
        path, (line, reason) = next(iter(places.items()))
        cause = f"{path}, line {line}: {reason}"
        dialects = readings([code[path] for path in places])
        open_files = {path: files[path] for path in places}
    elif any(result is None for result in as_it_is.values()) and _calls_routed(code.values()):
        cause, dialects = "Octave refuses a call that MATLAB accepts", [None, "matlab"]
        open_files = {path: files[path] for path in code if not declared_dialect(code[path])}
    else:
        return None
    runs = {each: run(read_as(each, open_files)) if each else as_it_is for each in dialects}
    _require_agreement(runs, cause, open_files)
    best = max(dialects, key=lambda each: (_returned(runs[each]), each is None))
    if best is None or all(_returned(run) == _returned(as_it_is) for run in runs.values()):
        return None
    return DialectChoice(best, read_as(best, open_files), cause)


def _calls_routed(texts: Iterable[str]) -> bool:
    """Whether the code names a function that has a MATLAB form here."""
    return any(not words_in(text).isdisjoint(ROUTED) for text in texts)


def _require_agreement(
    runs: Mapping[Dialect | None, Results], cause: str, paths: Iterable[str]
) -> None:
    for one, other in combinations(runs, 2):
        if _conflict(runs[one], runs[other]):
            names = [DIALECT_NAMES[each or "octave"] for each in (one, other)]
            lines = " or ".join(f"`{declaration(each or 'octave')}`" for each in runs)
            raise InputError(
                f"{cause}, and the results differ between {' and '.join(names)}. "
                f"Say which is meant: add the line {lines} to {', '.join(paths)}."
            )


def _returned(results: Results) -> int:
    return sum(result is not None for result in results.values())


def _conflict(one: Results, other: Results) -> bool:
    both = (key for key in one if one[key] is not None and other.get(key) is not None)
    return any(difference(one[key], other[key]) for key in both)
