"""The functions of `standalone` that a translation calls: in its own module, or in a shared one.

Templates call them by names that start with an underscore, which no name of the source can clash
with. In the shared module they have the plain names that a reader sees.
"""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from pyported.migrate import HELPERS
from pyported.migrate.translate import standalone
from pyported.migrate.translate.emit.python.naming import identifiers, library_names
from pyported.migrate.translate.emit.python.nodes import Node, Verbatim, rewritten

_MODULES = {name: name for name in ("calendar", "functools", "math", "re", "scipy", "time")}
_MODULES["np"] = "numpy as np"
_HEAD = '''"""What the translated files need beyond NumPy, to give Octave's results or an error.

Keep this file beside them. pyported writes it anew with each migration, so do not edit it.
"""
'''
# Any other helper only loses its underscore.
_PLAIN_NAMES = {
    "_ascii": "ascii_only",
    "_column_in": "parse_column",
    "_row_in": "parse_row",
    "_numbers_in": "parse_matrix",
    "_columns": "as_columns",
    "_copy": "deep_copy",
    "_fields": "with_checked_fields",
    "_flag": "as_flag",
    "_giving_real": "real_valued",
    "_grow": "extended",
    "_in_full": "number_text",
    "_index": "from_zero",
    "_indices": "all_from_zero",
    "_last": "last_integer",
    "_log": "real_log",
    "_log10": "real_log10",
    "_log2": "real_log2",
    "_not_empty": "with_elements",
    "_numbers": "as_numbers",
    "_open": "open_or_none",
    "_power": "real_power",
    "_put": "set_item",
    "_real": "as_real",
    "_round": "round_half_away",
    "_sqrt": "real_sqrt",
    "_steps": "integer_range",
    "_text": "as_text",
    "_texts": "as_texts",
    "_typed": "as_type",
    "_vector": "to_vector",
    "_whole": "as_integer",
}


def plain_name(helper: str) -> str:
    name = _PLAIN_NAMES.get(helper, helper.removeprefix("_"))
    return f"octave_{name}" if hasattr(builtins, name) else name


@cache
def _needs(helper: str) -> set[str]:
    return library_names(standalone.definitions()[helper]) - {helper}


def with_needed(used: Collection[str]) -> tuple[list[str], set[str]]:
    """The helpers among ``used`` with those that they call in turn, and the modules they need."""
    definitions = standalone.definitions()
    wanted = [name for name in definitions if name in used]
    needed: set[str] = set()
    for name in wanted:
        needed |= _needs(name)
        wanted += sorted(needed & definitions.keys() - set(wanted))
    return [name for name in definitions if name in wanted], needed & _MODULES.keys()


@cache
def own_copy(helper: str) -> ast.stmt:
    """The definition, for a module that is to stand alone."""
    return Verbatim(ast.unparse(standalone.definitions()[helper]))


def importing(
    helpers: Collection[str], code: Sequence[ast.stmt]
) -> tuple[ast.stmt, list[ast.stmt]]:
    """The import of ``helpers`` from the shared module, and ``code`` with the names it gives."""
    module = ast.Module(list(code), [])
    taken = identifiers(module, from_source=False)  # which by now includes those of the source
    names, aliases = {}, []
    for helper in sorted(helpers):
        name = alias = plain_name(helper)
        while alias in taken:
            alias = f"octave_{alias}"
        names[helper] = alias
        aliases.append(ast.alias(name, None if alias == name else alias))
    return ast.ImportFrom(HELPERS, aliases, 0), _renamed(module, names).body


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    def renamed(inner: ast.AST) -> ast.AST:
        return ast.Name(names.get(inner.id, inner.id)) if isinstance(inner, ast.Name) else inner

    return rewritten(node, renamed)


def helpers_named_in(texts: Iterable[str]) -> set[str]:
    """The helpers that these modules import, or define if one is the shared module itself."""
    words = {word for text in texts if HELPERS in text or _HEAD in text for word in _words(text)}
    return {name for name in standalone.definitions() if plain_name(name) in words}


def _words(text: str) -> Iterable[str]:
    for node in ast.parse(text).body:
        match node:
            case ast.ImportFrom(module, aliases) if module == HELPERS:
                yield from (alias.name for alias in aliases)
            case ast.FunctionDef(name) | ast.ClassDef(name) if text.startswith(_HEAD):
                yield name


def shared_module(helpers: Collection[str]) -> str:
    """The text of the module that defines ``helpers``, before it is formatted."""
    wanted, modules = with_needed(helpers)
    definitions = [_shared_definition(name) for name in sorted(wanted, key=plain_name)]
    imports = [f"import {line}" for name, line in _MODULES.items() if name in modules]
    return "\n".join([_HEAD, *imports, *definitions, ""])


@cache
def _shared_definition(helper: str) -> str:
    """Its docstring too names the others plainly."""
    definitions = standalone.definitions()
    text = ast.unparse(definitions[helper])
    return re.sub(r"\b_\w+", lambda x: plain_name(x[0]) if x[0] in definitions else x[0], text)
