"""The workspace, a function's own call, and the clock."""

import ast
from fnmatch import fnmatchcase

from pyported.migrate.kinds import FLOAT, INT
from pyported.migrate.translate.builtins.context import is_compared
from pyported.migrate.translate.builtins.operands import line
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit import optional
from pyported.migrate.translate.emit.code import Code, code, constant, empty_array, statement
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.migrate.translate.emit.variables import bind

table = BuiltinTable()

table.define("time", "", "time.time()", FLOAT)
table.define("cputime", "", "time.process_time()", FLOAT)


@table.builtin(
    *"addpath beep clc diary echo fflush format home more narginchk output_precision".split(),
    *"nargoutchk page_output_immediately page_screen_output kbhit pkg rmpath".split(),
)
def _dropped(call: BuiltinCall) -> list[Code]:
    """These act only on Octave's own window, path and settings."""
    return []


@table.builtin("doc", "help", "lookfor", "ver", "what", "which", "who", "whos")
def _about_octave(call: BuiltinCall) -> list[Code]:
    call.note("dropped", f"{call.name} is left out, as it only describes Octave's own session")
    return []


@table.builtin("clear", "clearvars")
def _clear(call: BuiltinCall) -> list[ast.stmt]:
    scope = call.scope
    steps = []
    for name in _cleared(call):
        if name in scope.usage.stored and scope.loops:
            steps.append(bind(scope, call.node, name, empty_array()))
        else:
            scope.bindings.pop(name, None)
    return steps


def _cleared(call: BuiltinCall) -> list[str]:
    """The variables that a call of ``clear`` removes."""
    words = [arg.text or "" for arg in call.args]
    if "" in words or {"-r", "-regexp"} & set(words) or "-except" in words[1:]:
        raise call.refuse("of other than names and patterns that are written out")
    patterns = [word for word in words if word != "all" and not word.startswith("-")] or ["*"]
    names = dict.fromkeys([*call.scope.bindings, *filter(str.isidentifier, patterns)])
    is_inverted = bool({"-x", "-exclusive", "-except"} & set(words))
    return [
        name for name in names if any(fnmatchcase(name, each) for each in patterns) != is_inverted
    ]


@table.builtin("nargin")
def _nargin(call: BuiltinCall) -> Code:
    call.takes(0)
    return optional.nargin(call.scope)


@table.builtin("nargout", "isargout")
def _nargout(call: BuiltinCall) -> Code:
    count = optional.nargout(call.scope)
    if call.name == "nargout":
        call.takes(0)
        return count
    if call.scope.function and call.scope.takes_nargout and len(call.scope.function.outputs) > 1:
        raise call.refuse("where it changes other outputs than the one that it asks about")
    return constant(True)


@table.builtin("exist")
def _exist(call: BuiltinCall) -> Code:
    scope, name = call.scope, call.text(0)
    given, *sort = call.takes(1, 2)
    what = call.word(1, "var", "file", "dir", "builtin") if sort else "any"
    if what == "dir":
        return code("7 * Path({}).is_dir()", line(given), kind=INT)
    is_path = what == "any" and name is not None and not name.isidentifier()
    if is_path or (what == "file" and not scope.module.is_function(name or "")):
        return code("7 if Path({0}).is_dir() else 2 * Path({0}).is_file()", line(given), kind=INT)
    if name is None:
        raise call.refuse("of a name that is not written out")
    if name == "OCTAVE_VERSION" and what in ("any", "builtin"):
        return constant(5)  # the branch that was traced is the one for Octave
    if what in ("any", "var") and (found := _is_variable(call, name, what)) is not None:
        return found
    if not scope.module.is_function(name):
        return constant(0)
    if not scope.module.defines(name) and (sort or is_compared(call)):
        raise call.refuse("of one of Octave's functions, which may be a file or be built in")
    return constant(2 * (what != "builtin"))


def _is_variable(call: BuiltinCall, name: str, what: str) -> Code | None:
    """Whether a variable is set. None if it is not, and ``name`` may still be a function."""
    scope, binding = call.scope, call.scope.bindings.get(name)
    if name in scope.parameters:
        return optional.was_given(scope, name)
    may_be_unset = binding and (binding.may_be_unset or binding.may_be_unmade)
    if may_be_unset or (scope.loops and name in scope.usage.variables):
        raise call.refuse("of a variable that only some paths set")
    return constant(int(binding is not None)) if binding or what == "var" else None


@table.builtin("mfilename")
def _mfilename(call: BuiltinCall) -> Code:
    call.takes(0)
    return constant(call.scope.source.name)


@table.builtin("tic")
def _tic(call: BuiltinCall) -> Code | list[ast.stmt]:
    now = code("time.perf_counter()", kind=FLOAT)
    return now if call.nargout else [statement("tic = {}", now)]


@table.builtin("toc")
def _toc(call: BuiltinCall) -> Code:
    elapsed = code("time.perf_counter() - {}", *(call.args or [code("tic")]), kind=FLOAT)
    return elapsed if call.nargout else code("print(f'Elapsed time is {{{}:g}} seconds')", elapsed)
