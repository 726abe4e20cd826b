"""Find the results of a script that are only rounding noise, by adding rounding errors to it.

A function's arguments can be nudged instead, as ``excuses`` does. A script has none.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyported.cases.rounding import FEW_ULPS
from pyported.migrate.harness.displayed import comparable
from pyported.migrate.harness.judge import NEAR_ZERO, Judgement, compared_values, gap, judge
from pyported.migrate.harness.model import SAME_NUMBER, Trial
from pyported.migrate.trace import Source
from pyported.migrate.verify.inputs import Input
from pyported.migrate.verify.octave_runner import OctaveRunner
from pyported.observe.model import Observation
from pyported.syntax import tree
from pyported.syntax.splicing import Splice, spliced
from pyported.values import Value
from pyported.values.compare import distance
from pyported.values.predicates import is_numeric_array, is_whole
from pyported.values.printed import missing_text

SENSITIVITY_MARGIN = 30  # Python may be off by this many times what rounding does to Octave

_RERUNS = 3
_FIRST_DIGITS = 1e-3
_FEW_POINTS = 0.1  # the share of a curve that may be noise altogether
_SLOWEST = 1.0  # in seconds of CPU: a nudged loop takes about ten times as long
_ROUNDING = frozenset({"*", "/", "^", ".*", "./", ".^", "\\"})
_ROUNDING_FUNCTIONS = frozenset("sin cos tan exp log sqrt sum norm dot polyval fft ifft".split())
# These round as if their argument had errors, even a whole one.
_FACTORISING = frozenset("chol cond det eig inv lu pinv polyfit qr roots svd".split())
NUMBER = re.compile(r"([-+]?(?:[0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9]+)?|\b(?:NaN|Inf)\b))")
_NUDGE = """\
function x = __nudged__ (x, even_if_exact, each_apart)
  if (isa (x, "double") && ! issparse (x))
    keys = double (mod (typecast (abs (x(:)), "uint64"), 1000003));
    noise = sin ({variant} * (keys + (nargin > 2) * (1:numel (x))' .^ 2));
    is_exact = abs (x) < flintmax & 1024 * x == round (1024 * x);
    noise(! isfinite (x) | (nargin < 2 & is_exact)) = 0;
    x = x .* reshape (1 + {size} * noise, size (x));
  end
end
"""


def noisy_reruns(
    octave: OctaveRunner,
    item: Input,
    sizes: Sequence[float] = (FEW_ULPS,) * _RERUNS,
    in_sums: bool = False,
) -> list[Observation]:
    """What the original does when each product, quotient and function has a rounding error.

    Tiny constants get one too, which tells them from the residuals that no nudge reaches. There
    is a run for each relative size of error. With ``in_sums``, the terms of sums get one too.
    """
    if not (item.run and item.has_returned) or item.run.seconds > _SLOWEST:
        return []
    sources, seconds = octave.involved(item.entry, item.edited), 15 * item.run.seconds
    texts = {source.name: spliced(source.text, _nudges(source, in_sums)) for source in sources}
    reruns = []
    for variant, size in enumerate(sizes, 1):
        nudge = _NUDGE.format(variant=variant, size=size)
        again = item.in_edited_code(octave, texts | {"__nudged__": nudge}, 2 + seconds)
        if not (again.run and again.has_returned):
            break
        reruns.append(again.run.observed)
    return reruns


def _nudges(source: Source, in_sums: bool) -> Iterator[Splice]:
    def wrapped(node: tree.Node, ending: str) -> Iterator[Splice]:
        yield node.span.start, node.span.start, "__nudged__("
        yield node.span.end, node.span.end, ending

    nodes = list(tree.walk(source.tree))
    assignments = (node for node in nodes if isinstance(node, tree.Assign))
    variables = {tree.root_name(target) for node in assignments for target in node.targets}
    closings: list[Splice] = []
    for node in nodes:
        splices: list[Splice] = []
        match node:
            case tree.Number() if 0 < abs(node.value) <= NEAR_ZERO:
                splices += wrapped(node, ")")
            case tree.Binary(op, left, _) if op in _ROUNDING:
                splices += wrapped(node, ")")
                splices += wrapped(left, ", true)") if op == "\\" else ()
            case tree.Binary("+" | "-", left, right) if in_sums:
                for term in left, right:
                    splices += () if tree.End() in tree.walk(term) else wrapped(term, ")")
            case tree.Index(tree.Name(name), (first, *_)) if name not in variables:
                splices += wrapped(node, ")") if name in _ROUNDING_FUNCTIONS else ()
                splices += wrapped(first, ", true)") if name in _FACTORISING else ()
                # Equal coefficients would get equal errors, and so still cancel at a filter's zero.
                splices += wrapped(first, ", true, true)") if name == "freqz" else ()
        yield from splices[::2]
        closings += splices[1::2]
    yield from reversed(closings)  # the innermost first


def without_noise(
    trial: Trial, python: Observation, reruns: Sequence[Observation]
) -> tuple[Trial, Judgement]:
    """The trial without the results that ``reruns`` show to be noise, and Python's judgement.

    A value is noise if rounding moves it in Octave, and Python is off by little more than that.
    A tiny value that rounding does not move is no noise, so there Python must be equal.
    """
    is_noise, tiny = defaultdict[str, bool](lambda: True), []
    runs = (compared_values(trial, run) for run in (python, *reruns))
    for (what, want, got), *others in zip(*runs, strict=False):
        if off := gap(want, got):
            move = max((distance(want, other) for _, _, other in others), default=0)
            if off > NEAR_ZERO:
                is_near = off <= SENSITIVITY_MARGIN * move < np.inf and not _is_count(want)
                again = [other for _, _, other in others]
                is_noise[what] &= is_near or _differs_only_at_noise(want, got, again)
            if others and is_steady(want, move):
                tiny.append(f"{what} differs by {off:.3g}, which is more than its rounding errors")
    trial = replace(trial, left_out=[what for what in is_noise if is_noise[what]])
    if judge(trial, python).difference:
        trial = _without_noisy_output(trial, reruns)
    judgement = judge(trial, python)
    return trial, judgement if judgement.difference or not tiny else Judgement(tiny[0])


def _differs_only_at_noise(want: Value, got: Value, reruns: Sequence[Value]) -> bool:
    """Whether a curve is equal but for a few points that rounding changes in their first digits.

    The decibels of a filter's zero are such a point: -Inf in one run, and -320 in the next.
    """
    arrays = [x.ravel(order="F") for x in (want, got, *reruns) if is_numeric_array(x)]
    if len(arrays) < 2 + len(reruns) or len(set(map(len, arrays))) > 1:
        return False
    own, python, *others = arrays
    is_noise = np.zeros(own.size, bool)
    for other in others:
        is_noise |= ~np.isclose(other, own, rtol=_FIRST_DIGITS, atol=NEAR_ZERO, equal_nan=True)
    if _is_count(want) or not 0 < is_noise.sum() <= _FEW_POINTS * own.size:
        return False
    move = max(distance(own[~is_noise], other[~is_noise]) for other in others)
    return gap(own[~is_noise], python[~is_noise]) <= SENSITIVITY_MARGIN * move


def _is_count(value: Value) -> bool:
    return is_numeric_array(value) and is_whole(value) and bool(value.any())


def is_steady(value: Value, move: float) -> bool:
    """Whether a value is not zero, and rounding moves it by much less than the tolerance.

    A value that does not move at all may be the residual of a sum, since sums are not nudged.
    """
    if not is_numeric_array(value) or not value.size:
        return False
    return bool(SENSITIVITY_MARGIN * move < SAME_NUMBER.rtol * np.abs(value).max() and move > 0)


def _without_noisy_output(trial: Trial, reruns: Sequence[Observation]) -> Trial:
    """The trial without the printed numbers and displayed values that a rerun changes."""
    first = trial.expected
    texts, values = defaultdict[int, list[str]](list), set()
    for rerun in reruns:
        if len(first.printed) == len(rerun.printed):
            for at, (text, again) in enumerate(zip(first.printed, rerun.printed, strict=True)):
                if missing_text([text], again, SAME_NUMBER, NEAR_ZERO):
                    texts[at].append(again)
        if len(first.displayed) == len(rerun.displayed):
            for at, (value, other) in enumerate(zip(first.displayed, rerun.displayed, strict=True)):
                if comparable([value]) and NEAR_ZERO < gap(value, other) < np.inf:
                    values.add(at)
    if not (texts or values):
        return trial
    printed = [_steady_part(text, texts.get(at, [])) for at, text in enumerate(first.printed)]
    displayed = [value for at, value in enumerate(first.displayed) if at not in values]
    expected = replace(first, printed=printed, displayed=displayed)
    return replace(trial, expected=expected, left_out=[*trial.left_out, "some printed numbers"])


def _steady_part(text: str, reruns: Sequence[str]) -> str:
    """The text with a line break, which matches anything, for each number that a rerun changes.

    Nothing is kept if the words change too.
    """
    parts = NUMBER.split(text)  # the numbers are at the odd positions
    words = [part.split() for part in parts[::2]]
    for again in map(NUMBER.split, reruns):
        if [part.split() for part in again[::2]] != words:
            return "\n"
        numbers = zip(parts[1::2], again[1::2], strict=True)
        parts[1::2] = [number if number == other else "\n" for number, other in numbers]
    return "".join(parts)
