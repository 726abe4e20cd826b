"""Hold an answer to a draft that may be right but for counting positions as its language does."""

from collections.abc import Iterator

from pyported.cases.places import real_numbers
from pyported.check.cases import PartRun
from pyported.check.context import Context
from pyported.check.drafts import drivers_language
from pyported.results import Note, NoteKind
from pyported.runners import Language
from pyported.values import Value
from pyported.values.compare import plain


def shifted_indices(context: Context, run: PartRun, language: Language) -> Iterator[Note]:
    """A note if every wrong output may be positions that are counted from the other first index."""
    if not context.assignment.drivers or language == drivers_language(context):
        return
    cases = run.cases
    answered = [number for number in cases.returning if cases.answered(run.outcomes[number])]
    if not set(run.costly) <= set(answered):
        return
    first = 1 if language == "python" else 0  # the solution's first index
    wrong = [at for at in cases.positions if _is_wrong(run, at)]
    if wrong and all(_is_shifted(run, at, first) for at in wrong):
        names = " and ".join(cases.function.outputs[at] for at in wrong)
        message = f"It may be right but for counting {names} from {1 - first}, not from {first}."
        yield Note(NoteKind.NEEDS_PERSON, message)


def _is_wrong(run: PartRun, at: int) -> bool:
    cases = run.cases
    return any(
        cases.differs(cases.expected[number][at], run.outcomes[number].values[at], number)
        for number in run.costly
    )


def _is_shifted(run: PartRun, at: int, first: int) -> bool:
    """A number below ``first`` means "not found", for which the answer may give 0 or less."""
    cases = run.cases
    shifts: set[float] = set()
    for number in cases.returning:
        want = real_numbers(plain(cases.expected[number][at]))
        got = real_numbers(plain(run.outcomes[number].values[at]))
        if want is None or got is None or want.size != got.size or (want % 1).any():
            return False
        longest = max(map(_length, cases.drawn[number].args), default=0)
        if (want >= longest + first).any() or (got[want < first] > 0).any():
            return False
        shifts.update((got - want)[want >= first].tolist())
    # Listed indices have been moved already, so only "not found" can differ there.
    is_listed = cases.function.outputs[at] in cases.function.indices
    return shifts == {1 - 2 * first} or (is_listed and shifts == {0})


def _length(value: Value) -> int:
    held = plain(value)
    return len(held) if isinstance(held, str) else getattr(held, "size", 0)
