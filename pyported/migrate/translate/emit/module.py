"""One file as a Python module, among the other files of its folder."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pyported import compat
from pyported.migrate.kinds import Kind, Type
from pyported.migrate.sources import free_names
from pyported.migrate.trace.model import Source, Trace
from pyported.migrate.translate import standalone
from pyported.migrate.translate.analysis.bindings import Binding
from pyported.migrate.translate.analysis.declarations import declared_attributes
from pyported.migrate.translate.analysis.defaults import with_defaults
from pyported.migrate.translate.analysis.fields import Fields
from pyported.migrate.translate.analysis.help_text import function_help, help_text, script_help
from pyported.migrate.translate.analysis.history import History
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.migrate.translate.analysis.state import fixed_point
from pyported.migrate.translate.analysis.usage import Usage, is_mentioned, passed_to
from pyported.migrate.translate.emit.assigning import decide_on_settings
from pyported.migrate.translate.emit.code import statement
from pyported.migrate.translate.emit.expressions import Expressions
from pyported.migrate.translate.emit.functions import (
    TranslatedFunction,
    traced_signature,
    translate_function,
)
from pyported.migrate.translate.emit.python import helpers, naming
from pyported.migrate.translate.emit.python.comments import comment_lines, docstring
from pyported.migrate.translate.emit.python.idioms import idiomatic
from pyported.migrate.translate.emit.python.nodes import CommentLine, rewritten
from pyported.migrate.translate.emit.python.printer import module_text
from pyported.migrate.translate.emit.python.shown import with_plain_constants
from pyported.migrate.translate.emit.scope import RunScript, Scope
from pyported.migrate.translate.emit.statements import Statements
from pyported.migrate.translate.emit.table import Builtin
from pyported.migrate.translate.model import (
    LineNote,
    Refusal,
    ScriptVariable,
    Signature,
    Translation,
)
from pyported.optimize.catalog import OPTIMIZERS, REPLACED_FILES
from pyported.syntax import tree

_DRAWING = ("plt", "axes3d")  # the names through which all drawing goes


class Package:
    """The files of one folder, which are translated together because they call each other."""

    def __init__(
        self,
        sources: Sequence[Source],
        trace: Trace,
        builtins: Mapping[str, Builtin],
        imports: Mapping[str, str],  # the statement that imports each name used by `builtins`
    ) -> None:
        self.sources, self.builtins, self.imports = sources, builtins, imports
        self.fields = Fields(sources, trace)
        self.trace = self.fields.consistent(trace)
        self.modules = {source.name: Module(self, source) for source in sources}


class Module:
    """Translates each function of one file when it is first needed. It is a `ModuleContext`."""

    def __init__(self, package: Package, source: Source) -> None:
        self.source, self.sources, self.fields = source, package.sources, package.fields
        self._package = package
        self._definitions = {function.name: function for function in source.tree.functions}
        if not source.tree.is_script:
            # Octave calls the first function by the name of its file, whatever its header says.
            main, *others = source.tree.functions
            self._definitions = {f.name: f for f in others} | {source.name: main}
        self._functions: dict[str, TranslatedFunction | Refusal] = {}
        self._in_progress: set[str] = set()
        self._postponed: set[str] = set()
        self._translation: Translation | None = None
        self._variables: dict[str, tuple[str, Binding]] = {}  # of a script, at its end
        self._scripts_run: dict[str, Source] = {}

    def reuse_functions(self, earlier: Module) -> None:
        """Take over the translation of each function that is the very same in ``earlier``.

        One that was refused there is tried again only when its own turn comes, not for each caller.
        """
        for name, function in earlier._functions.items():
            is_same = self._definitions.get(name) is earlier._definitions[name]
            if is_same and isinstance(function, TranslatedFunction):
                self._functions[name] = function
            elif is_same:
                self._postponed.add(name)
        self._postponed |= earlier._postponed - earlier._functions.keys()

    def is_script(self, name: str) -> bool:
        other = self._package.modules.get(name)
        return other is not None and other.source.tree.is_script and name not in self._definitions

    def is_run(self) -> bool:
        return any(self.source.name in free_names(other) for other in self.sources)

    def script(self, name: str) -> RunScript:
        other = self._package.modules[name]
        if name in other._in_progress:
            raise Refusal(f"running the script {name}, which runs this file in turn")
        try:
            other.translation()
        except Refusal:
            raise Refusal(f"running the script {name}, which cannot be translated") from None
        self._scripts_run[name] = other.source
        return RunScript(other.source, other._variables)

    def defines(self, name: str) -> bool:
        is_sibling = name in self._package.modules and name not in REPLACED_FILES
        return name in self._definitions or is_sibling

    def is_function(self, name: str) -> bool:
        return name in self._package.builtins or self.defines(name)

    def signature(self, name: str, given: Sequence[Kind] | None) -> Signature:
        home = self._home(name)
        if home is None:
            raise Refusal(f"calling the script {name} as a function")
        if function := home._finished(name, given):
            return function.signature_for(given or ())
        scope = home._scope(home._definitions[name], lambda *_: False)
        return traced_signature(scope, naming.function_name(name), given)

    def outputs_asked_by_callees(self, node: tree.Node, handle: str) -> set[int]:
        asked = set()
        for name, position in passed_to(node, handle):
            if name in OPTIMIZERS:
                asked |= {1, 2}  # the cost, and perhaps its gradient
            elif kind := self._parameter_kind(name, position):
                asked.add(len(kind.items))
        return asked

    def _home(self, name: str) -> Module | None:
        """The module that defines the function ``name``, as seen from this one."""
        home = self if name in self._definitions else self._package.modules.get(name)
        return home if home and name in home._definitions else None

    def _parameter_kind(self, name: str, position: int) -> Kind | None:
        """None unless ``name`` is a function that was traced and can be translated."""
        home = None if name in REPLACED_FILES else self._home(name)
        if home is None or not self._package.trace.entered(home.source, home._definitions[name]):
            return None
        function = home._finished(name, None)
        return function.signature.parameter_kind(position) if function else None

    def _wants_count(self, name: str, position: int) -> bool:
        kind = self._parameter_kind(name, position)
        return kind is not None and kind.type is Type.INT

    def _scope(
        self, node: tree.FunctionDefinition | tree.File, wants_count: Callable[[str, int], bool]
    ) -> Scope:
        """Run the analyses that need only the source, and start a scope with their results."""
        unassigned = [name for name in names_read(node) if not self.is_function(name)]
        outputs: tuple[str, ...] = ()
        if isinstance(node, tree.File):
            node = _without_functions(node)
        else:
            unassigned += [parameter.name for parameter in node.parameters]
            outputs = node.outputs
        trace = self._package.trace
        seen = {name: trace.seen(self.source, node, name) for name in unassigned}
        handles = [name for name, kind in seen.items() if kind and kind.type is Type.HANDLE]
        usage = Usage(node, unassigned, wants_count, handles)
        liveness = Liveness(node.body, outputs)
        history = History(node.body, {each.name for each in self.sources if each.tree.is_script})
        return Scope(self.source, trace, node, usage, liveness, history, module=self)

    def _finished(self, name: str, given: Sequence[Kind] | None) -> TranslatedFunction | None:
        """The translation of ``name``, unless it is refused or this is a recursive call."""
        is_waiting = name in self._postponed and name not in self._functions
        function = None if name in self._in_progress or is_waiting else self._function(name, given)
        return function if isinstance(function, TranslatedFunction) else None

    def _function(self, name: str, given: Sequence[Kind] | None) -> TranslatedFunction | Refusal:
        if name not in self._functions:
            node = self._definitions[name]
            comments, body = function_help(self.source.tree, node)
            seen = partial(self._package.trace.seen, self.source, node)
            node = with_defaults(replace(node, body=body), seen)
            self._in_progress.add(name)
            try:
                self._functions[name] = translate_function(
                    self._scope(node, self._wants_count),
                    self._package.builtins,
                    naming.function_name(name),
                    help_text(comments, node.name),
                    given,
                )
            except Refusal as refusal:
                self._functions[name] = refusal
            finally:
                self._in_progress.remove(name)
        return self._functions[name]

    def _translated(self, name: str) -> TranslatedFunction:
        function = self._function(name, None)
        if isinstance(function, Refusal):
            raise function
        return function

    def translation(self) -> Translation:
        """The whole module. Raises `Refusal` if any code in it that may run is refused."""
        if self._translation is None:
            marks = {self.source.name} if self.source.tree.is_script else set()
            self._in_progress |= marks
            try:
                self._translation = self._translate()
            finally:
                self._in_progress -= marks
        return self._translation

    def _translate(self) -> Translation:
        file, opening, script = self.source.tree, [], ast.Module([], [])
        notes: set[LineNote] = set()
        signature, bindings = None, {}
        if file.is_script:
            comments, body = script_help(file.body)
            opening = docstring(help_text(comments))
            start = self._scope(replace(file, body=body), self._wants_count)
            script.body, scope = fixed_point(start, self._script_pass)
            script = script if declared_attributes(file) else with_plain_constants(script)
            notes, bindings = scope.notes, scope.bindings
        else:
            signature = self._translated(self.source.name).signature
        functions, used = self._function_definitions(notes)
        used |= naming.library_names(script)
        attributes = declared_attributes(_without_functions(file))
        script, names = naming.with_python_names(script, attributes, reserved=used)
        if declared_attributes(file):
            used.add("GLOBALS")
        used -= set(map(naming.function_name, self._definitions))
        siblings = self._siblings(used)
        used -= siblings.keys()
        if file.is_script and self._draws(used, siblings.values()):
            script.body += [CommentLine(), statement("plt.show()")]  # Octave shows them unasked
            used.add("plt")
        self._variables = {k: (names[k], bindings[k]) for k in bindings if k in names}
        imported = [*siblings.values(), *self._scripts_run.values()]
        return Translation(
            naming.module_name(self.source.name),
            *self._texts(opening, functions + script.body, used, siblings),
            tuple(sorted(notes)),
            tuple(sorted(used & set(compat.__all__))),
            tuple(source.path for source in imported),
            signature,
            {
                name: ScriptVariable(own, last.offset)
                for name, (own, last) in self._variables.items()
                if last.kind.type is not Type.GRAPHICS  # there is nothing to compare in a handle
            },
            draws=not used.isdisjoint(_DRAWING),
        )

    def _texts(
        self,
        opening: list[ast.stmt],
        code: list[ast.stmt],
        used: set[str],
        siblings: Mapping[str, Source],
    ) -> tuple[str, str]:
        """The module with its own copies of the helpers, and the module that imports them."""
        code = rewritten(ast.Module(code, []), idiomatic).body
        imports = self._imports(code, used, siblings)
        needed, modules = helpers.with_needed(used)
        if not needed:
            text = module_text(opening + imports + code)
            return text, text
        shared, renamed = helpers.importing(used.intersection(needed), imports + code)
        renamed.insert(len(imports), shared)
        definitions = [standalone.definitions()[name] for name in needed]
        imports = self._imports([*definitions, *code], used | modules, siblings)
        copies = list(map(helpers.own_copy, needed))
        return module_text(opening + imports + copies + code), module_text(opening + renamed)

    def _script_pass(self, scope: Scope) -> tuple[list[ast.stmt], Scope]:
        statements = Statements(Expressions(scope, self._package.builtins))
        body = statements.block(scope.node.body, sections=True)
        decide_on_settings(scope, body)
        return body, scope

    def _function_definitions(self, notes: set[LineNote]) -> tuple[list[ast.stmt], set[str]]:
        """The file's functions with the comments between them, and the library names they use.

        Their notes are added to ``notes``.
        """
        file = self.source.tree
        in_docstring = [] if file.is_script else function_help(file, file.functions[0])[0]
        names = {id(node): name for name, node in self._definitions.items()}
        body: list[ast.stmt] = []
        used: set[str] = set()
        for node in file.body:
            if isinstance(node, tree.Comment) and not file.is_script:
                if not any(node is comment for comment in in_docstring):
                    body += comment_lines(replace(node, trailing=False), sections=False)
            elif isinstance(node, tree.FunctionDefinition):
                name = names.get(id(node), node.name)
                # Nothing shows the shapes in a function that is never called, so it may be refused.
                is_called = name == self.source.name or is_mentioned(name, file)
                if not (is_called or self._finished(name, None)):
                    notes.add(
                        LineNote(node.line, "dropped", f"{name} is never called, and is left out")
                    )
                    continue
                function = self._translated(name)
                used |= naming.library_names(function.definition)
                body.append(
                    naming.with_python_names(function.definition, declared_attributes(node))[0]
                )
                notes |= function.notes
        return body, used

    def _siblings(self, used: set[str]) -> dict[str, Source]:
        """The other files whose functions are among the names ``used``, by those names."""
        return {
            naming.function_name(name): other.source
            for name, other in self._package.modules.items()
            if naming.function_name(name) in used and self.defines(name)
        }

    def _draws(self, used: set[str], siblings: Iterable[Source]) -> bool:
        """Whether this module draws, or any that it imports, directly or not."""
        by_path = {module.source.path: module for module in self._package.modules.values()}
        paths = [source.path for source in siblings if not source.tree.is_script]
        for path in paths:
            with suppress(Refusal):
                translation = by_path[path].translation()
                if translation.draws:
                    return True
                paths += [other for other in translation.siblings if other not in paths]
        return not used.isdisjoint(_DRAWING)

    def _imports(
        self, code: list[ast.stmt], used: set[str], siblings: Mapping[str, Source]
    ) -> list[ast.stmt]:
        known = {self._package.imports[name] for name in used & self._package.imports.keys()}
        lines = sorted(known, key=lambda line: (line.startswith("from"), line))
        if "scipy" in used:
            lines += [f"import scipy.{part}" for part in naming.attributes_of("scipy", code)]
        if from_compat := sorted(used & set(compat.__all__)):
            lines.append(f"from pyported.compat import {', '.join(from_compat)}")
        for name, source in sorted(siblings.items()):
            lines.append(f"from {naming.module_name(source.name)} import {name}")
        return ast.parse("\n".join(lines)).body


def _without_functions(file: tree.File) -> tree.File:
    code = (item for item in file.body if not isinstance(item, tree.FunctionDefinition))
    return replace(file, body=tuple(code))
