"""The workspace, a function's own call, and the clock."""

import ast

from pyported.migrate.kinds import FLOAT, INT
from pyported.migrate.translate.builtins.common import is_option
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
    *"page_output_immediately page_screen_output kbhit pkg rmpath".split(),
)
def _dropped(call: BuiltinCall) -> list[Code]:
    """These act only on Octave's own window, path and settings."""
    return []


@table.builtin("clear", "clearvars")
def _clear(call: BuiltinCall) -> list[ast.stmt]:
    scope = call.scope
    named = [arg.text for arg in call.args if arg.text != "all" and not is_option(arg)]
    steps = []
    for name in filter(None, named or list(scope.bindings)):
        if name in scope.usage.stored and scope.loops:
            steps.append(bind(scope, call.node, name, empty_array()))
        else:
            scope.bindings.pop(name, None)
    return steps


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
    scope, name, what = call.scope, call.text(0), call.text(1)
    if what == "dir" or (what == "file" and not scope.module.defines(name or "")):
        found = "7 * Path({}).is_dir()" if what == "dir" else "2 * Path({}).is_file()"
        return code(found, call.takes(2)[0], kind=INT)
    if name is None:
        raise call.refuse("of a name that is not written out")
    if name == "OCTAVE_VERSION":
        return constant(5)  # the branch that was traced is the one for Octave
    binding = scope.bindings.get(name)
    if name in scope.parameters:
        return optional.was_given(scope, name)
    may_be_unset = binding and (binding.may_be_unset or binding.may_be_unmade)
    if may_be_unset or (scope.loops and name in scope.usage.variables):
        raise call.refuse("of a variable that only some paths set")
    if binding or what == "var":
        return constant(int(binding is not None))
    return constant(2 if scope.module.is_function(name) else 0)


@table.builtin("tic")
def _tic(call: BuiltinCall) -> Code | list[ast.stmt]:
    now = code("time.perf_counter()", kind=FLOAT)
    return now if call.nargout else [statement("tic = {}", now)]


@table.builtin("toc")
def _toc(call: BuiltinCall) -> Code:
    elapsed = code("time.perf_counter() - {}", *(call.args or [code("tic")]), kind=FLOAT)
    return elapsed if call.nargout else code("print(f'Elapsed time is {{{}:g}} seconds')", elapsed)
