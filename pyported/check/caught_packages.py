"""Find the missing Octave packages whose errors an answer's own ``try`` may have hidden."""

from collections.abc import Collection

from pyported.check.octave_source import OctaveSource
from pyported.results import Note, NoteKind
from pyported.runners import Call, Job, Program, Runner
from pyported.runners.octave_packages import package_advice
from pyported.syntax.calls import loaded_packages, outside_calls
from pyported.values.text import octave_literal

# The runner reads the list of statements, and so loads the packages that the answer got.
_PROBE = """function done = try_missing (name, statement)
  statements = {statements};
  if ~exist (name) && ~iskeyword (name)
    eval (statement);
  end
  done = true;
end
"""


def caught_packages(
    runner: Runner, sources: Collection[OctaveSource], own: Collection[str]
) -> list[Note]:
    """A note on each package that is missing for these files, if any of them has a ``try``.

    Only Octave knows which package a function belongs to, so it is asked with no ``try``.
    ``own`` names the functions of the answer.
    """
    if not any(source.names({"try"}) for source in sources):
        return []
    packages = {name for source in sources for name in loaded_packages(source.text)}
    called = {name for each in sources for name in outside_calls(each.text) - each.variables}
    tries = [("", f"pkg load {name}") for name in sorted(packages) if name.isidentifier()]
    tries += [(name, f"{name}()") for name in sorted(called - set(own))]
    listed = octave_literal(" ".join(statement for _, statement in tries))
    program = Program("octave", {"try_missing.m": _PROBE.format(statements=listed).encode()})
    [outcomes] = runner.run(program, [Job("try_missing", list(map(Call, tries)))])
    advice = (
        package_advice(outcome.error.message, statement)
        for (_, statement), outcome in zip(tries, outcomes, strict=True)
        if outcome.error
    )
    return [Note(NoteKind.NEEDS_PACKAGE, sentence) for sentence in advice if sentence]
