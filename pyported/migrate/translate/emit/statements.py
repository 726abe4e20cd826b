"""Octave statements as Python."""

import ast
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from pyported.migrate.kinds import BOOL, TEXT, Type
from pyported.migrate.trace.nodes import call_of
from pyported.migrate.translate.analysis.bindings import Binding, Bindings
from pyported.migrate.translate.analysis.declarations import declared_attributes, declared_kind
from pyported.migrate.translate.analysis.liveness import names_read
from pyported.migrate.translate.analysis.preallocation import has_jumps, resized_in
from pyported.migrate.translate.emit import once
from pyported.migrate.translate.emit.assigning import assignment
from pyported.migrate.translate.emit.calls import first_output
from pyported.migrate.translate.emit.catching import translate_try, translate_unwind_protect
from pyported.migrate.translate.emit.code import Code, code, constant, source_name, statement
from pyported.migrate.translate.emit.flow import FlowPath, FlowWalker
from pyported.migrate.translate.emit.loops import translate_loop
from pyported.migrate.translate.emit.ops.strings import joined_text, placeholder
from pyported.migrate.translate.emit.python.comments import comment_lines
from pyported.migrate.translate.emit.python.nodes import CommentLine
from pyported.migrate.translate.emit.python.temporaries import without_needless
from pyported.migrate.translate.emit.scope import PlainLoops
from pyported.migrate.translate.emit.scripts import run_script
from pyported.migrate.translate.emit.variables import as_declared, bind
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree
from pyported.syntax.starter_markers import has_marker
from pyported.syntax.tree import root_name


class _Branch(NamedTuple):
    test: Code
    body: list[ast.stmt]
    end: FlowPath | None


class Statements(FlowWalker):
    """Translates each kind of statement."""

    def block(self, body: tree.Block, sections: bool = False) -> list[ast.stmt]:
        """With ``sections``, as at the top level of a script, ``%%`` lines become cell marks."""
        out: list[ast.stmt] = []
        was_dropped, echo = False, list[ast.stmt]()
        starts = defaultdict[int, list[int]](list)  # in `out`, of each line's statements
        for node in body:
            if not (isinstance(node, tree.Comment) and node.trailing):  # which is not the echo's
                out += echo
                echo = []
            if isinstance(node, tree.Comment):
                # The comment after a statement that was dropped gets a line of its own.
                # One about several statements goes above them all.
                several = starts[node.line][:-1] if not has_marker(node.text) else []
                comment = replace(node, trailing=False) if was_dropped or several else node
                place = several[0] if several else len(out)
                out[place:place] = comment_lines(comment, sections and not node.trailing)
            elif isinstance(node, tree.Blank):
                out.append(CommentLine())
            elif self.reachable and not isinstance(node, tree.FunctionDefinition):
                length = len(out)
                echo = self._write(node, out)
                if self.scope.spares:
                    out[length:] = without_needless(out[length:], self.scope.spares)
                    self.scope.spares = set()
                was_dropped = len(out) == length
                starts[node.line] += [] if was_dropped else [length]
        out += echo
        return out

    def _write(self, node: tree.Statement, out: list[ast.stmt]) -> list[ast.stmt]:
        """Add ``node`` to ``out``, and return what prints its result."""
        scope, start = self.scope, len(out)
        scope.begin(node)
        if scope.tries:
            scope.attempts.append(dict(scope.bindings))
        around = scope.plain_loops, scope.calls, scope.results
        scope.plain_loops, scope.calls, scope.results = self._plain_loops(node, out), [], {}
        with scope.located(node), scope.collecting(out):
            self._statement(node, out)
            echo = self._echo(node) if isinstance(node, tree.Assign) and node.prints else []
        once.check(scope, node, out, start)
        scope.plain_loops, scope.calls, scope.results = around
        scope.statement = tree.NOWHERE
        return echo

    def _plain_loops(self, node: tree.Statement, out: list[ast.stmt]) -> PlainLoops:
        """`Scope.plain_loops` inside ``node``."""
        scope = self.scope
        if isinstance(node, tree.Assign | tree.ExpressionStatement):
            return scope.plain_loops
        if not isinstance(node, tree.For) or has_jumps(node):
            return ()
        commands = {step.name for step in tree.walk(node) if isinstance(step, tree.Command)}
        names = names_read(node) | commands
        if "load" in names or any(map(scope.module.is_script, names)):
            return ()  # these set variables that the loop does not name
        return (*scope.plain_loops, (resized_in(scope, node), out))

    def _statement(self, node: tree.Statement, out: list[ast.stmt]) -> None:
        match node:
            case tree.Assign():
                out += assignment(self.expressions, node)
            case tree.ExpressionStatement() | tree.Command():
                out += self._expression(node)
            case tree.If():
                out += self._if(node)
            case tree.Switch():
                out += self._switch(node)
            case tree.For() | tree.While() | tree.DoUntil():
                translate_loop(self, node, out)
            case tree.Try():
                out.append(translate_try(self, node))
            case tree.UnwindProtect():
                out.append(translate_unwind_protect(self, node))
            case tree.Break() | tree.Continue() if self.jumps:
                self._jump(node, out)
            case tree.Return() if self.scope.function:
                self.leave(out)
            case tree.Return() if self.scope.module.is_run():
                raise Refusal("`return` in a script that another file runs")
            case tree.Return():
                out.append(statement("raise SystemExit"))
                self.reachable = False
            case tree.Declaration():
                out += self._declaration(node)
            case _:
                raise Refusal(f"{type(node).__name__.lower()} outside a loop")

    def _jump(self, node: tree.Break | tree.Continue, out: list[ast.stmt]) -> None:
        path = FlowPath(out, dict(self.scope.bindings))
        if isinstance(node, tree.Break):
            self.jumps[-1].breaks.append(path)
            out.append(ast.Break())
        else:
            if isinstance(loop := self.scope.loops[-1], tree.DoUntil):  # its test comes first
                ending = tree.Clause(loop.test, (tree.Break(span=node.span),), span=node.span)
                out += self._if(tree.If((ending,), span=node.span))
                path = FlowPath(out, dict(self.scope.bindings))
            self.jumps[-1].continues.append(path)
            out.append(ast.Continue())
        self.reachable = False

    def _declaration(self, node: tree.Declaration) -> list[ast.stmt]:
        scope, steps = self.scope, []
        for variable in node.names:
            name = variable.name
            kind = declared_kind(scope, scope.module.sources, name)
            if variable.default:
                first = as_declared(scope, self.expressions.value(variable.default), kind)
                attribute = declared_attributes(scope.node)[name]
                template = "if {} not in vars(GLOBALS): {} = {}"
                steps.append(statement(template, attribute, source_name(name), first))
            scope.bindings[name] = Binding(kind)
            scope.declared[name] = replace(kind, properties=frozenset())
        return steps

    def _echo(self, node: tree.Assign) -> list[ast.stmt]:
        """What Octave prints for want of a semicolon. A function with outputs seldom means it."""
        if self.scope.function and self.scope.function.outputs:
            self.scope.note(node, "dropped", "no semicolon, so Octave prints this; Python does not")
            return []
        names = dict.fromkeys(filter(None, map(root_name, node.targets)))
        return [self._shown(name) for name in names if name in self.scope.bindings]

    def _shown(self, name: str) -> ast.stmt:
        value = self.scope.read(name)
        label = constant(f"{name} =\n" if value.kind.rank > 1 else f"{name} = ")
        return statement("print({})", joined_text([label, placeholder(value)]))

    def _expression(self, node: tree.ExpressionStatement | tree.Command) -> list[ast.stmt]:
        match node:
            case tree.ExpressionStatement(tree.Name(name)) if self.expressions.is_variable(name):
                return [self._shown(name)] if node.prints else []
            case tree.ExpressionStatement(tree.Name(name) | tree.Index(tree.Name(name), ())) if (
                self.scope.module.is_script(name) and not self.expressions.is_variable(name)
            ):
                return run_script(self.scope, node, name)
            case tree.ExpressionStatement(value):
                result = self.expressions.effect(value)
            case _:
                call = call_of(node)
                assert call is not None
                result = self.expressions.effect(call)
        if not isinstance(result, Code):
            steps = [ast.Expr(step.node) if isinstance(step, Code) else step for step in result]
            self.reachable = not (steps and isinstance(steps[-1], ast.Raise))
            return steps
        if result.kind.type is Type.OUTPUTS and result.parts:
            result = result.parts[0]
        if result.kind.type is not Type.NOTHING and "ans" in self.scope.usage.names:
            step = bind(self.scope, node, "ans", first_output(result))
            return [step, self._shown("ans")] if node.prints else [step]
        if result.kind.type is not Type.NOTHING and node.prints:
            return [statement("print({})", result)]
        return [ast.Expr(result.node)] if isinstance(result.node, ast.Call) else []

    def _if(self, node: tree.If) -> list[ast.stmt]:
        start, otherwise = self.scope.bindings, node.otherwise
        branches = []
        for position, clause in enumerate(node.clauses):
            self.scope.bindings = start
            prelude = None if position else self.scope.prelude  # nothing can go before an `elif`
            with self.scope.located(clause), self.scope.collecting(prelude):
                test = self.expressions.condition(clause.test)
            # A constant test, such as `0` or one about nargout, picks its branch now.
            if test.number is None or isinstance(clause.test, tree.Name):
                branches.append(_Branch(test, *self.path(clause.body, start)))
            elif test.number:
                otherwise = clause.body
                break
            else:
                self.scope.note(clause, "dropped", "a branch that can never run is left out")
        return self._chain(node, branches, otherwise, start)

    def _chain(
        self,
        node: tree.Statement,
        branches: list[_Branch],
        otherwise: tree.Block | None,
        start: Bindings,
    ) -> list[ast.stmt]:
        """``if`` and ``elif`` for ``branches``, and ``else`` for ``otherwise``."""
        rest, path = self.path(otherwise, start)
        paths = [branch.end for branch in branches]
        # The join of a row and a column takes the later path's orientation. An `if` without `else`
        # that transposes a vector is there to settle that, so its path comes last.
        self.meet(node, [*paths, path] if otherwise else [path, *paths])
        if not (rest or any(body or _may_have_effects(test) for test, body, _ in branches)):
            return []  # every statement in it was dropped
        for test, body, _ in reversed(branches):
            rest = [ast.If(test.node, body, rest)]
        return rest

    def _switch(self, node: tree.Switch) -> list[ast.stmt]:
        subject = self.scope.temporary(self.expressions.value(node.subject), "choice")
        start = self.scope.bindings
        branches = []
        for clause in node.clauses:
            self.scope.bindings = start
            with self.scope.collecting(None):
                choice = self.expressions.value(clause.test)
            if choice.kind.type is Type.CELL and len(choice.parts) == 1:
                [choice] = choice.parts
            branches.append(_Branch(_takes(subject, choice), *self.path(clause.body, start)))
        return self._chain(node, branches, node.otherwise, start)


def _takes(subject: Code, choice: Code) -> Code:
    """Whether a ``switch`` on ``subject`` takes the case ``choice``."""
    is_text = subject.kind.type is Type.TEXT
    if choice.kind.type is not Type.CELL:
        is_mixed = Type.TEXT in (subject.kind.type, choice.kind.type) and (
            subject.kind.is_number or choice.kind.is_number
        )
        return code("_is_among({}, [{}])" if is_mixed else "{} == {}", subject, choice, kind=BOOL)
    if choice.kind.rank > 1 or any(case.kind.type is Type.CELL for case in choice.parts):
        raise Refusal("a case that holds cells, or has several rows")
    if subject.kind.type is Type.UNKNOWN or is_text:
        is_plain = (choice.kind.item or TEXT).type is Type.TEXT or not is_text
    else:  # Python would find NaN in a list
        is_plain = bool(choice.parts) and all(case.number is not None for case in choice.parts)
    return code("{} in {}" if is_plain else "_is_among({}, {})", subject, choice, kind=BOOL)


def _may_have_effects(test: Code) -> bool:
    """Whether ``test`` calls anything but NumPy's functions and ``len``."""
    for node in ast.walk(test.node):
        if isinstance(node, ast.Call):
            root = node.func
            while isinstance(root, ast.Attribute | ast.Call):
                root = root.value if isinstance(root, ast.Attribute) else root.func
            if not (isinstance(root, ast.Name) and root.id in ("np", "len")):
                return True
    return False
