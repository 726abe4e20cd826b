"""The names by which a file reaches other files, and the text by which it reaches data."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import call_of
from pyported.observe.model import SOLVERS
from pyported.optimize.catalog import OPTIMIZERS
from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.syntax import tree
from pyported.syntax.octave import quoted_in

# Their first argument may be the name of a function.
_CALL_BY_NAME = {
    *"feval str2func cellfun arrayfun structfun bsxfun".split(),
    *SOLVERS,
    *OPTIMIZERS,
}
_RUN_TEXT = frozenset("eval evalc evalin exist fplot ezplot inline run source str2num".split())


class Mention(NamedTuple):
    """A name, perhaps with dots, that starts at ``start`` in the text and ends at ``end``."""

    name: str
    start: int
    end: int


@cache
def free_names(source: Source) -> frozenset[str]:
    """The names that a file uses without defining them."""
    used = {mention.name for mention in mentions(source) if "." not in mention.name}
    return frozenset(used - {source.name})


@cache
def calls_by_name(source: Source) -> bool:
    """Whether the file may call a function whose name only a run can tell."""
    if not _RUN_TEXT.isdisjoint(free_names(source)):
        return True
    calls = (node for node in tree.walk(source.tree) if isinstance(node, tree.Index))
    firsts = (call.args[0] for call in calls if call.args and _dotted(call.base) in _CALL_BY_NAME)
    return not all(isinstance(arg, tree.FunctionHandle | tree.AnonymousFunction) for arg in firsts)


@cache
def defined_names(source: Source) -> frozenset[str]:
    """The variables, parameters and local functions of a file."""
    defined: set[str] = set()
    main = None if source.tree.is_script else source.tree.functions[0]
    for node in tree.walk(source.tree):
        match node:
            case tree.Assign(targets):
                defined.update(filter(None, map(tree.root_name, targets)))
            case tree.For(tree.Name(name)) | tree.Parameter(name):
                defined.add(name)
            case tree.FunctionDefinition(name) if node is not main:
                defined.add(name)
    return frozenset(defined)


@cache
def mentions(source: Source) -> tuple[Mention, ...]:
    """Each use of a name that the file does not define. ``a.b.c`` gives ``a`` and ``a.b`` too."""
    defined = defined_names(source)
    found = (each for node in tree.walk(source.tree) for each in _mentions_at(node, source.text))
    return tuple(each for each in found if each.name.partition(".")[0] not in defined)


def _mentions_at(node: tree.Node, text: str) -> Iterator[Mention]:
    start, end = node.span.start, node.span.end
    match node:
        case tree.Command(name):
            yield Mention(name, start, start + len(name))
        case tree.Name() | tree.FunctionHandle() | tree.Field() if name := _dotted(node):
            yield Mention(name, start + (text[start] == "@"), end)
        case tree.Index(tree.Name(caller), (tree.String(name) | tree.StringScalar(name), *_)):
            if caller in _CALL_BY_NAME:
                quoted = node.args[0].span
                yield Mention(name, quoted.start + 1, quoted.end - 1)


def _dotted(node: tree.Node) -> str:
    match node:
        case tree.Name(name) | tree.FunctionHandle(name):
            return name
        case tree.Field(base, name) if start := _dotted(base):
            return f"{start}.{name}"
    return ""


def functions_passed(source: Source, receivers: Collection[str]) -> set[str]:
    """The names in the handles and quotes that a file passes to ``receivers``, even by variable."""
    nodes = list(tree.walk(source.tree))
    calls = (node for node in nodes if isinstance(node, tree.Index))
    given = [arg for call in calls if _dotted(call.base) in receivers for arg in call.args]
    variables = set(map(tree.root_name, given)) - {None}
    for node in nodes:
        if isinstance(node, tree.Assign) and tree.root_name(node.targets[0]) in variables:
            given.append(node.value)
    names = {arg.value for arg in given if isinstance(arg, tree.String)}
    for part in (part for arg in given for part in tree.walk(arg)):
        if isinstance(part, tree.FunctionHandle | tree.AnonymousFunction):
            names.update(map(_dotted, tree.walk(part)))
    return names - defined_names(source)


def imports(source: Source) -> dict[tree.Span, list[str]]:
    """What each of MATLAB's ``import`` statements names, such as ``shapes.*``."""
    found = {}
    for node in tree.walk(source.tree) if "import" in free_names(source) else ():
        call = call_of(node)
        if call and call.base == tree.Name("import"):
            words = (arg for arg in call.args if isinstance(arg, tree.String | tree.StringScalar))
            found[node.span] = [word.value for word in words]
    return found


def with_names_replaced(source: Source, names: Mapping[str, str], without_imports: bool) -> str:
    """The file's text, calling ``names[name]`` for each name. Every line keeps its number."""
    edits = [
        Edit(mention.start, mention.end, names[mention.name])
        for mention in mentions(source)
        if names.get(mention.name, mention.name) != mention.name
    ]
    if without_imports:
        edits += [replacing(tree.Node(span=span), "") for span in imports(source)]
    return edited(source.text, edits, line_end=" ...\n")


def without_run(source: Source) -> str:
    """The file's text, with ``run('name.m')`` as ``name``. A path to a folder is left alone."""
    edits = []
    for node in tree.walk(source.tree) if "run" in free_names(source) else ():
        match call_of(node):
            case tree.Index(tree.Name("run"), (tree.String(file) | tree.StringScalar(file),)):
                if (name := file.removeprefix("./").removesuffix(".m")).isidentifier():
                    edits.append(replacing(node, f"{name};"))
    return edited(source.text, edits, line_end="\n")


def declares_variables(source: Source) -> bool:
    """Whether the file has global or persistent variables."""
    return any(isinstance(node, tree.Declaration) for node in tree.walk(source.tree))


@cache
def literal_text(source: Source) -> str:
    """The file's strings and command words, one a line."""
    return "\n".join(quoted_in(source.text))
