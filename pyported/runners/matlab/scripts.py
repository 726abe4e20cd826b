"""Functions at the end of a script, which Octave does not know until it has run that far."""

from collections.abc import Iterator

from pyported.runners.matlab.edits import Edit, edited, replacing
from pyported.runners.matlab.library import local_name
from pyported.syntax import tree
from pyported.syntax.octave import renamed
from pyported.syntax.workspaces import Workspace, workspaces


def with_local_functions(source: str, file: tree.File, path: str) -> dict[str, str]:
    """By path: the script and, if it uses a function too early, a file for each of its functions.

    Their lines keep their numbers. The script keeps its definitions, for other files that use them.
    """
    folder, slash, name = path.rpartition("/")
    script = name.removesuffix(".m")
    top, *others = workspaces(file)
    starts = {function.name: function.span.start for function in file.functions}
    is_early = (node.span.start < starts[used] for node, used in _uses(top, starts))
    if not (file.is_script and script.isidentifier() and any(is_early)):
        return {path: source}

    def renaming(workspace: Workspace) -> Iterator[Edit]:
        for node, used in _uses(workspace, starts):
            new = local_name(used, script)
            if isinstance(node, tree.Command):
                yield Edit(node.span.start, node.span.start + len(used), new)
            else:
                yield replacing(node, source[node.span.start : node.span.end].replace(used, new))

    files = {path: edited(source, renaming(top), "\n")}
    for function, workspace in zip(file.functions, others, strict=True):
        new = local_name(function.name, script)
        alone = [Edit(0, function.span.start, ""), Edit(function.span.end, len(source), "")]
        text = edited(source, [*alone, *renaming(workspace)], "\n")
        files[f"{folder}{slash}{new}.m"] = renamed(text, new)
    return files


def _uses(workspace: Workspace, functions: dict[str, int]) -> Iterator[tuple[tree.Node, str]]:
    """Each node that names one of the functions, with that name."""
    for node in workspace.nodes:
        match node:
            case tree.Name(name) | tree.FunctionHandle(name) | tree.Command(name):
                user: tree.Node = node
            case tree.Index(tree.Name("feval"), (tree.String(name) as user, *_)):
                pass
            case _:
                continue
        if name in functions and name not in workspace.variables:
            yield user, name
