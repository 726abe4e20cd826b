"""A statement that runs another script. Python then takes from it the variables that it needs."""

import ast
from collections.abc import Sequence

from pyported.migrate.trace import Source
from pyported.migrate.translate.analysis.bindings import AliasSite
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.migrate.translate.emit.code import Code, code, plus, same, source_name, statement
from pyported.migrate.translate.emit.python import naming
from pyported.migrate.translate.emit.scope import RunScript, Scope
from pyported.migrate.translate.emit.variables import bind, kept
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree

# A script that calls one of these may set other values each time that it runs.
_CHANGING = frozenset("clock cputime input load now rand randi randn randperm tic toc".split())


def run_script(scope: Scope, node: tree.Statement, name: str) -> list[ast.stmt]:
    """The statements for ``node``, which runs the script ``name``."""
    script = scope.module.script(name)
    if given := Liveness(script.source.tree.body, ()).at_entry & scope.bindings.keys():
        raise Refusal(f"running the script {name}, which reads the variable `{min(given)}`")
    # Whatever runs this script in turn may want any of them.
    passes_on = not scope.function and scope.module.is_run()
    live = scope.liveness.after[node.span]
    names = [each for each in script.variables if passes_on or each in live]
    for each in script.variables.keys() - names:
        scope.bindings.pop(each, None)
    module = naming.module_name(name)
    if not names:
        return [statement("runpy.run_module({})", module)]
    is_top_level = not scope.function and any(node is each for each in scope.node.body)
    if is_top_level and not passes_on and _can_import(scope, script, names):
        return _imported(scope, node, module, script, names)
    holder = Code(source_name(scope.unused_name("variables")), shared=True)
    steps = [statement("{} = runpy.run_module({})", holder, module)]
    for each in names:
        python_name, binding = script.variables[each]
        value = code("{}[{}]", holder, python_name, kind=binding.kind, shared=True)
        steps.append(
            bind(scope, node, each, plus(value, binding.offset) if binding.offset else value)
        )
    return steps


def _imported(
    scope: Scope, node: tree.Statement, module: str, script: RunScript, names: Sequence[str]
) -> list[ast.stmt]:
    steps: list[ast.stmt] = [ast.ImportFrom(module, [ast.alias(name) for name in names], 0)]
    for name in names:
        value = Code(source_name(name), script.variables[name][1].kind, shared=True)
        # The module keeps its arrays for whoever imports it next, so none may change in place.
        kept(scope, AliasSite(node.span, name), value)
        step = bind(scope, node, name, value)
        if not (isinstance(step, ast.Assign) and same(Code(step.value), value)):
            steps.append(step)
    return steps


def _can_import(scope: Scope, script: RunScript, names: Sequence[str]) -> bool:
    """Python runs an imported module only once, which must make no difference."""
    for name in names:
        python_name, binding = script.variables[name]
        if (
            binding.offset
            or binding.may_be_unset
            or not name == python_name == naming.function_name(name)
        ):
            return False
    return _only_sets_constants(script.source, scope)


def _only_sets_constants(source: Source, scope: Scope) -> bool:
    def is_quiet(node: tree.Statement) -> bool:
        is_inert = isinstance(node, tree.Comment | tree.Blank)
        return is_inert or (isinstance(node, tree.Assign) and not node.prints)

    names = names_read(source.tree)
    calls_code = any(map(scope.module.defines, names))
    return all(map(is_quiet, source.tree.body)) and not calls_code and _CHANGING.isdisjoint(names)
