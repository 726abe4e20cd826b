"""Kinds and helpers that many entries share."""

import ast
from dataclasses import replace

from pyported.migrate.kinds import TEXT, Form, Kind, Type, outputs
from pyported.migrate.translate.emit.code import Code, call_code, tuple_code
from pyported.migrate.translate.emit.table import BuiltinCall

ROW = Kind(Type.FLOAT, Form.ROW)
COLUMN = Kind(Type.FLOAT, Form.COLUMN)
MATRIX = Kind(Type.FLOAT, Form.MATRIX)
TEXTS = Kind(Type.CELL, Form.ROW, item=TEXT)
PLACES = Kind(Type.INT, Form.ROW, data_dependent=True)  # where a search found something


def complex_if(kind: Kind, *sources: Kind | None) -> Kind:
    """``kind``, made complex if it is float and one of ``sources`` is complex."""
    is_complex = any(source and source.type is Type.COMPLEX for source in sources)
    return replace(kind, type=Type.COMPLEX) if is_complex and kind.type is Type.FLOAT else kind


def is_option(argument: Code) -> bool:
    """Whether ``argument`` is a word such as ``-ascii``."""
    return (argument.text or "").startswith("-")


def vector_form(kind: Kind) -> Form:
    """The orientation of a vector, and a row for anything else."""
    return kind.form if kind.is_vector else Form.ROW


def several(*parts: Code) -> Code:
    """Several outputs, each an expression of its own, so that unused ones can be left out."""
    return Code(tuple_code(*parts).node, outputs(*(part.kind for part in parts)), parts)


def for_each(body: Code, names: list[Code], sources: list[Code], kind: Kind) -> Code:
    """``[body for names in zip(sources)]``."""
    if len(names) == 1:
        loop = ast.comprehension(names[0].node, sources[0].node, [], 0)
    else:
        zipped = call_code("zip", *sources, strict=True)
        loop = ast.comprehension(ast.Tuple([name.node for name in names]), zipped.node, [], 0)
    return Code(ast.ListComp(body.node, [loop]), kind, shared=True)


def written_options(call: BuiltinCall, start: int, *known: str) -> dict[str, Code]:
    """The pairs of a name and a value from position ``start`` on, by the name in lower case."""
    names, values = call.args[start::2], call.args[start + 1 :: 2]
    words = [(name.text or "").lower() for name in names]
    if len(names) != len(values) or not set(words) <= set(known):
        raise call.refuse("with these options")
    return dict(zip(words, values, strict=True))
