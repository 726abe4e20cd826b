"""Run forms of built-ins in Octave and in Python, and say where they part."""

import io
import re
import warnings
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from pyported.migrate.kinds import SIZED_INTEGERS, UNKNOWN, Form, Type
from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator
from pyported.runners import Call, Job, Program
from pyported.values.compare import difference
from pyported.values.convert import from_python
from pyported.values.printed import missing_text
from pyported.values.tolerance import EXACT, Tolerance, largest_magnitude
from tests.migrate.trace.scripts import trace_calls
from tests.migrate.translate.forms.arguments import AS_INTEGERS, DRAWS

_BATCH = 100
_SECONDS = 15
# For each list of arguments: {printed text, outputs...}, or else the message of the error.
_DRIVER = b"""
function results = each_draw(name, count, draws)
  warning('off', 'all');
  results = {};
  for args = draws
    outputs = cell(1, count);
    try
      printed = evalc('[outputs{:}] = feval(name, args{1}{:});');
      if any(cellfun('numel', outputs) > 2e4) || numel(printed) > 2e4
        error('too large');
      end
      results{end + 1} = [{printed}, outputs(1:count)];
    catch problem
      results{end + 1} = problem.message;
      if numel(results) == 1
        return
      end
    end
  end
end
"""
# Octave's own starts a process to lay out the help text.
_QUICK_USAGE = b"function print_usage(varargin)\n  error('Invalid call');\nend\n"


@dataclass(frozen=True)
class Recorded:
    """What Octave did with one form."""

    results: dict  # by draw: the printed text and the outputs, or the message of an error
    trace: Trace


@dataclass
class Finding:
    """How the translation of one form fared."""

    form: object
    python: str = ""
    refusal: str = ""
    faults: list = field(default_factory=list)
    equal: int = 0  # the draws on which both gave the same
    raised: list = field(default_factory=list)  # only Python raised an error
    lenient: list = field(default_factory=list)  # only Octave did

    def __str__(self):
        return "\n  ".join([self.form.text, *self.faults]) + f"\n{self.python}"


def record(runner, forms, draws=DRAWS, seed=0):
    """What Octave does with each form, by its text. Only the first of ``draws`` is traced."""
    recorded, waiting = {}, iter(forms)
    while batch := list(islice(waiting, _BATCH)):
        files = {f"{form.name}.m": form.source.encode() for form in batch}
        own = {form: [draw for draw in draws if not form.leaves_out(draw)] for form in batch}
        calls = [
            Call((form.name, len(form.outputs), [form.arguments(draw, seed) for draw in own[form]]))
            for form in batch
        ]
        program = Program("octave", files | {"each_draw.m": _DRIVER, "print_usage.m": _QUICK_USAGE})
        outcomes = runner.run_each(program, Job("each_draw", calls, _SECONDS))
        results = {
            form: dict(zip(own[form], each.values[0].flat, strict=False))
            if each.returned
            else {draws[0]: f"it did not finish: {each.error}"}
            for form, each in zip(batch, outcomes, strict=True)
        }
        ran = [form for form in batch if not isinstance(results[form][draws[0]], str)]
        traces = _traces(runner, ran, draws[0], seed)
        for form in batch:
            recorded[form.text] = Recorded(results[form], traces.get(form, Trace()))
    return recorded


def _source(form):
    return Source.parse(f"{form.name}.m", form.source)


def _traces(runner, forms, draw, seed):
    calls = [Call((form.name, *form.arguments(draw, seed)), len(form.outputs)) for form in forms]
    trace = trace_calls(runner, list(map(_source, forms)), [Job("feval", calls, _SECONDS)])
    kinds = {f"{form.name}.m": {} for form in forms}
    for place, seen in trace.kinds.items():
        kinds[place.path][place] = seen
    return {form: replace(trace, kinds=kinds[f"{form.name}.m"]) for form in forms}


def judge(form, recorded, seed=0):
    """Translate ``form`` and call it on each recorded draw. It may write to the current folder."""
    finding = Finding(form)
    first = next(iter(recorded.results.values()))
    if isinstance(first, str):
        finding.refusal = f"Octave: {first}"
    else:
        source = _source(form)
        try:
            translation = Translator([source], recorded.trace).translate(source)
        except Refusal as refusal:
            finding.refusal = refusal.construct
        except Exception as error:
            finding.faults.append(f"the translator failed with {error!r}")
        else:
            finding.python = translation.text
            _call_on_each(finding, translation, recorded.results, seed)
    if finding.refusal and form.is_declared:
        finding.faults.append(f"refused: {finding.refusal}")
    return finding


def _call_on_each(finding, translation, results, seed):
    form, signature, namespace = finding.form, translation.signature, {}
    exec(translation.text, namespace)
    for draw, expected in results.items():
        octave_raised = isinstance(expected, str)
        if octave_raised and draw.numbers in ("large", "infinite"):
            continue  # Python might run out of memory, or never end
        args = signature.arguments(deepcopy(form.arguments(draw, seed)))
        if draw.numbers in AS_INTEGERS:
            args = tuple(map(_as_integers, args))
        label, before = f"{draw.numbers} {draw.m}x{draw.n}", deepcopy(args)
        try:
            printed, values = _run(namespace[signature.name], args, len(form.outputs))
        except Exception as error:
            if not octave_raised:
                finding.raised.append(f"{label}: {error!r}")
                if draw.is_ordinary and form.is_declared:
                    finding.faults.append(f"{label}: raised {error!r}")
            continue
        if octave_raised:
            finding.lenient.append(f"{label}: {expected}")
        elif fault := _fault(form, signature, list(expected.flat), [printed, *values], before):
            finding.faults.append(f"{label}: {fault}; given {_shown(before)}")
        elif difference(from_python(before), from_python(args), EXACT):
            finding.faults.append(f"{label}: an argument was changed")
        else:
            finding.equal += 1


def _as_integers(value):
    is_real = isinstance(value, np.ndarray | float) and np.asarray(value).dtype == float
    if not is_real or np.any(value != np.round(value)):
        return value
    return value.astype(int) if isinstance(value, np.ndarray) else int(value)


def _shown(args):
    return " ".join(repr(arg.tolist() if hasattr(arg, "tolist") else arg) for arg in args)[:300]


def _run(function, args, count):
    printed = io.StringIO()  # Octave's evalc, too, takes both streams
    with warnings.catch_warnings(), redirect_stdout(printed), redirect_stderr(printed):
        warnings.simplefilter("ignore")
        result = function(*args)
    return printed.getvalue(), list(result) if count > 1 else [result][:count]


def _fault(form, signature, expected, actual, args):
    if fault := _other_text(form, expected[0], actual[0]):
        return fault
    outputs = zip(signature.outputs, expected[1:], actual[1:], strict=True)
    for (name, kind), wanted, value in outputs:
        if kind.type is Type.TEXT and isinstance(wanted, str) and _is_blank(wanted, value):
            continue  # text with no characters comes from Octave without its number of rows
        wanted = _as_python_holds(wanted, kind)
        is_cell = kind.type is Type.CELL and isinstance(value, list)
        held = list(map(from_python, value)) if is_cell else from_python(value)
        found = difference(wanted, held, _tolerance(wanted, args))
        if fault := found or _other_kind(kind, wanted, value):
            return f"{name}: {fault}"
    return None


def _is_blank(wanted, rows):
    return isinstance(rows, list) and not wanted + "".join(rows)


def _as_python_holds(value, kind):
    """Rows of text and struct arrays are lists, even if they have one item."""
    is_rows = kind.type is Type.TEXT and kind.form is Form.MATRIX
    if (is_rows or (kind.type is Type.STRUCT and kind.rank)) and isinstance(value, str | dict):
        return [value]
    if isinstance(value, dict):
        return {name: _as_python_holds(item, UNKNOWN) for name, item in value.items()}
    is_text = isinstance(value, np.ndarray) and value.dtype.kind == "U"
    return ["".join(row) for row in value] if is_text and value.ndim == 2 else value


def _other_text(form, expected, printed):
    expected = expected if isinstance(expected, str) else ""
    if form.entries & {"disp", "display"}:  # Python lays numbers out in its own way
        differs = missing_text([expected], printed, Tolerance(rtol=1e-4), 1e-4)
    elif expected.isspace():  # a loop over no numbers prints no line end
        differs = printed.strip()
    else:
        differs = _in_lower_case(expected) != _in_lower_case(printed)
    return f"expected to print {expected!r}, got {printed!r}" if differs else None


def _in_lower_case(text):
    """On the screen, Python may spell Inf and NaN its own way."""
    return re.sub(r"Inf|NaN|INF|NAN", lambda found: found[0].lower(), text)


def _tolerance(expected, args):
    """Rounding errors grow with the largest result, and with arguments of an ordinary size."""

    def largest(value):
        if isinstance(value, np.ndarray) and value.dtype == object:
            return max(map(largest, value.flat), default=0)
        is_float = isinstance(value, np.ndarray | float) and np.asarray(value).dtype.kind in "fc"
        return largest_magnitude(value) if is_float else 0

    scale = max([largest(expected), *(min(largest(arg), 10) for arg in args)])
    return Tolerance(rtol=1e-9, atol=1e-12 * scale)


def _other_kind(kind, expected, value):
    """Later code is translated for ``kind``, so it must be true of the value in both languages."""
    if not isinstance(expected, np.ndarray) or expected.size == 0 or kind.form is Form.ANY:
        return None
    rows, columns, *more = expected.shape
    fits = {
        Form.SCALAR: expected.size == 1,
        Form.ROW: rows == 1 and not more,
        Form.COLUMN: columns == 1 and not more,
        Form.MATRIX: not kind.is_number or np.shape(value) == expected.shape,
    }
    if not fits.get(kind.form, True) or (kind.is_number and np.ndim(value) != kind.rank):
        shape = np.shape(value) if kind.is_number else "other"
        return f"inferred {kind.form.value}, but Octave has {expected.shape} and Python {shape}"
    if kind.is_number and not _has_type(kind, expected, np.asarray(value)):
        held = np.asarray(value).dtype
        return f"inferred {kind.type}, but Octave has {expected.dtype} and Python {held}"
    return None


def _has_type(kind, expected, value):
    if kind.type in SIZED_INTEGERS or kind.type is Type.BOOL:
        return expected.dtype == value.dtype == kind.type.value
    if kind.is_whole and np.any(np.isfinite(expected) & (expected != np.round(expected))):
        return False
    # An integer too large for NumPy is an object.
    in_python = {Type.INT: "iO", Type.FLOAT: "f", Type.COMPLEX: "fc"}[kind.type]
    return expected.dtype.kind in "fc" and value.dtype.kind in in_python
