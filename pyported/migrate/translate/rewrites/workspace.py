"""Make a function of each script that works on the variables of the code that runs it.

Python modules share no variables. So ``step``, which updates ``x`` from ``h``, becomes
``x = step(x, h)`` in Octave's own text.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from pyported.migrate.sources import Folder, free_names
from pyported.migrate.sources.names import defined_names
from pyported.migrate.trace import Source
from pyported.migrate.trace.nodes import call_of, replaced_in, stored_in
from pyported.migrate.translate.analysis.liveness import Liveness, names_read
from pyported.syntax import tree
from pyported.syntax.dialect import declaring
from pyported.syntax.splicing import spliced

# These reach variables by other means than their names, or differ inside a function.
SEE_ALL_VARIABLES = frozenset("ans assignin eval evalc evalin exist load save who whos".split())
_NEED_THE_WORKSPACE = SEE_ALL_VARIABLES | {"clear", "clearvars", "inputname", "nargin", "nargout"}
_REMARK = "it works on the variables of the code that runs it, so it became a function of them"


def make_functions_of_scripts(folder: Folder) -> None:
    """Change ``folder``. A script that needs no variable stays a script."""
    scripts = [name for name in folder.wanted if name in folder.sources and folder.is_script(name)]
    called = set[str]().union(*map(free_names, folder.sources.values()))
    for name in sorted(called.intersection(scripts), key=lambda name: len(folder.callees(name))):
        if _can_be_function(folder, name):
            _make_function(folder, name)


def _can_be_function(folder: Folder, name: str) -> bool:
    source = folder.sources[name]
    return not (
        source.tree.functions
        or _NEED_THE_WORKSPACE & free_names(source)
        or any(map(folder.is_script, free_names(source) & folder.homes.keys()))
        or any(isinstance(node, tree.Declaration) for node in tree.walk(source.tree))
        or source.text.lstrip(" \t").startswith(("%{", "#{"))  # it needs a line of its own
    )


def _interface(
    folder: Folder, name: str, callers: Sequence[str]
) -> tuple[Set[str], Set[str]] | None:
    """The script's results and parameters. None if it needs no variable, or cannot be given one."""
    source = folder.sources[name]
    related = [folder.sources[n] for n in folder.with_callees(callers) & folder.sources.keys()]
    # All the code that may share a workspace with the script.
    sharing = [s for s in related if s is not source and (s.tree.is_script or s.name in callers)]
    given = set[str]().union(*map(defined_names, sharing))
    assigned = replaced_in(source.tree) | stored_in(source.tree)
    needed = Liveness(source.tree.body, ()).at_entry & given
    if not needed or any(_declares(each, needed | assigned) for each in sharing):
        return None
    if any(SEE_ALL_VARIABLES & free_names(each) for each in sharing):
        return None
    results = assigned & (needed | names_read(*(each.tree for each in sharing)))
    # A result that the script may leave as it was must be passed in. A loop sets its counter.
    counters = {tree.root_name(n.target) for n in source.tree.body if isinstance(n, tree.For)}
    parameters = needed | (Liveness(source.tree.body, results).at_entry & results) - counters
    for caller in (folder.sources[each] for each in callers):
        if any(parameters - _set_before(site, caller, folder) for site in _runs(caller, name)):
            return None
    return results, parameters


def _make_function(folder: Folder, name: str) -> None:
    source = folder.sources[name]
    callers = [other for other in folder.sources if name in folder.callees(other)]
    if not (interface := _interface(folder, name, callers)):
        return
    order = list(dict.fromkeys(n.id for n in tree.walk(source.tree) if isinstance(n, tree.Name)))
    outputs, inputs = (", ".join(sorted(each, key=order.index)) for each in interface)
    call = f"[{outputs}] = {name}({inputs})" if outputs else f"{name}({inputs})"
    folder.prose.pop(name, None)
    folder.rewrite(name, declaring(f"function {call}, {source.text}", source.tree.dialect))
    for caller in callers:
        text = folder.sources[caller].text
        sites = [node.span for node in _runs(folder.sources[caller], name)]
        if sites:
            folder.rewrite(caller, spliced(text, [(s.start, s.end, f"{call};") for s in sites]))
    folder.drivers = [driver for driver in folder.drivers if driver != name]
    folder.homes[name] = replace(folder.homes[name], remark=_REMARK)


def _set_before(site: tree.Node, caller: Source, folder: Folder) -> set[str]:
    """The variables that ``caller`` sets above ``site``, itself or through other scripts."""
    names: set[str] = set()
    for node in tree.walk(caller.tree):
        if node.span.start < site.span.start:
            match node:
                case tree.Assign() if node.span.end <= site.span.start:
                    names |= replaced_in(node) | stored_in(node)
                case tree.For(tree.Name(name)) | tree.Parameter(name):
                    names.add(name)
                case tree.Name(name) if name in folder.sources and folder.is_script(name):
                    names |= defined_names(folder.sources[name])
    return names


def _declares(source: Source, names: Set[str]) -> bool:
    declarations = (n for n in tree.walk(source.tree) if isinstance(n, tree.Declaration))
    return any(variable.name in names for node in declarations for variable in node.names)


def _runs(source: Source, script: str) -> Iterator[tree.Node]:
    bare = tree.Index(tree.Name(script), ())
    return (node for node in tree.walk(source.tree) if call_of(node) == bare)
