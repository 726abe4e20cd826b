"""Signs that a failing Python function was written for another setting, where it may be right."""

import ast
import re
from collections.abc import Iterable, Iterator

from pyported.results import Note, NoteKind
from pyported.runners import Failure
from pyported.syntax.python import TopLevel, names_in, positional_parameters

_PACKAGE = Note(NoteKind.NEEDS_PACKAGE, "This needs a package that is not installed here.")
_LIBRARY = Note(NoteKind.NEEDS_VERSION, "This may need an older SciPy, or other older library.")
_PYTHON_2 = Note(NoteKind.NEEDS_VERSION, "This seems to be for Python 2, and was run in Python 3.")
_PANDAS = Note(NoteKind.NEEDS_PERSON, "It seems to expect pandas arguments, and was given arrays.")
_MATRIX = Note(NoteKind.NEEDS_PERSON, "It may expect np.matrix arguments, and was given arrays.")
_FILE = Note(NoteKind.NEEDS_PERSON, "It uses a file that it cannot find or change here.")

_PANDAS_ATTRIBUTES = """abs add apply applymap as_matrix assign at columns corr count cov describe
    div divide drop fillna groupby head iat idxmax idxmin iloc index insert isin items iterrows
    itertuples ix loc map median mul multiply pow sample sub subtract to_frame to_list to_numpy
    unique value_counts values""".split()
_SYMPTOMS = {
    _PACKAGE: "^(ModuleNotFound|Import)Error",
    _FILE: "^(FileNotFound|Permission)Error|Read-only file system",
    _PANDAS: f"'numpy.\\w+' object has no attribute '({'|'.join(_PANDAS_ATTRIBUTES)})'",
    _LIBRARY: (
        "'x0' must only have one dimension|`f0` passed has more than 1 dimension|"
        "must return a scalar value|too deep for desired array|tnc: invalid|"
        "[Mm]odule '(scipy|sklearn|pandas|collections|time|fractions)[\\w.]*' has no attribute|"
        "module 'numpy' has no attribute '(trapz|in1d|asscalar|alen|object|str|complex|math)'|"
        "'(DataFrame|Series)' object has no attribute '(append|as_matrix|ix|iteritems)'|"
        "has been removed|was removed in|no longer supported|unexpected keyword argument"
    ),
    _PYTHON_2: (
        "name '(basestring|cmp|execfile|file|long|raw_input|reduce|unichr|unicode)' is not defined|"
        "no attribute '(has_key|iteritems|iterkeys|itervalues|maxint|izip|imap|letters|next)'|"
        "'(map|filter|zip|dict_keys|dict_values|dict_items)'|'range' (and|object)|\"range\"|"
        "Missing parentheses in call|multiple exception types must be|leading zeros in decimal|"
        "parameters cannot be parenthesized|^TabError|what it returns \\((map|filter|zip|dict_)"
    ),
}
_PYTHON_2_SIGNS = re.compile(
    r"\A#!.*python2|\b(xrange|raw_input)\(|\.(iteritems|has_key)\(|"
    r"^[ \t]*print +['\"\w]|"
    r"^[^#\n'\"]*(<>|\braise \w+,|= *`.*`$)|^from __future__ import (print_f|division)",
    re.MULTILINE,
)
_NEEDS_WHOLE_NUMBER = re.compile("interpreted as an integer|indices must be integers|only integers")
# pandas takes these over each column, where NumPy takes them over the whole array.
_REDUCTIONS = frozenset({"max", "mean", "min", "prod", "std", "sum", "var"})
_CONVERSIONS_TO_MATRIX = re.compile(r"\.(matrix|mat|asmatrix)\(")


def other_settings(
    source: TopLevel, name: str, errors: Iterable[Failure], program: str, version: str
) -> list[Note]:
    """A note on each setting that the failing function ``name`` in ``source`` may be written for.

    ``errors`` are all that it raised, ``program`` is the code around it, and ``version`` is the
    Python that a notebook was last run with.
    """
    messages = "\n".join({error.message for error in errors})
    notes = [note for note, sign in _SYMPTOMS.items() if re.search(sign, messages, re.MULTILINE)]
    if version.startswith("2") or _PYTHON_2_SIGNS.search(source.text):
        notes.append(_PYTHON_2)
    if isinstance(definition := source.definition(name), ast.FunctionDef):
        # Python 2's `/` rounds down. A function's own file may show no sign of its age.
        divides = any(isinstance(node, ast.Div) for node in ast.walk(definition))
        if divides and (_NEEDS_WHOLE_NUMBER.search(messages) or _PYTHON_2_SIGNS.search(program)):
            notes.append(_PYTHON_2)
        if "pandas" in program and any(_uses_as_table(definition, messages)):
            notes.append(_PANDAS)
        if _CONVERSIONS_TO_MATRIX.search(program) and _multiplies_as_given(definition):
            notes.append(_MATRIX)
    return list(dict.fromkeys(notes))


def _uses_as_table(function: ast.FunctionDef, messages: str) -> Iterator[bool]:
    """For each operation that may mean something else for a pandas argument, whether it does."""
    parameters = set(positional_parameters(function.args))
    yield bool(re.search("only integers, slices|'numpy.ndarray' object has no attribute", messages))
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Attribute(whole, method), arguments, keywords) if (
                method in _REDUCTIONS
            ):
                is_function = ast.unparse(whole) in ("np", "numpy")
                reduced = arguments[:1] if is_function else [whole]
                is_argument = any(ast.unparse(each) in parameters for each in reduced)
                has_axis = len(arguments) > is_function or bool(keywords)
                # pandas also divides a variance by n - 1.
                yield is_argument and (not has_axis or method in ("std", "var"))


def _multiplies_as_given(function: ast.FunctionDef) -> bool:
    """Whether it applies ``*`` to two arguments that it has not converted to matrices itself."""
    parameters = set(positional_parameters(function.args))
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and _CONVERSIONS_TO_MATRIX.search(ast.unparse(node.value)):
            parameters -= {name for target in node.targets for name in names_in(target)}
    return any(
        all(ast.unparse(side).removesuffix(".T") in parameters for side in (node.left, node.right))
        for node in ast.walk(function)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    )
