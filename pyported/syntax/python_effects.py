"""What a Python statement may change without assigning to it: a may-modify analysis.

Objects are known by the names that may refer to them or to a part of them. A name means the same in
all of a program's modules, which can only make a statement seem to change more than it does.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from pyported.syntax.python import Definition, Import, Statement, TopLevel, imported_name, names_in
from pyported.syntax.python_reads import defaults_of, is_constant, parameters_of

ANY_NAME = "<any name>"  # changed by `exec`, or through `globals()`
RANDOM_STATE = "<random state>"

_READING_METHODS = (
    {*dir(np.ndarray), *dir(str), *dir(tuple), *dir(frozenset), "get", "items", "keys", "values"}
) - {"byteswap", "fill", "partition", "put", "resize", "setflags", "sort", "__setitem__"}
_STORING_METHODS = frozenset("add append appendleft extend insert setdefault update".split())
# Library functions that change their first argument although their result is used.
_IN_PLACE = frozenset("heappop heappushpop heapreplace iadd imul next shuffle".split())
_SHOWING = frozenset("display logging matplotlib pl plt pprint print pylab pyplot sns".split())
# Library functions whose result may be, or hold, what they were given.
_SHARING = frozenset(
    """array_split asanyarray asarray asmatrix atleast_1d atleast_2d chain copy cycle diagonal dict
    enumerate expand_dims filter flip getattr iter list map max min nditer next partial ravel
    reshape reversed setattr SimpleNamespace sorted split squeeze swapaxes transpose tuple vars
    zip""".split()
)
_COPYING_METHODS = frozenset("astype dot flatten max mean min std sum tolist".split())
_ITERATORS = frozenset(
    "chain count cycle enumerate filter islice iter map open reader reversed zip".split()
)
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Links = dict[str, set[str]]  # for a name, the names whose objects it may refer to or hold


@dataclass
class _Summary:
    """What calling a function may change and return, as global names and as its parameters."""

    changed: set[str] = field(default_factory=set)
    returned: set[str] = field(default_factory=set)
    stored: set[str] = field(default_factory=set)  # in one of its parameters
    parameters: list[str] = field(default_factory=list)


class Effects:
    """The analysis of one program. ``libraries`` are the names that its library imports bind."""

    def __init__(self, sources: Iterable[TopLevel], libraries: Collection[str]) -> None:
        self.rebound: set[str] = set()  # by `global`, or as an attribute of a module or function
        self._libraries = libraries
        self._functions: dict[str, list[_Function]] = defaultdict(list)  # a class has its methods
        self._methods: set[_Function] = set()
        self._iterators: set[str] = set()
        self._from_libraries: set[str] = set()  # such as `f = np.vectorize(g)`
        self._random = {"random"}
        self._links: _Links = defaultdict(set)
        self._summaries: dict[_Function, _Summary] = {}
        statements = [each for source in sources for each in source.statements]
        for statement in statements:
            self._index(statement)
        self._changed = {each: self._changes(_executed(each), self._links) for each in statements}

    def changed_by(self, statement: Statement) -> set[str]:
        """The names of all the objects that running the statement may change."""
        changed = self.reached_from(self._changed[statement])
        # Calling a function under another name has its effects too.
        for name in changed & self._functions.keys():
            changed |= self.reached_from(self._changed_by_calling(name))
        return changed

    def reached_from(self, names: Iterable[str]) -> set[str]:
        """These names, and those of the objects that they may refer to or hold."""
        return _closure(names, self._links)

    def _index(self, statement: Statement) -> None:
        for node in (node for code in statement.own_code for node in ast.walk(code)):
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._functions[node.name].append(node)
                case ast.ClassDef():
                    methods = [item for item in node.body if isinstance(item, _Function)]
                    self._methods.update(methods)
                    self._functions[node.name] += methods
                case ast.Global(names=names):
                    self.rebound.update(names)
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    self.rebound.add(name)
                case ast.Import() | ast.ImportFrom():
                    self._index_import(node)
                case ast.Assign([ast.Name(id=name)], ast.Lambda(arguments, result)):
                    body: list[ast.stmt] = [ast.Return(result)]
                    self._functions[name].append(ast.FunctionDef(name, arguments, body, []))
                case ast.Assign([ast.Name(id=name)], value) | ast.withitem(value, ast.Name(name)):
                    if self._is_iterator(value):
                        self._iterators.add(name)
                    elif _first_name(getattr(value, "func", value)) in self._libraries:
                        self._from_libraries.add(name)

    def _index_import(self, node: Import) -> None:
        for alias in node.names:
            if "random" in f"{getattr(node, 'module', '')}.{alias.name}":
                self._random.add(imported_name(alias))
            if alias.asname:
                self._links[alias.asname].add(alias.name)

    def _is_iterator(self, value: ast.expr) -> bool:
        if not isinstance(value, ast.Call):
            return isinstance(value, ast.GeneratorExp)
        callee = _last_name(value.func)
        inside = (node for each in self._functions.get(callee, ()) for node in ast.walk(each))
        return callee in _ITERATORS or any(isinstance(n, ast.Yield | ast.YieldFrom) for n in inside)

    def _changes(self, nodes: Iterable[ast.AST], links: _Links) -> set[str]:
        """The names through which these nodes change objects. Adds the links that they make."""
        changed: set[str] = set()
        discarded: set[ast.expr] = set()
        for node in nodes:
            for target, value in _assignments(node):
                for name in self._objects(target):
                    links[name] |= self._objects(value)
            if isinstance(node, ast.Expr):
                discarded.add(node.value)
            elif isinstance(node, ast.Call):
                changed |= self._changed_by_call(node, node in discarded, links)
            elif isinstance(node, ast.AugAssign):
                changed |= self._objects(node.target)
            elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
                changed |= self._changed_by_mention(node)
        return changed

    def _changed_by_mention(self, node: ast.Name | ast.Attribute | ast.Subscript) -> set[str]:
        """A function that is mentioned may be called, and an iterator may be used up."""
        if not isinstance(node.ctx, ast.Load):
            return set() if isinstance(node, ast.Name) else self._objects(node)
        name = _last_name(node)
        changed = self._changed_by_calling(name) | ({name} & self._iterators)
        return changed | {RANDOM_STATE} if name in self._random else changed

    def _changed_by_calling(self, name: str) -> set[str]:
        summaries = map(self._summary, self._functions.get(name, ()))
        return {item for each in summaries for item in each.changed - set(each.parameters)}

    def _changed_by_call(self, call: ast.Call, is_discarded: bool, links: _Links) -> set[str]:
        callee, root = _last_name(call.func), _first_name(call.func)
        changed = self._all_objects(item.value for item in call.keywords if item.arg == "out")
        functions = self._callees(call)
        for function in functions:
            summary = self._summary(function)
            for name in self._passed(call, function, summary.changed):
                changed.add(name)
                links[name] |= self._passed(call, function, summary.stored)
        if callee == "exec":
            return {ANY_NAME}
        if self._is_library(call):
            if callee in _IN_PLACE or (is_discarded and root not in _SHOWING):
                changed |= self._all_objects(call.args[:1])
            if callee == "setattr":
                self.rebound |= {ANY_NAME}
        elif not isinstance(call.func, ast.Attribute):
            if callee not in self._functions:
                changed |= self._changed_by_unknown(call, is_discarded)
        elif not self._methods.intersection(functions) and callee not in _READING_METHODS:
            receiver = self._objects(call.func.value)
            changed |= receiver
            for name in receiver if callee in _STORING_METHODS else ():
                links[name] |= self._all_objects(call.args)
        return changed

    def _changed_by_unknown(self, call: ast.Call, is_discarded: bool) -> set[str]:
        """A call of a variable, which may hold a closure, a bound method or a lambda."""
        if _last_name(call.func) in self._from_libraries and not is_discarded:
            return set()
        changed = self._objects(call.func)
        return changed | self._all_objects(call.args) if is_discarded else changed

    def _callees(self, call: ast.Call) -> list[_Function]:
        name = _last_name(call.func)
        names = {name, *self._links.get(name, ())} if isinstance(call.func, ast.Name) else {name}
        return [function for each in names for function in self._functions.get(each, ())]

    def _is_library(self, call: ast.Call) -> bool:
        root = _first_name(call.func)
        if isinstance(call.func, ast.Name) and root not in self._functions:
            return root in self._libraries or hasattr(builtins, root)
        return root in self._libraries

    def _passed(self, call: ast.Call, function: _Function, wanted: set[str]) -> set[str]:
        """The objects that a call may pass for those of the parameters that are in ``wanted``."""
        parameters = parameters_of(function)
        arguments = list(call.args)
        if function in self._methods and parameters[:1] in (["self"], ["cls"]):
            arguments.insert(0, call.func)
        named = [keyword.value for keyword in call.keywords]
        if function.args.vararg or any(isinstance(each, ast.Starred) for each in arguments):
            return self._all_objects(arguments + named) if wanted & set(parameters) else set()
        given = [*zip(parameters, arguments, strict=False)]
        given += [(keyword.arg or "", keyword.value) for keyword in call.keywords]
        return self._all_objects(value for name, value in given if name in wanted)

    def _summary(self, function: _Function) -> _Summary:
        if function in self._summaries:
            return self._summaries[function]  # still empty in a recursive call
        summary = self._summaries[function] = _Summary(parameters=parameters_of(function))
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        local, rebound = _assigned_names(nodes)
        local -= set(summary.parameters)
        links: _Links = defaultdict(set)
        changed = _closure(self._changes(nodes, links), links) | rebound
        defaults = [value for value in defaults_of(function) if not is_constant(value)]
        if defaults and changed & set(summary.parameters):
            changed |= {function.name, *self._all_objects(defaults)}
        if any(isinstance(node, ast.Nonlocal | Definition) for node in nodes) and changed:
            changed.add(function.name)  # a closure's variables are known by its maker's name
        results = (n.value for n in nodes if isinstance(n, ast.Return | ast.Yield) and n.value)
        summary.changed = changed - local
        summary.returned = _closure(self._all_objects(results), links) - local
        held = (name for each in summary.parameters for name in links.get(each, set()) - {each})
        summary.stored = _closure(held, links) - local
        for name in links.keys() - local - set(summary.parameters):
            self._links[name] |= _closure([name], links) - local
        return summary

    def _all_objects(self, values: Iterable[ast.expr | None]) -> set[str]:
        return {name for value in values for name in self._objects(value)}

    def _objects(self, value: ast.expr | None) -> set[str]:
        """The names of the objects that a value may be, be part of, or hold."""
        match value:
            case ast.Name(id=name):
                return {name}
            case ast.Attribute(value=whole, attr=name):
                return self._objects(whole) | ({name} - _READING_METHODS)
            case ast.Subscript(whole) | ast.Starred(whole) | ast.NamedExpr(value=whole):
                return self._objects(whole)
            case ast.Tuple(items) | ast.List(items) | ast.Dict(_, items) | ast.BoolOp(_, items):
                return self._all_objects(items)
            case ast.IfExp(body=first, orelse=second):
                return self._all_objects([first, second])
            case ast.BinOp(ast.List(), _, _) | ast.BinOp(_, _, ast.List()):
                return self._all_objects([value.left, value.right])
            case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
                return self._objects(item)
            case ast.Lambda():
                calls = (node for node in ast.walk(value) if isinstance(node, ast.Call))
                return {name for call in calls for name in names_in(call)}
            case ast.Call():
                return self._results(value)
        return set()

    def _results(self, call: ast.Call) -> set[str]:
        callee = _last_name(call.func)
        if callee in ("globals", "locals", "vars") and not call.args:
            return {ANY_NAME}
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        if self._is_library(call):
            return self._all_objects(arguments) if callee in _SHARING else set()
        results = set() if callee in _COPYING_METHODS else self._objects(call.func)
        for function in self._callees(call):
            summary = self._summary(function)
            results |= summary.returned - set(summary.parameters)
            results |= self._passed(call, function, summary.returned)
        return results


def _executed(statement: Statement) -> Iterator[ast.AST]:
    """The nodes that run with a statement, outer ones first: not the bodies of its functions."""
    if isinstance(statement.node, ast.For):
        yield ast.comprehension(statement.node.target, statement.node.iter, [], 0)
    pending = statement.own_code
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, _Function):
            pending += [*node.decorator_list, *defaults_of(node)]
        else:
            pending += ast.iter_child_nodes(node)


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr | None, ast.expr | None]]:
    """Each target that the node binds, with the value that it takes, or takes an item of."""
    match node:
        case ast.Assign(targets, value):
            yield from ((a, b) for a in targets for b in (value, *targets) if a is not b)
        case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
            yield target, value
        case ast.For(target, value) | ast.comprehension(target, value):
            yield target, value
        case ast.AugAssign(target, _, ast.List() as value) | ast.withitem(value, target):
            yield target, value
        case ast.FunctionDef(name=name):
            yield from ((ast.Name(name), v) for v in (*defaults_of(node), *node.decorator_list))
        case ast.ClassDef(name=name, bases=bases):
            held = [item.value for item in node.body if isinstance(item, ast.Assign)]
            yield from ((ast.Name(name), each) for each in (*bases, *held))


def _assigned_names(nodes: list[ast.AST]) -> tuple[set[str], set[str]]:
    """The local names that a function's nodes assign to, and the global ones."""
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {imported_name(node) for node in nodes if isinstance(node, ast.alias)}
    names |= {node.name for node in nodes if isinstance(node, Definition)}
    return names - declared, names & declared


def _closure(names: Iterable[str], links: _Links) -> set[str]:
    reached, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += links.get(name, ())
    return reached


def _last_name(node: ast.expr) -> str:
    """``c`` in ``a.b.c``."""
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _first_name(node: ast.expr) -> str:
    """``a`` in ``a.b.c``."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return getattr(node, "id", "")
