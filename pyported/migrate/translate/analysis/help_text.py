"""Find the help text of a function or a script among its comments."""

import re
import textwrap
from itertools import takewhile

from pyported.files.text import printable
from pyported.migrate.trace.model import runs
from pyported.migrate.trace.nodes import call_of
from pyported.syntax import tree
from pyported.syntax.starter_markers import has_marker

_RULE = re.compile(r"\s*(?:[-=*%#_~+]\s*){5,}")
# What MATLAB's editor writes into a new function.
_TEMPLATE = re.compile(r"\s*(\w+ Summary of this function|Detailed explanation) goes here")
_UNFINISHED = re.compile(
    r"\b(a|an|and|are|as|at|by|for|from|if|in|into|is|of|on|or|that|the|to|using|where|which|with)$"
)
_HOUSEKEEPING = frozenset({"clc", "clear", "clearvars", "clf", "close", "format", "more"})


def printable_line(text: str) -> str:
    """``text`` without control characters, which could end a comment or a line in Python."""
    return printable(text, keep_tabs=True).rstrip()


def is_template(text: str) -> bool:
    return bool(_TEMPLATE.fullmatch(text.rstrip()))


def is_section(node: tree.Node) -> bool:
    """Whether ``node`` is a ``%% Title`` line."""
    return (
        isinstance(node, tree.Comment) and not node.block and bool(re.match(r"%(\s|$)", node.text))
    )


def _leading_comments(body: tree.Block) -> tuple[list[tree.Comment], tree.Block]:
    """The first run of comment lines, and the rest of ``body``."""
    start = next((k for k, node in enumerate(body) if not isinstance(node, tree.Blank)), 0)
    found: list[tree.Comment] = []
    for node in body[start:]:
        if not isinstance(node, tree.Comment) or has_marker(node.text):
            break
        if found and is_section(node):
            break
        found.append(node)
    return found, body[start + len(found) :] if found else body


def script_help(body: tree.Block) -> tuple[list[tree.Comment], tree.Block]:
    """A script's help text, and its code. A ``%%`` title with code of its own is a section's."""
    comments, rest = _leading_comments(body)
    own = list(takewhile(lambda node: not is_section(node), rest))
    is_one_of_several = bool(comments) and is_section(comments[0]) and len(own) < len(rest)
    return ([], body) if is_one_of_several and any(map(_does_work, own)) else (comments, rest)


def _does_work(node: tree.Statement) -> bool:
    call = call_of(node)
    return runs(node) and not (call and tree.root_name(call) in _HOUSEKEEPING)


def function_help(
    file: tree.File, function: tree.FunctionDefinition
) -> tuple[list[tree.Comment], tree.Block]:
    """A function's help text, which stands before it or opens its body, and its code."""
    inside, body = _leading_comments(function.body)
    is_main = function is file.functions[0] and not file.is_script
    before = _leading_comments(file.body)[0] if is_main else []
    if not _names(inside, function) and (not inside or _names(before, function)):
        return before, function.body
    return inside, body


def _names(comments: list[tree.Comment], function: tree.FunctionDefinition) -> bool:
    """Whether they start with the function's name, as help text does by custom."""
    return bool(comments and re.match(rf"(?i)\W*{function.name}\b", comments[0].text))


def help_text(comments: list[tree.Comment], name: str = "") -> str:
    """The summary line, a blank line and the rest, without the customary ``NAME`` in front."""
    lines = [
        printable_line(line if node.block else line.lstrip("%#")).expandtabs(4)
        for node in comments
        for line in node.text.splitlines() or [""]
    ]
    lines = [line for line in lines if not (_RULE.fullmatch(line) or is_template(line))]
    lines = [re.sub(r"\s+%{3,}$", "", line) for line in lines]
    first, *rest = "\n".join(lines).strip().splitlines() or [""]
    first = re.sub(r"^\w+\.m\s*[-:]+\s+(?=\w)", "", first)  # the file's own name
    if name:
        first = re.sub(rf"^{re.escape(name.upper())}\b[\s:-]*(?=\w)", "", first)
        first = re.sub(rf"^(?i:{re.escape(name)})\b[\s:-]*(?=[A-Z])", "", first)
    if name and name != name.upper():  # MATLAB's custom is to write it in capitals
        rest = [re.sub(rf"\b{re.escape(name.upper())}(?=\()", name, line) for line in rest]
    if name:  # a call with several outputs, as Python writes it
        call = re.compile(rf"\[(\w+(?:[, ]+\w+)*)\] *= *(?={re.escape(name)} *\()")
        first, *rest = (call.sub(_as_targets, line) for line in (first, *rest))
    details = textwrap.dedent("\n".join(rest)).strip("\n")
    if not details:
        return first
    return first + ("\n" if rest[0].strip() and _continues(first, details) else "\n\n") + details


def _as_targets(outputs: re.Match[str]) -> str:
    return ", ".join(re.split(r"[, ]+", outputs[1])) + " = "


def _continues(first: str, details: str) -> bool:
    """Whether the first sentence goes on in the second line."""
    if first.endswith((",", ":")) or _UNFINISHED.search(first):
        return True
    return details[:1].islower() and not re.match(r"\w+\s*[=(]", details)
