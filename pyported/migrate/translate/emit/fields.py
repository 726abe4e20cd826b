"""Structs travel between functions, so a field has one rank wherever it appears."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyported.migrate.kinds import Form, Kind, Property, Type, join
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.nodes import targets_in
from pyported.migrate.translate.emit.code import Code
from pyported.migrate.translate.emit.ops.convert import as_float, in_form
from pyported.syntax import tree


def _fields_in(kind: Kind) -> Iterator[tuple[str, Kind]]:
    for name, field in kind.fields:
        yield name, field
        yield from _fields_in(field)
    if kind.item:
        yield from _fields_in(kind.item)


def _family(kind: Kind) -> str:
    return "number" if kind.is_number else kind.type


class Fields:
    def __init__(self, sources: Sequence[Source], trace: Trace) -> None:
        self._widest: dict[tuple[str, str], Kind] = {}
        for place, kinds in trace.kinds.items():
            if place.label == "loaded":  # its fields are variables
                kinds = tuple(variable for kind in kinds for _, variable in kind.fields)
            for name, field in (pair for kind in kinds for pair in _fields_in(kind)):
                key, shape = (
                    (name, _family(field)),
                    replace(field.of(field.type), properties=field.properties),
                )
                self._widest[key] = join(self._widest.get(key, shape), shape)
        self._stored = {
            target.base.name
            for source in sources
            for target in targets_in(source.tree)
            if isinstance(target, tree.Index) and isinstance(target.base, tree.Field)
        }

    def consistent(self, trace: Trace) -> Trace:
        """``trace`` with each field as wide as it was seen anywhere."""
        if not self._widest:
            return trace
        kinds = {
            place: kinds if place.label == "loaded" else tuple(map(self.widened, kinds))
            for place, kinds in trace.kinds.items()
        }
        return replace(trace, kinds=kinds)

    def widened(self, kind: Kind) -> Kind:
        if not (kind.fields or kind.item):
            return kind
        return replace(
            kind,
            fields=tuple((name, self.field(name, field)) for name, field in kind.fields),
            item=self.widened(kind.item) if kind.item else None,
            items=tuple(map(self.widened, kind.items)),
        )

    def field(self, name: str, kind: Kind) -> Kind:
        widest = self._widest.get((name, _family(kind)))
        if (
            widest
            and widest.rank > kind.rank
            and kind.type in (Type.STRUCT, Type.FLOAT, Type.COMPLEX, Type.BOOL)
        ):
            is_blank = kind.nullable or kind.form is Form.EMPTY
            kind = replace(kind, form=widest.form, dimensions=widest.dimensions, nullable=is_blank)
        return self.widened(kind)

    def ranks(self, kind: Kind) -> dict[str, int]:
        """The fields in ``kind`` that keep a rank which the sizes of their values may not show."""
        return {
            name: field.rank
            for name, field in _fields_in(kind)
            if Property.MIXED_RANKS in self._widest.get((name, _family(field)), field).properties
        }

    def held(self, name: str | None, value: Code) -> Code:
        """``value`` as the field ``name`` holds it."""
        widest = self._widest.get((name or "", _family(value.kind)))
        if widest and widest.form is not Form.EMPTY and value.kind.form is not Form.ANY:
            value = in_form(value, widest)
        is_changed_later = name in self._stored and value.kind.type is Type.INT and value.kind.rank
        return as_float(value) if is_changed_later else value
