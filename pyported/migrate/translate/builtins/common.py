"""Kinds and helpers that many entries share."""

from dataclasses import replace

from pyported.migrate.kinds import TEXT, Form, Kind, Type, outputs
from pyported.migrate.translate.emit.code import Code, tuple_code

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
