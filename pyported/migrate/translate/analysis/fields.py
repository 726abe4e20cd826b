"""Structs travel between functions, so a field has one rank wherever it appears."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyported.migrate.kinds import Form, Kind, Property, Type, join
from pyported.migrate.trace import Source, Trace
from pyported.migrate.trace.nodes import targets_in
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
    """The widest kind that the trace saw in each field, in any struct of any file."""

    def __init__(self, sources: Sequence[Source], trace: Trace) -> None:
        self._widest: dict[tuple[str, str], Kind] = {}
        for place, kinds in trace.kinds.items():
            if place.label == "loaded":  # its fields are variables
                kinds = tuple(variable for kind in kinds for _, variable in kind.fields)
            for name, field in (pair for kind in kinds for pair in _fields_in(kind)):
                key = name, _family(field)
                shape = replace(field.of(field.type), properties=field.properties)
                self._widest[key] = join(self._widest.get(key, shape), shape)
        # The fields that have an element assigned somewhere, as in `s.name(i) = x`.
        self.stored_into = {
            target.base.name
            for source in sources
            for target in targets_in(source.tree)
            if isinstance(target, tree.Index) and isinstance(target.base, tree.Field)
        }

    def widest(self, name: str | None, kind: Kind) -> Kind | None:
        """The widest kind seen in the field ``name`` among values of the same sort as ``kind``."""
        return self._widest.get((name or "", _family(kind)))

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
        """``kind`` with each field inside it as wide as that was seen anywhere."""
        if not (kind.fields or kind.item):
            return kind
        return replace(
            kind,
            fields=tuple((name, self._widened_field(name, field)) for name, field in kind.fields),
            item=self.widened(kind.item) if kind.item else None,
            items=tuple(map(self.widened, kind.items)),
        )

    def _widened_field(self, name: str, kind: Kind) -> Kind:
        widest = self.widest(name, kind)
        can_widen = kind.type in (Type.STRUCT, Type.FLOAT, Type.COMPLEX, Type.BOOL)
        if widest and widest.rank > kind.rank and can_widen:
            nullable = kind.nullable or kind.form is Form.EMPTY
            kind = replace(kind, form=widest.form, dimensions=widest.dimensions, nullable=nullable)
        return self.widened(kind)

    def ranks(self, kind: Kind) -> dict[str, int]:
        """The rank of each field in ``kind`` that was also seen with a lower rank."""
        return {
            name: field.rank
            for name, field in _fields_in(kind)
            if (self.widest(name, field) or field).has(Property.MIXED_RANKS)
        }
