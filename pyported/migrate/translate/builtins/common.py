"""Kinds and helpers that many entries share."""

from dataclasses import replace

from pyported.migrate.kinds import Form, Kind, Type, outputs
from pyported.migrate.translate.emit.code import Code, tuple_code

ROW = Kind(Type.FLOAT, Form.ROW)
COLUMN = Kind(Type.FLOAT, Form.COLUMN)
MATRIX = Kind(Type.FLOAT, Form.MATRIX)


def complex_if(kind: Kind, *sources: Kind | None) -> Kind:
    """``kind``, made complex if it is float and one of ``sources`` is complex."""
    is_complex = any(source and source.type is Type.COMPLEX for source in sources)
    return replace(kind, type=Type.COMPLEX) if is_complex and kind.type is Type.FLOAT else kind


def like_first(first: Kind, *_: Kind) -> Kind:
    """Floats in the shape of the first argument, or in a row if that is one number."""
    return first.of(Type.FLOAT) if first.rank else ROW


def several(*parts: Code) -> Code:
    """Outputs that can each be worked out without the others."""
    return Code(tuple_code(*parts).node, outputs(*(part.kind for part in parts)), parts)
