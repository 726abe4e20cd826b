"""A file as a Python module, among the other files of its folder."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from pyported import compat
from pyported.migrate.kinds import NOTHING, UNKNOWN, Kind, Type
from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.migrate.translate.analysis.usage import Usage
from pyported.migrate.translate.builtins import BUILTINS, IMPORTS
from pyported.migrate.translate.emit.declarations import declared_names
from pyported.migrate.translate.emit.fields import Fields
from pyported.migrate.translate.emit.functions import (
    Function,
    parameter_kinds,
    settled,
    translate_function,
)
from pyported.migrate.translate.emit.python import naming
from pyported.migrate.translate.emit.python.comments import (
    comment_lines,
    docstring,
    help_text,
    leading_comments,
    source_text,
)
from pyported.migrate.translate.emit.scope import Facts, Scope
from pyported.migrate.translate.emit.statements import Statements
from pyported.migrate.translate.model import Note, Refusal, Signature, Translation, Variable
from pyported.syntax import tree

# Files that courses hand out, whose place pyported's own function takes.
REPLACED = frozenset({"fmincg"})


class Translator:
    def __init__(self, sources: Sequence[Source], trace: Trace) -> None:
        self.sources = sources
        self.fields = Fields(sources, trace)
        self.trace = self.fields.consistent(trace)
        self.modules = {source.name: Module(self, source) for source in sources}

    def translate(self, source: Source) -> Translation:
        """Raises ``Refusal`` for a file that holds something with no faithful translation."""
        try:
            return self.modules[source.name].translation()
        except RecursionError:
            raise Refusal("code with this many branches or levels", source.path, 1) from None


class Module:
    def __init__(self, translator: Translator, source: Source) -> None:
        self.source, self.trace = source, translator.trace
        self.sources, self.fields = translator.sources, translator.fields
        self.builtins = BUILTINS
        self._translator = translator
        self._definitions = {function.name: function for function in source.tree.functions}
        if not source.tree.is_script:
            # Octave calls the first function by the name of its file, whatever its header says.
            main, *others = source.tree.functions
            self._definitions = {f.name: f for f in others} | {source.name: main}
        self._functions: dict[str, Function | Refusal] = {}
        self._in_progress: set[str] = set()

    def defines(self, name: str) -> bool:
        """Whether ``name`` is a function of this file or of a sibling, or a sibling script."""
        return name in self._definitions or (
            name in self._translator.modules and name not in REPLACED
        )

    def _home(self, name: str) -> Module:
        home = self if name in self._definitions else self._translator.modules[name]
        if name not in home._definitions:
            raise Refusal(f"running the script {name} from other code")
        return home

    def signature(self, name: str, given: list[Kind] | None) -> Signature:
        """How to call ``name``. The trace stands in for a function that is refused or recursive."""
        home = self._home(name)
        function = None if name in home._in_progress else home._function(name, given)
        if isinstance(function, Function):
            return function.signature
        node = home._definitions[name]
        scope = Scope(home, home._facts(node))
        seen = ((name, scope.seen(node, f"={name}") or NOTHING) for name in node.outputs)
        outputs = tuple((name, UNKNOWN if kind == NOTHING else kind) for name, kind in seen)
        return Signature(
            naming.function_name(name), tuple(parameter_kinds(scope, given).items()), outputs
        )

    def outputs_asked_by_callees(self, node: tree.Node, handle: str) -> set[int]:
        """How many outputs ``handle`` is asked for by the functions that ``node`` passes it to."""
        asked = set()
        for name, position in _passed_to(node, handle):
            if name in ("fminunc", "fmincg"):
                asked |= {1, 2}
            elif (kind := self._parameter_kind(name, position)) is not None:
                asked.add(len(kind.items))
        return asked

    def _parameter_kind(self, name: str, position: int) -> Kind | None:
        """None unless ``name`` is a function whose translation is at hand."""
        home = self if name in self._definitions else self._translator.modules.get(name)
        if home is None or name in REPLACED or name not in home._definitions:
            return None
        if name in home._in_progress or not self.trace.entered(
            home.source, home._definitions[name]
        ):
            return None
        function = home._function(name, None)
        return (
            function.signature.parameter_kind(position) if isinstance(function, Function) else None
        )

    def _facts(self, node: tree.FunctionDefinition | tree.File, plain: bool = True) -> Facts:
        def wants_count(name: str, position: int) -> bool:
            kind = None if plain else self._parameter_kind(name, position)
            return kind is not None and kind.type is Type.INT

        loaded = [
            name for name in names_read(node) if name not in BUILTINS and not self.defines(name)
        ]
        if isinstance(node, tree.File):
            node = _own_code(node)
            return Facts(node, Usage(node, loaded, wants_count), Liveness(node.body, ()))
        usage = Usage(node, [*loaded, *(each.name for each in node.parameters)], wants_count)
        return Facts(node, usage, Liveness(node.body, node.outputs))

    def _help(self, node: tree.FunctionDefinition) -> tuple[list[tree.Comment], tree.Block]:
        """A function's help text, which opens its body or else stands before it, and its code."""
        comments, body = leading_comments(node.body)
        if (
            not comments
            and node is self.source.tree.functions[0]
            and not self.source.tree.is_script
        ):
            comments, _ = leading_comments(self.source.tree.body)
        return comments, body

    def _function(self, name: str, given: list[Kind] | None) -> Function | Refusal:
        if name not in self._functions:
            node = self._definitions[name]
            comments, body = self._help(node)
            self._in_progress.add(name)
            try:
                facts = self._facts(replace(node, body=body), plain=False)
                text = help_text(comments, node.name)
                self._functions[name] = translate_function(
                    self, facts, naming.function_name(name), text, given
                )
            except Refusal as refusal:
                self._functions[name] = refusal
            finally:
                self._in_progress.remove(name)
        return self._functions[name]

    def _translated(self, name: str) -> Function:
        function = self._function(name, None)
        if isinstance(function, Refusal):
            raise function
        return function

    def _is_dead_weight(self, name: str) -> bool:
        """Nothing calls the function, so nothing shows the shapes that translating it needs."""
        names = (
            getattr(n, "id", None) or getattr(n, "value", None) for n in tree.walk(self.source.tree)
        )
        handles = (
            n.name for n in tree.walk(self.source.tree) if isinstance(n, tree.FunctionHandle)
        )
        is_named = name == self.source.name or name in handles or any(n == name for n in names)
        return not is_named and isinstance(self._function(name, None), Refusal)

    def translation(self) -> Translation:
        file = self.source.tree
        main = None if file.is_script else self._translated(self.source.name)
        opening, script, notes, offsets = self._script() if file.is_script else ([], [], [], {})
        used_as_help = [] if file.is_script else self._help(file.functions[0])[0]
        body: list[ast.stmt] = []
        used = naming.foreign_names(ast.Module(script, []))
        for node in file.body:
            if isinstance(node, tree.FunctionDefinition):
                name = next(
                    (k for k, found in self._definitions.items() if found is node), node.name
                )
                if self._is_dead_weight(name):
                    notes.append(
                        Note(node.line, "dropped", f"{name} is never called, and is left out")
                    )
                    continue
                function = self._translated(name)
                body.append(deepcopy(function.definition))
                used |= naming.foreign_names(body[-1])
                naming.settle_names(body[-1], declared_names(node))
                notes += function.notes
            elif (
                isinstance(node, tree.Comment) and main and not any(node is c for c in used_as_help)
            ):
                body += comment_lines(replace(node, trailing=False), sections=False)
        module = ast.Module(body + script, [])
        names = naming.settle_names(ast.Module(script, []), declared_names(_own_code(file)), used)
        used |= {"GLOBALS"} if declared_names(file) else set()
        imports, helpers, siblings = self._imports(module, used)
        module.body = opening + imports + module.body
        return Translation(
            naming.module_name(self.source.name),
            source_text(module),
            tuple(sorted(set(notes))),
            helpers,
            siblings,
            main.signature if main else None,
            {
                k: Variable(names[k], offset)
                for k, offset in offsets.items()
                if names.get(k, "").isidentifier()
            },
        )

    def _script(self) -> tuple[list[ast.stmt], list[ast.stmt], list[Note], dict[str, int]]:
        """The docstring, the code, the notes and each variable's offset."""
        comments, body = leading_comments(self.source.tree.body)
        facts = self._facts(replace(self.source.tree, body=body), plain=False)

        def attempt() -> tuple[list[ast.stmt], Scope]:
            scope = Scope(self, facts)
            return Statements(scope).block(facts.node.body, sections=True), scope

        code, scope = settled(facts, attempt)
        offsets = {name: binding.offset for name, binding in scope.bindings.items()}
        return docstring(help_text(comments)), deepcopy(code), list(scope.notes), offsets

    def _imports(
        self, module: ast.Module, used: set[str]
    ) -> tuple[list[ast.stmt], tuple[str, ...], tuple[str, ...]]:
        """The import statements, the helpers among them and the siblings among them."""
        used = used - set(map(naming.function_name, self._definitions))
        siblings = {
            naming.function_name(name): other.source
            for name, other in self._translator.modules.items()
            if naming.function_name(name) in used and self.defines(name)
        }
        used -= siblings.keys()
        helpers = tuple(sorted(used & set(compat.__all__)))
        lines = sorted(
            {IMPORTS[name] for name in used & IMPORTS.keys()},
            key=lambda line: (line[0] == "f", line),
        )
        if "scipy" in used:
            parts = {
                n.attr
                for n in ast.walk(module)
                if isinstance(n, ast.Attribute) and ast.unparse(n.value) == "scipy"
            }
            lines += [f"import scipy.{part}" for part in sorted(parts)]
        if helpers:
            lines.append(f"from pyported.compat import {', '.join(helpers)}")
        lines += [
            f"from {naming.module_name(s.name)} import {k}" for k, s in sorted(siblings.items())
        ]
        return ast.parse("\n".join(lines)).body, helpers, tuple(s.path for s in siblings.values())


def _own_code(file: tree.File) -> tree.File:
    code = (item for item in file.body if not isinstance(item, tree.FunctionDefinition))
    return replace(file, body=tuple(code))


def _passed_to(node: tree.Node, variable: str) -> Iterator[tuple[str, int]]:
    for inner in tree.walk(node):
        match inner:
            case tree.Index(tree.Name(name), args) if name != "feval":
                yield from ((name, k) for k, arg in enumerate(args) if arg == tree.Name(variable))
