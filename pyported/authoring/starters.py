"""Starter files: each graded function's header and help text, without its solution."""

import ast
import builtins
import keyword
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile

from pyported.assignments import Assignment, Function
from pyported.assignments.solutions import solution_files
from pyported.files.text import decode_text
from pyported.runners import Language
from pyported.syntax import parse, tree
from pyported.syntax.octave import code_tokens
from pyported.syntax.python import names_in, parse_python
from pyported.syntax.starter_markers import (
    PLACEHOLDER,
    blank_marked,
    blank_marked_python,
    has_marker,
)

PYTHON_STARTER = "answers.py"

_SUFFIXES = {"octave": ".m", "python": ".py"}


def solution_language(assignment: Assignment) -> Language:
    files = solution_files(assignment)
    in_octave = any(f"{function.name}.m" in files for function in assignment.functions)
    return "octave" if in_octave else "python"


def starter_files(assignment: Assignment, language: Language) -> dict[str, bytes]:
    """The starters by file name. ``language`` need not be that of the solutions."""
    files = solution_files(assignment)
    functions = [each for each in assignment.functions if not each.script]
    if language == "octave":
        starters = {f"{each.name}.m": _octave(each, files) for each in functions}
    else:
        starters = _python_files(functions, files) if functions else {}
    for script in (each for each in assignment.functions if each.script):
        starters[script.name + _SUFFIXES[language]] = _script(script, files, language)
    return {name: text.encode() for name, text in starters.items()}


def _octave_source(function: Function, files: Mapping[str, bytes]) -> tuple[str, tree.File]:
    text = decode_text(files.get(f"{function.name}.m", b""))
    return text, parse(text, f"{function.name}.m")


def _help(parsed: tree.File) -> list[str]:
    """The first run of comment lines, under the header or else above it."""
    if not parsed.functions:
        return []
    for body in (parsed.functions[0].body, parsed.body):
        comments = takewhile(lambda item: isinstance(item, tree.Comment), body)
        if texts := [item.text for item in comments if isinstance(item, tree.Comment)]:
            lines = _before_marker("\n".join(texts))
            return [line for line in lines if not _is_old_code(line, parsed.functions[0].name)]
    return []


def _before_marker(help_text: str) -> list[str]:
    """The lines before a solution's marker. Those after it would describe the answer."""
    lines = (line.rstrip() for line in help_text.splitlines())
    return list(
        takewhile(lambda line: not (has_marker(line) and "SOLUTION" in line.upper()), lines)
    )


def _is_old_code(comment: str, function: str) -> bool:
    """Whether a comment is an assignment that was commented out, and not an example of a call."""
    tokens = list(code_tokens(comment.lstrip("%# \t")))
    kinds = [token.kind for token in tokens]
    calls = (name.text for name, after in pairwise(tokens) if after.kind == "LPAREN")
    is_example = function.lower() in map(str.lower, calls)
    is_assignment = not {"ASSIGN", "UPDATE"}.isdisjoint(kinds) and kinds[-1] == "SEMICOLON"
    return is_assignment and not is_example


def _octave(function: Function, files: Mapping[str, bytes]) -> str:
    text, parsed = _octave_source(function, files)
    if parsed.functions:
        # Later functions and embedded tests in the file are part of the answer.
        marked = blank_marked(text[: parsed.functions[0].span.end] + "\n")
        if marked is not None:
            return marked
    described = [f"%{line}" for line in _help(parsed)]
    body = [
        *described,
        *(f"{output} = 0;" for output in function.task.outputs),
        "",
        f"% {PLACEHOLDER}",
        "",
    ]
    lines = [
        f"function {function.signature.strip()}",
        *(f"  {line}".rstrip() for line in body),
        "end",
    ]
    return "\n".join([*lines, ""])


def _script(script: Function, files: Mapping[str, bytes], language: Language) -> str:
    """The solution without its marked blocks, or else only the comments that it starts with."""
    name = script.name
    text = decode_text(files.get(name + _SUFFIXES[language], b""))
    marked = blank_marked(text) if language == "octave" else blank_marked_python(text)
    if marked is not None:
        return marked
    headings = (_heading(name + suffix, files) for suffix in (_SUFFIXES[language], ".m", ".py"))
    comments = [line.lstrip("%#") for line in _before_marker(next(filter(None, headings), ""))]
    comments = [line for line in comments if not _is_old_code(line, name)]
    if script.inputs:
        given = ", ".join(script.inputs)
        comments.append(f" Each case sets {given} before this runs. To try it, set your own first.")
    if language == "python":
        comments += _about_indices(script)
    mark = "%" if language == "octave" else "#"
    lines = [mark + line for line in (*comments, f" {PLACEHOLDER}: {_goal(script)}")]
    if language == "octave":
        lines += [f"{output} = 0;" for output in script.task.outputs if output not in script.inputs]
    else:
        lines.append("raise NotImplementedError")
    return "\n".join([*lines, ""])


def _heading(file: str, files: Mapping[str, bytes]) -> str:
    """The comments that a script starts with, or else its docstring as comments."""
    text = decode_text(files.get(file, b""))
    lines = [*takewhile(lambda line: line.startswith(("%", "#")), text.lstrip().splitlines())]
    if not lines and file.endswith(".py"):
        docstring = ast.get_docstring(parse_python(text, file)) or ""
        lines = [f"# {line}" for line in docstring.splitlines()]
    return "\n".join(lines)


def _about_indices(function: Function) -> list[str]:
    """The text of a comment for Python answers, if the task has indices."""
    if not function.indices:
        return []
    names = " and ".join(function.indices)
    return [f" Count {names} from 1, as Octave does, or else from 0, with every value 1 less."]


def _goal(function: Function) -> str:
    goals = [f"make the {effect}" for effect in function.effects]
    if outputs := ", ".join(function.task.outputs):
        goals.insert(0, f"{'set' if function.script else 'return'} {outputs}")
    return ", and ".join(goals)


def _python_definitions(
    files: Mapping[str, bytes],
) -> Iterator[tuple[str, ast.Module, ast.FunctionDef]]:
    """The one that counts comes last: the first file's, as that file runs as the reference."""
    for name, data in reversed(list(files.items())):
        if name.endswith(".py"):
            text = decode_text(data)
            module = parse_python(text, name)
            yield from ((text, module, n) for n in module.body if isinstance(n, ast.FunctionDef))


def _python_files(graded: Sequence[Function], files: Mapping[str, bytes]) -> dict[str, str]:
    """One file, so that no function needs to import another."""
    found = {node.name: (text, module, node) for text, module, node in _python_definitions(files)}
    private = {name.removesuffix(".py") for name in files}
    imports = {"import numpy as np": None}
    constants: dict[str, str] = {}
    own_helpers: dict[str, str] = {}
    functions = []
    for function in graded:
        if function.name not in found:
            described = "\n".join(
                line.strip() for line in _help(_octave_source(function, files)[1])
            )
            names = (f"{name}_" if keyword.iskeyword(name) else name for name in function.inputs)
            functions.append(_python_stub(function, ", ".join(names), described))
            continue
        text, module, node = found[function.name]
        if marked := _marked_python(text, node):
            imports |= dict.fromkeys(_imports(module, private))
        known = _constants(module)
        docstring = ast.get_docstring(node) or ""
        functions.append(marked or _python_stub(function, _parameters(node, known), docstring))
        used = names_in(ast.parse(functions[-1]))
        constants |= {name: line for name, line in known.items() if name in used}
        own_helpers |= _private_functions(text, module, used)
    blocks = ["\n".join(imports), "\n".join(constants.values()), *functions, *own_helpers.values()]
    return {PYTHON_STARTER: "\n\n\n".join(filter(None, blocks)) + "\n"}


def _private_functions(text: str, module: ast.Module, used: Iterable[str]) -> dict[str, str]:
    """Those such as ``_norm`` that the starter still calls, directly or not."""
    private = {
        node.name: node
        for node in module.body
        if isinstance(node, ast.FunctionDef) and node.name.startswith("_")
    }
    needed = sorted(private.keys() & used)
    for name in needed:
        needed += sorted(private.keys() & names_in(private[name]) - {*needed})
    found = {name: ast.get_source_segment(text, private[name]) or "" for name in needed}
    return {name: blank_marked_python(code) or code for name, code in found.items()}


def _constants(module: ast.Module) -> dict[str, str]:
    """Lines such as ``TOL = 1e-8``, by name."""
    found = {}
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and names_in(value) <= {"np"}:
                    found[name] = f"{name} = {ast.unparse(value)}"
    return found


def _parameters(node: ast.FunctionDef, constants: Mapping[str, str]) -> str:
    """The parameter list, less annotations and any default that needs a name the starter lacks."""
    known = {"np", *constants, *dir(builtins)}
    for defaults in node.args.defaults, node.args.kw_defaults:
        for place, default in enumerate(defaults):
            if default and not names_in(default) <= known:
                defaults[place] = ast.Constant(None)
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return ast.unparse(node.args)


def _imports(module: ast.Module, private: set[str]) -> Iterator[str]:
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            source = node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
            if source not in private and source != "__future__":
                yield ast.unparse(node)


def _marked_python(text: str, node: ast.FunctionDef) -> str | None:
    lines = text.splitlines(keepends=True)
    # A closing marker may come after the last statement.
    after = takewhile(lambda line: line.startswith((" ", "\t")), lines[node.end_lineno :])
    first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
    marked = blank_marked_python("".join([*lines[first - 1 : node.end_lineno], *after]))
    return marked.rstrip() if marked else None


def _python_stub(function: Function, parameters: str, described: str) -> str:
    escaped = described.replace("\\", "\\\\").replace('"', '\\"')
    docstring = f'"""{escaped}"""'.splitlines() if described else []
    body = [
        *docstring,
        *(f"#{line}" for line in _about_indices(function)),
        f"# {PLACEHOLDER}: {_goal(function)}",
        "raise NotImplementedError",
    ]
    return "\n".join(
        [f"def {function.name}({parameters}):", *(f"    {line}".rstrip() for line in body)]
    )
