"""Octave statements as Python."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace

from pyported.migrate.kinds import BOOL, Kind, Type
from pyported.migrate.trace.nodes import call_of, root_name
from pyported.migrate.translate.emit import flow, loops
from pyported.migrate.translate.emit.assigning import assignment
from pyported.migrate.translate.emit.code import OWN, Code, code, source_name, statement
from pyported.migrate.translate.emit.declarations import declaration
from pyported.migrate.translate.emit.expressions import Expressions, located
from pyported.migrate.translate.emit.flow import Path
from pyported.migrate.translate.emit.ops.strings import joined_text, placeholder
from pyported.migrate.translate.emit.python.comments import blank_line, comment_lines, with_body
from pyported.migrate.translate.emit.scope import Binding, Bindings, Scope
from pyported.migrate.translate.model import Refusal
from pyported.syntax import tree


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.expressions = Expressions(scope)
        self.jumps: list[loops.Jumps] = []
        self.returns: list[tuple[ast.Return, Bindings]] = []  # filled in when all are known
        self.reachable = True

    def block(self, body: tree.Block, sections: bool = False) -> list[ast.stmt]:
        out: list[ast.stmt] = []
        was_dropped = False
        for node in body:
            if isinstance(node, tree.Comment):
                out += comment_lines(
                    replace(node, trailing=False) if was_dropped else node, sections
                )
            elif isinstance(node, tree.Blank):
                out.append(blank_line())
            elif self.reachable and not isinstance(node, tree.FunctionDefinition):
                length = len(out)
                with located(self.scope, node), self.scope.collecting(out):
                    self._statement(node, out)
                was_dropped = len(out) == length
        return out

    def path(self, body: tree.Block | None, start: Bindings) -> tuple[list[ast.stmt], Path | None]:
        """``body`` from the state ``start``, and the path out of its end if that is reached."""
        self.scope.bindings, self.reachable = dict(start), True
        out = self.block(body or ())
        return out, Path(out, self.scope.bindings) if self.reachable else None

    def meet(self, node: tree.Statement, paths: Sequence[Path | None]) -> None:
        """Go on after ``node``, from any of ``paths``."""
        arriving = [path for path in paths if path]
        live = self.scope.liveness.after[node.span]
        self.reachable = bool(arriving)
        if arriving:
            self.scope.bindings = flow.met([path.bindings for path in arriving], live)
        for path in arriving:
            flow.align(self.scope, path, self.scope.bindings, live)

    def leave(self, out: list[ast.stmt]) -> None:
        """Return from the function here."""
        self.returns.append((ast.Return(), dict(self.scope.bindings)))
        out.append(self.returns[-1][0])
        self.reachable = False

    def _statement(self, node: tree.Statement, out: list[ast.stmt]) -> None:
        match node:
            case tree.Assign():
                out += assignment(self.expressions, node)
                out += self._echo(node) if node.prints else []
            case tree.ExpressionStatement() | tree.Command():
                out += self._expression(node)
            case tree.If():
                out += self._if(node)
            case tree.Switch():
                out += self._switch(node)
            case tree.For() | tree.While() | tree.DoUntil():
                loops.translate_loop(self, node, out)
            case tree.Try() | tree.UnwindProtect():
                out.append(self._try(node))
            case tree.Break() | tree.Continue() if self.jumps:
                is_break = isinstance(node, tree.Break)
                if not is_break and isinstance(self.scope.loops[-1], tree.DoUntil):
                    raise Refusal("continue inside do ... until")
                paths = self.jumps[-1].breaks if is_break else self.jumps[-1].continues
                paths.append(Path(out, dict(self.scope.bindings)))
                out.append(ast.Break() if is_break else ast.Continue())
                self.reachable = False
            case tree.Return() if self.scope.function:
                self.leave(out)
            case tree.Return():
                out.append(statement("raise SystemExit"))
                self.reachable = False
            case tree.Declaration():
                out += declaration(self.expressions, node)
            case _:
                raise Refusal(f"{type(node).__name__.lower()} outside a loop")

    def _echo(self, node: tree.Assign) -> list[ast.stmt]:
        """What a missing semicolon shows. In a function, that is nearly always a slip."""
        if self.scope.function:
            self.scope.note(node, "dropped", "no semicolon, so Octave prints this; Python does not")
            return []
        names = dict.fromkeys(filter(None, map(root_name, node.targets)))
        return [self._shown(name) for name in names if name in self.scope.bindings]

    def _shown(self, name: str) -> ast.stmt:
        value = self.scope.read(name)
        label = Code(ast.Constant(f"{name} =\n" if value.kind.rank > 1 else f"{name} = "))
        return statement("print({})", joined_text([label, placeholder(value)]))

    def _expression(self, node: tree.ExpressionStatement | tree.Command) -> list[ast.stmt]:
        match node:
            case tree.ExpressionStatement(tree.Name(name)) if self.expressions.is_variable(name):
                return [self._shown(name)] if node.prints else []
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
        if result.kind.type is not Type.NOTHING and node.prints:
            return [statement("print({})", result)]
        if result.kind.type is not Type.NOTHING and "ans" in self.scope.usage.names:
            self.scope.bindings["ans"] = Binding(result.kind)
            return [statement("{} = {}", source_name("ans"), result)]
        return [ast.Expr(result.node)] if isinstance(result.node, ast.Call) else []

    def _if(self, node: tree.If) -> list[ast.stmt]:
        start, otherwise = self.scope.bindings, node.otherwise
        branches: list[tuple[Code, list[ast.stmt]]] = []
        paths = []
        for position, clause in enumerate(node.clauses):
            self.scope.bindings = start
            with (
                located(self.scope, clause),
                self.scope.collecting(None if position else self.scope.prelude),
            ):
                test = self.expressions.condition(clause.test)
            # A test that was only ever about nargout, or a switch such as "if 0", is settled now.
            settled = test.number is not None and not isinstance(clause.test, tree.Name)
            if settled and test.number:
                otherwise = clause.body
                break
            if not settled:
                body, path = self.path(clause.body, start)
                branches.append((test, body))
                paths.append(path)
            else:
                self.scope.note(clause, "dropped", "a branch that can never run is left out")
        return self._chain(node, branches, paths, otherwise, start)

    def _chain(
        self,
        node: tree.Statement,
        branches: list[tuple[Code, list[ast.stmt]]],
        paths: list[Path | None],
        otherwise: tree.Block | None,
        start: Bindings,
    ) -> list[ast.stmt]:
        rest, path = self.path(otherwise, start)
        # Of a row and a column the later path's orientation counts, and a branch that turns a
        # vector round is there to settle that.
        self.meet(node, [*paths, path] if otherwise else [path, *paths])
        blocks = [rest, *(body for _, body in branches)]
        if not any(blocks) and not any(_may_have_effects(test) for test, _ in branches):
            return []  # all that it did was dropped
        rest = with_body(rest) if rest and branches else rest
        for test, body in reversed(branches):
            rest = [ast.If(test.node, with_body(body), rest)]
        return rest

    def _switch(self, node: tree.Switch) -> list[ast.stmt]:
        subject = self.scope.temporary(self.expressions.value(node.subject), "choice")
        start = self.scope.bindings
        branches, paths = [], []
        for clause in node.clauses:
            self.scope.bindings = start
            with self.scope.collecting(None):
                choice = self.expressions.value(clause.test)
            if choice.kind.type is Type.CELL and len(choice.parts) == 1:
                [choice] = choice.parts
            template = "{} in {}" if choice.kind.type is Type.CELL else "{} == {}"
            body, path = self.path(clause.body, start)
            branches.append((code(template, subject, choice, kind=BOOL), body))
            paths.append(path)
        return self._chain(node, branches, paths, node.otherwise, start)

    def _try(self, node: tree.Try | tree.UnwindProtect) -> ast.stmt:
        start = self.scope.bindings
        body, path = self.path(node.body, start)
        live = self.scope.liveness.after[node.span]
        # An error may come from anywhere in the block.
        anywhere = flow.met([start, self.scope.bindings], live, mark_partial=False)
        if isinstance(node, tree.UnwindProtect):
            cleanup, _ = self.path(node.cleanup, path.bindings if path else anywhere)
            self.reachable = self.reachable and path is not None
            return ast.Try(with_body(body), [], [], with_body(cleanup))
        message = "Octave would catch an index of 0 or a range past the end; Python allows both"
        self.scope.note(node, "edge_case", message)
        name = node.error_name
        if name:
            anywhere[name] = Binding(Kind(Type.ERROR))
        handler, handled = self.path(node.handler, anywhere)
        self.meet(node, [path, handled])
        catch = ast.ExceptHandler(ast.Name("Exception"), name and OWN + name, with_body(handler))
        return ast.Try(with_body(body), [catch], [], [])


def _may_have_effects(test: Code) -> bool:
    calls = (node.func for node in ast.walk(test.node) if isinstance(node, ast.Call))
    return any(not ast.unparse(function).startswith(("np.", "len")) for function in calls)
