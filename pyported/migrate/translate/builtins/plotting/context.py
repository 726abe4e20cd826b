"""What may have been drawn on the current axes, and what the program may yet do with them.

The answers choose between spellings, such as a plain ``plt.legend`` and one that orders its
entries. Where the code leaves a doubt, the answer is the one that calls for the general spelling.
"""

import ast
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pyported.migrate.kinds import NOTHING
from pyported.migrate.sources import free_names
from pyported.migrate.trace import Source
from pyported.migrate.translate.emit.code import Code, call_code, code, source_name, statement
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.runners.plotting import GRAPHICS
from pyported.syntax import tree

_IN_THREE_DIMENSIONS = frozenset(
    """plot3 comet3 scatter3 stem3 quiver3 contour3 surf surfc surfl surface mesh meshc meshz
    waterfall trisurf trimesh zlabel bar3 fill3 ezplot3 fplot3 ezsurf ezsurfc ezmesh ezmeshc fsurf
    fmesh sphere cylinder peaks ellipsoid""".split()
)
# The functions of pyplot after which other axes are current.
_STARTING = frozenset({"figure", "clf", "subplot", "axes"})
_SWITCHING = _STARTING | {"close", "sca", "twinx", "_with_projection"}
# Those that work alike on plain axes and on axes with a projection.
_ANY_PROJECTION = frozenset("cla gca gcf grid plot set_cmap title xlabel xlim ylabel ylim".split())

_WORDS: WeakKeyDictionary[Source, frozenset[str]] = WeakKeyDictionary()


class AxesHistory(NamedTuple):
    """The statements of this block since its current axes were started."""

    start: int  # the position of the first of them
    called: frozenset[str]  # the functions and methods that they call
    projection: str = ""


def mentions(call: BuiltinCall, words: Collection[str]) -> bool:
    """Whether this file, or one that may run with it, uses such a function or quotes such a word.

    A quoted word is given in lower case, after a quote: ``"'reverse"``.
    """
    sources = call.scope.module.sources
    related = [call.scope.source]
    for source in related:
        related += [s for s in sources if source.name in _words(s) and s not in related]
    return any(not _words(source).isdisjoint(words) for source in _with_callees(call, related))


def _with_callees(call: BuiltinCall, callers: list[Source]) -> list[Source]:
    sources, reached = call.scope.module.sources, list(callers)
    for source in reached:
        reached += [each for each in sources if each.name in _words(source) and each not in reached]
    return reached


def _words(source: Source) -> frozenset[str]:
    """The functions that a file calls, and the words that it quotes."""
    if source not in _WORDS:
        quoted = {word for word in _words_in(source.tree) if word.startswith("'")}
        _WORDS[source] = free_names(source) | quoted
    return _WORDS[source]


def _words_in(root: tree.Node) -> Iterator[str]:
    for node in tree.walk(root):
        match node:
            case tree.Name(name) | tree.FunctionHandle(name):
                yield name
            case tree.String(text):
                yield f"'{text.lower()}"
            case tree.Field(_, name):  # it may be a property
                yield f"'{name.lower()}"
            case tree.Command(name, words):
                yield from (name, *(f"'{word.lower()}" for word in words))


def is_followed_by(call: BuiltinCall, words: Collection[str]) -> bool:
    """Whether the source goes on with one of these words, before it turns to other axes.

    The words are as for `mentions`. A property that is set to ``[]`` does not count.
    """
    for node in tree.walk(call.scope.node):
        if node.span.start <= call.node.span.start:
            continue
        found = {getattr(node, "id", getattr(node, "name", ""))}
        if isinstance(node, tree.Index):
            pairs = ((name, x) for name, x in pairwise(node.args) if isinstance(name, tree.String))
            found = {f"'{name.value.lower()}" for name, x in pairs if x != tree.Matrix(())}
        if found & _STARTING or not found.isdisjoint(words):
            return not found & _STARTING
    return False


def history(call: BuiltinCall) -> AxesHistory | None:
    """None unless the block that is being written shows where the current axes were started."""
    block = call.scope.prelude
    if block is None:
        return None
    called: set[str] = set()
    for position in reversed(range(len(block))):
        step = block[position]
        if isinstance(step, ast.Expr | ast.Assign):
            projection = _projection(step.value)
            if projection or _pyplot_name(step.value) in _STARTING:
                return AxesHistory(position, frozenset(called), projection)
        names = set(_called_in(step))
        if names & _SWITCHING or any(_may_draw(call, name) for name in names):
            return None
        called |= names
    return AxesHistory(-1, frozenset(called)) if _is_at_top_of_script(call) else None


def _called_in(step: ast.stmt) -> Iterator[str]:
    for node in ast.walk(step):
        match node:
            case ast.Call(ast.Attribute(_, name) | ast.Name(name)):
                yield name


def draws(step: ast.stmt) -> bool:
    """Whether the statement acts on a figure."""
    return any(map(_pyplot_name, ast.walk(step)))


def _pyplot_name(node: ast.AST) -> str:
    match node:
        case ast.Call(ast.Attribute(ast.Name("plt"), name)):
            return name
    return ""


def _projection(node: ast.expr) -> str:
    match node:
        case ast.Call(keywords=[*_, ast.keyword("projection", ast.Constant(str() as name))]):
            return name
        case ast.Call(ast.Name("_with_projection"), [_, ast.Constant(str() as name)]):
            return name
    return ""


def may_call_drawing(call: BuiltinCall) -> bool:
    """Whether this function or script calls another that may draw."""
    return any(_may_draw(call, name) for name in call.scope.usage.names)


def _may_draw(call: BuiltinCall, name: str) -> bool:
    """Whether ``name`` is one of the program's functions, with graphics in it or behind it."""
    if not call.scope.module.defines(name):
        return False
    sources = call.scope.module.sources
    reached = [source for source in sources if source.name == name] or [call.scope.source]
    return any(_words(source) & GRAPHICS for source in _with_callees(call, reached))


def _is_at_top_of_script(call: BuiltinCall) -> bool:
    scope, simple = call.scope, tree.ExpressionStatement | tree.Assign | tree.Command
    is_called = any(scope.source.name in _words(source) for source in scope.module.sources)
    if scope.function or is_called:
        return False
    start = call.node.span.start
    return any(
        isinstance(step, simple) and step.span.start <= start < step.span.end
        for step in scope.node.body
    )


def may_follow(call: BuiltinCall, in_python: Collection[str], in_octave: Collection[str]) -> bool:
    """Whether one of these functions, named in both languages, may have acted on the axes."""
    if past := history(call):
        return not past.called.isdisjoint(in_python)
    if not _is_at_top_of_script(call):
        return mentions(call, in_octave)
    # Only the earlier lines have run, with what they call.
    source, start = call.scope.source, call.node.span.start
    earlier = [step for step in source.tree.body if step.span.start < start]
    earlier += source.tree.functions
    words = _words(source) & {word for step in earlier for word in _words_in(step)}
    called = _with_callees(call, [each for each in call.scope.module.sources if each.name in words])
    return not words.union(*map(_words, called)).isdisjoint(in_octave)


def may_be_3d(call: BuiltinCall) -> bool:
    if past := history(call):
        return past.projection == "3d"
    return mentions(call, _IN_THREE_DIMENSIONS)


def projected_axes(call: BuiltinCall, projection: str) -> Code:
    """The current axes, with this projection. If this block starts them, it gives them that."""
    block, past = call.scope.prelude, history(call)
    general = code("_with_projection(plt.gca(), {})", projection)
    if block is None:
        return general
    axes = Code(source_name(call.scope.unused_name("ax")))
    if past and past.projection == projection:
        return axes
    if not past or past.projection or not _project_at_start(block, past.start, axes, projection):
        block.append(statement("{} = {}", axes, general))
    return axes


def _project_at_start(block: list[ast.stmt], start: int, axes: Code, projection: str) -> bool:
    """Give the axes their projection where they are started, and say whether that was possible."""
    later = range(start + 1, len(block))
    used = [{_pyplot_name(node) for node in ast.walk(block[k])} - {""} for k in later]
    if any(names - _ANY_PROJECTION for names in used):
        return False
    match block[start] if start >= 0 else None:
        case ast.Expr(ast.Call(ast.Attribute(_, "subplot" | "axes" as name), args)):
            made = call_code(f"plt.{name}", *args, projection=projection)
            block[start] = statement("{} = {}", axes, made)
        case ast.Assign(value=ast.Call(ast.Attribute(_, "subplot" | "axes"))):
            return False
        case _:
            first = next((k for k, names in zip(later, used, strict=True) if names), len(block))
            block.insert(first, statement("{} = plt.subplot(projection={})", axes, projection))
    return True


def if_3d(call: BuiltinCall, method: str, *args: Code, **keywords: Code) -> list[Code | ast.stmt]:
    """Call a method that only three-dimensional axes have, if the current axes are such."""
    if not may_be_3d(call):
        return []
    is_certain = history(call) is not None
    axes = projected_axes(call, "3d") if is_certain else code("plt.gca()")
    made = call_code(code(f"{{}}.{method}", axes), *args, kind=NOTHING, **keywords)
    return [made if is_certain else statement("if plt.gca().name == '3d': {}", made)]
