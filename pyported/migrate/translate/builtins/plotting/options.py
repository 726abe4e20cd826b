"""The parts of a graphics call: data, text and name-value pairs."""

import ast
import re
from collections.abc import Mapping, Sequence

from pyported.migrate.kinds import NOTHING, Type
from pyported.migrate.translate.emit.code import Code, call_code, code, constant
from pyported.migrate.translate.emit.table import BuiltinCall

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|"
    "psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega|infty|pm|times|leq|geq"
)
_TEX = re.compile(rf"\\(?:{_GREEK})(?![A-Za-z])(?:[_^](?:[A-Za-z0-9]|\{{[\w ]+\}}))*")


def graphics_call(function: str, *args: Code | ast.expr, **keywords: Code) -> Code:
    return call_code(function, *args, kind=NOTHING, **keywords)


def is_text(value: Code) -> bool:
    return value.kind.type is Type.TEXT


def whole(value: Code) -> Code:
    return code("int({})", value) if value.kind.type is Type.FLOAT else value


def split_data(call: BuiltinCall) -> tuple[list[Code], list[Code]]:
    """The arguments before the first text, and the rest."""
    count = next((k for k, arg in enumerate(call.args) if is_text(arg)), len(call.args))
    return call.args[:count], call.args[count:]


def keywords(call: BuiltinCall, pairs: Sequence[Code], known: Mapping[str, str]) -> dict[str, Code]:
    """Name-value pairs as keywords. A property that is not ``known`` is dropped, with a note."""
    if len(pairs) % 2:
        raise call.refuse()
    found = {}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if name.text is None or name.text.lower().endswith("data"):
            raise call.refuse("with this property")
        if keyword := known.get(name.text.lower()):
            found[keyword] = value
        else:
            call.note("dropped", f"the property {name.text} of {call.name} is left out")
    return found


def label(value: Code) -> Code:
    """Text for matplotlib: TeX symbols go between dollars, and other dollars are escaped."""
    text = value.text
    if text is None or not (_TEX.search(text) or text.count("$") > 1):
        return value
    return constant(_TEX.sub(lambda found: f"${found[0]}$", text.replace("$", r"\$")))
