"""The top-level statements that a function depends on: a backward slice of its program.

Running them in order gives the function the values that a run of the whole program would.
"""

import ast
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pyported.syntax.python import Definition, Import, Statement, TopLevel, blocks_of, imported_name
from pyported.syntax.python_effects import ANY_NAME, RANDOM_STATE, Effects
from pyported.syntax.python_reads import Reads, is_constant, reads_of

# These change how Python or a library behaves, so any code may depend on them.
_SETTINGS = re.compile(
    r"\b(?:chdir|[gs]etcontext|seterr|set_int_max_str_digits|set_printoptions|setrecursionlimit)\("
    r"|\benviron(?:\.(?:setdefault|update)|\[.*\] =)|\bsetattr\("
)
_Loop = ast.For | ast.While
_Try = ast.Try | ast.TryStar


class _Need(NamedTuple):
    """A name is read, so the statements numbered ``first`` to ``last`` that change it must run."""

    source: TopLevel
    name: str
    first: int
    last: int
    in_fallback: bool = False  # the reader is a fallback statement


class Slice:
    """The statements, in all of a program's modules, that ``name`` in ``main`` depends on.

    ``own_modules`` gives those of the program's modules that an import loads. ``is_supplied`` tells
    whether a module's name gets its value from elsewhere, so that its statements need not run.
    """

    def __init__(
        self,
        main: TopLevel,
        name: str,
        own_modules: Callable[[TopLevel, Import], list[TopLevel]],
        is_supplied: Callable[[TopLevel, str], bool],
    ) -> None:
        self.kept: set[Statement] = set()
        self.settings: set[Statement] = set()
        self.names: dict[TopLevel, set[str]] = {}  # those that are needed, in each module reached
        self.called = {name}
        self.changes: dict[tuple[TopLevel, str], set[Statement]] = defaultdict(set)  # the kept ones
        self.withheld: dict[Statement, TopLevel] = {}  # they change a needed name, but do not run
        self._own_modules = own_modules
        self._is_supplied = is_supplied
        self._main = main
        self._needs: dict[tuple[TopLevel, str, int, bool], _Need] = {}
        self._pending: list[_Need] = []
        self._imported: set[TopLevel] = set()
        self._attributes: set[str] = set()  # any of these may be asked of an imported module
        self._dotted: set[str] = set()
        self._reach(main)
        self._need_at_end(main, name)
        self._follow_needs()
        if any(map(self._may_be_changed, self._needs.values())):
            self._follow_changes()

    def pruned(self, statement: Statement) -> ast.stmt:
        """The statement's code, with only the kept statements in its blocks."""
        if not statement.children:
            return statement.node
        kept = {each.node: self.pruned(each) for each in statement.children if each in self.kept}
        node = copy.copy(statement.node)
        for clauses in ("handlers", "cases"):
            if hasattr(node, clauses):
                setattr(node, clauses, list(map(copy.copy, getattr(node, clauses))))
        for holder, block in blocks_of(node):
            inner = [kept[child] for child in getattr(holder, block) if child in kept]
            setattr(holder, block, inner or [ast.copy_location(ast.Pass(), node)])
        return node

    def _reach(self, source: TopLevel) -> None:
        if source in self.names:
            return
        self.names[source] = set()
        if _SETTINGS.search(source.text):
            for statement in source.statements:
                is_simple = isinstance(statement.node, ast.Expr | ast.Assign)
                if is_simple and _SETTINGS.search(ast.unparse(statement.node)):
                    self.settings.add(statement)
                    self._keep(source, statement)

    def _need_at_end(self, source: TopLevel, name: str) -> None:
        self._need(_Need(source, name, 0, len(source.statements)))

    def _need(self, need: _Need) -> None:
        key = need.source, need.name, need.first, need.in_fallback
        if key not in self._needs or self._needs[key].last < need.last:
            self._needs[key] = need
            self.names[need.source].add(need.name)
            self._pending.append(need)

    def _follow_needs(self) -> None:
        while self._pending:
            need = self._pending.pop()
            source, name = need.source, need.name
            if self._is_supplied(source, name):
                continue
            for statement in reversed(source.bindings.get(name, ())):
                if need.first <= statement.number <= need.last:
                    self._keep_binding(need, statement)
            for statement in source.star_imports:
                if statement.number <= need.last:
                    self._follow_star_import(need, statement)

    def _keep_binding(self, need: _Need, statement: Statement) -> None:
        """Keep it, unless it is like ``predict = predict(X)`` further down the script."""
        bindings = need.source.bindings[need.name]
        if isinstance(statement.node, ast.Assign) and isinstance(bindings[0].node, ast.FunctionDef):
            is_result = need.name in _reads(statement).called - _reads(statement).later
            if is_result and not need.source.is_factory(need.name):
                return
        self._keep_change(need, need.source, statement)

    def _keep_change(self, need: _Need, source: TopLevel, statement: Statement) -> None:
        """Keep it, unless it is a fallback for a name that does not need one."""
        if statement.is_fallback and not need.in_fallback:
            outside = (not each.is_fallback for each in need.source.bindings.get(need.name, ()))
            if any(outside):
                if source is self._main and not isinstance(statement.node, Import):
                    self.withheld[statement] = source
                return
        if source is need.source:
            self.changes[source, need.name].add(statement)
        self._keep(source, statement)

    def _follow_star_import(self, need: _Need, statement: Statement) -> None:
        assert isinstance(statement.node, ast.ImportFrom)
        if modules := self._own_modules(need.source, statement.node):
            self._keep(need.source, statement)
            self._need_at_end(modules[-1], need.name)
            self._need_at_end(modules[-1], "__all__")
        elif not any(
            isinstance(each.node, ast.Import)
            or (statement.number < each.number <= need.last and not each.parent)
            for each in need.source.bindings.get(need.name, ())
            if isinstance(each.node, Definition | Import)
        ):
            self._keep(need.source, statement)

    def _keep(self, source: TopLevel, first: Statement) -> None:
        pending = [first]
        while pending:
            statement = pending.pop()
            if statement not in self.kept:
                self.kept.add(statement)
                self._need_reads(source, statement)
                pending += _control(statement)

    def _need_reads(self, source: TopLevel, statement: Statement) -> None:
        reads = _reads(statement)
        self.called |= reads.called & reads.later
        self._dotted |= reads.dotted
        for name in reads.later:
            self._need_at_end(source, name)
        loops = [b for b in (statement, *statement.enclosing()) if isinstance(b.node, _Loop)]
        last = _last_inside(loops[-1]).number if loops else statement.number - 1
        for name in reads.now:
            # A loop's variable owes nothing to what came before the loop.
            binders = (b for b in loops if b is not statement and _is_variable_of(b, name))
            first = next((loop.number for loop in binders), 0)
            self._need(_Need(source, name, first, last, statement.is_fallback))
        for node in reads.imports:
            for module in self._own_modules(source, node):
                self._import(module)
                for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                    self._need_at_end(module, alias.name)
        for name in reads.attributes - self._attributes:
            self._attributes.add(name)
            for module in self._imported:
                self._need_attribute(module, name)

    def _import(self, module: TopLevel) -> None:
        if module not in self._imported:
            self._imported.add(module)
            self._reach(module)
            for name in self._attributes:
                self._need_attribute(module, name)

    def _need_attribute(self, module: TopLevel, name: str) -> None:
        if name in module.bindings or module.star_imports:
            self._need_at_end(module, name)

    def _may_be_changed(self, need: _Need) -> bool:
        """Whether more than its own bindings may decide the value. Seldom so for a function."""
        if self._is_supplied(need.source, need.name):
            return False
        if not (bindings := need.source.bindings.get(need.name)):
            is_ours = need.source is self._main and not need.source.star_imports
            is_undefined = is_ours and not hasattr(builtins, need.name)
            return is_undefined or _is_declared_global(need.source, need.name)
        for statement in self.kept.intersection(bindings):
            if isinstance(statement.node, Definition):
                if _reads(statement).keeps_state or need.name in self._dotted:
                    return True
            elif not isinstance(statement.node, Import):
                return True
        return _is_declared_global(need.source, need.name)

    def _follow_changes(self) -> None:
        """Keep the statements that change a needed object in place, or through a function."""
        importers, libraries = self._whole_program()
        effects = Effects(importers, libraries)
        changed = {each: effects.changed_by(each) for s in importers for each in s.statements}
        count = 0
        while count < len(self.kept):
            count = len(self.kept)
            watched = self._watched(effects)
            for source in importers:
                for statement in source.statements:
                    for name in watched.keys() & (changed[statement] | _words(statement)):
                        for need in watched[name]:
                            self._keep_effect(need, source, statement, importers)
                self._keep_draws(source, changed)
            self._follow_needs()

    def _watched(self, effects: Effects) -> dict[str, list[_Need]]:
        """For the name of each object that can change, the needs that a change to it affects."""
        needs = [need for need in self._needs.values() if self._may_be_changed(need)]
        fixed = {need.name for need in self._needs.values()} - {need.name for need in needs}
        watched = defaultdict(list)
        for need in needs:
            watched[ANY_NAME].append(need)
            if not _is_always_constant(need) or {need.name, ANY_NAME} & effects.rebound:
                for name in effects.reached_from([need.name]) - fixed:
                    watched[name].append(need)
        return watched

    def _keep_effect(
        self,
        need: _Need,
        source: TopLevel,
        statement: Statement,
        importers: dict[TopLevel, tuple[TopLevel, Statement] | None],
    ) -> None:
        if source is need.source and not need.first <= statement.number <= need.last:
            return
        if statement.error:
            self.withheld[statement] = source
            return
        self._reach(source)
        self._keep_change(need, source, statement)
        while statement in self.kept and (importer := importers[source]):
            source, statement = importer
            self._reach(source)
            self._keep(source, statement)

    def _keep_draws(self, source: TopLevel, changed: dict[Statement, set[str]]) -> None:
        """A seeded random number depends on the seed, and on every number drawn since."""
        since_seed: dict[str, list[Statement]] = {}  # by the call that seeds each generator
        for statement in source.statements:
            if RANDOM_STATE not in changed[statement]:
                continue
            reads = _reads(statement)
            if "seed" in reads.attributes | reads.called:
                call = ast.unparse(statement.node).partition("(")[0]
                since_seed[call] = since_seed.get(call, []) if statement.parent else []
            for draws in since_seed.values():
                draws.append(statement)
                while draws and statement in self.kept:
                    self._keep(source, draws.pop())

    def _whole_program(self) -> tuple[dict[TopLevel, tuple[TopLevel, Statement] | None], set[str]]:
        """Each module with the statement that first imports it, and the names of libraries."""
        importers: dict[TopLevel, tuple[TopLevel, Statement] | None] = dict.fromkeys(self.names)
        libraries = set()
        pending = list(importers)
        while pending:
            source = pending.pop()
            for statement in source.statements:
                if isinstance(statement.node, Import):
                    modules = self._own_modules(source, statement.node)
                    if not modules:
                        libraries.add(imported_name(statement.node.names[0]))
                    for module in (each for each in modules if each not in importers):
                        importers[module] = source, statement
                        pending.append(module)
        return importers, libraries


@lru_cache(maxsize=4096)
def _reads(statement: Statement) -> Reads:
    return reads_of(statement.own_code)


def _words(statement: Statement) -> set[str]:
    """A statement that cannot be read may have been meant to change any name in it."""
    if not statement.error:
        return set()
    return set(re.findall(r"\w+", " ".join(_reads(statement).texts)))


def _control(statement: Statement) -> Iterator[Statement]:
    """The statements that decide whether this one runs, or which way its blocks go."""
    node = statement.node
    if statement.parent:
        yield statement.parent
    if isinstance(node, _Loop):
        yield from (s for s in _inside(statement) if isinstance(s.node, ast.Break | ast.Continue))
    elif isinstance(node, _Try) or (isinstance(node, ast.With) and _suppresses(node)):
        # Any statement of the body may be the one that raises.
        for child in statement.children:
            if child.node in getattr(node, "body", ()):
                yield from (child, *_inside(child))


def _suppresses(node: ast.With) -> bool:
    return any("suppress" in ast.unparse(item) for item in node.items)


def _inside(block: Statement) -> Iterator[Statement]:
    pending = list(block.children)
    while pending:
        statement = pending.pop()
        yield statement
        pending += statement.children


def _last_inside(block: Statement) -> Statement:
    while block.children:
        block = block.children[-1]
    return block


def _is_variable_of(loop: Statement, name: str) -> bool:
    targets = ast.walk(loop.node.target) if isinstance(loop.node, ast.For) else ()
    return any(isinstance(target, ast.Name) and target.id == name for target in targets)


def _is_always_constant(need: _Need) -> bool:
    nodes = [statement.node for statement in need.source.bindings.get(need.name, ())]
    plain = (isinstance(n, ast.Assign | ast.AnnAssign) and is_constant(n.value) for n in nodes)
    return bool(nodes) and all(plain)


def _is_declared_global(source: TopLevel, name: str) -> bool:
    return "global" in source.text and bool(re.search(rf"\bglobal\b.*\b{name}\b", source.text))
