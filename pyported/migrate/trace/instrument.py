"""Put probes into Octave sources, and read what they report."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pyported.migrate.kinds import (
    NOTHING,
    SIZED_INTEGERS,
    Form,
    Kind,
    Property,
    Type,
    form_with,
    join,
    join_all,
)
from pyported.migrate.trace.model import Place, Source, Trace
from pyported.migrate.trace.prober import ENTRY, Prober
from pyported.syntax.octave import main_header
from pyported.syntax.unparse import unparse

# How many times each statement is probed in one call or script run.
BUDGET = 3
# probes.m describes every element of a cell up to this length, and a sample of a longer one.
_LONGEST_LISTED_CELL = 8
# In the order that probes.m reports them.
_FLAGS = (
    Property.FRACTION,
    Property.NAN,
    Property.INFINITE,
    Property.ALL_ZERO,
    Property.ASYMMETRIC,
    Property.DIAGONAL,
)
_TYPES = {
    "double": Type.FLOAT,
    "single": Type.FLOAT,
    "logical": Type.BOOL,
    "char": Type.TEXT,
    "cell": Type.CELL,
    "struct": Type.STRUCT,
    "function_handle": Type.HANDLE,
    "inline": Type.HANDLE,
    "tf": Type.SYSTEM,
    "containers.Map": Type.MAP,
    "MException": Type.ERROR,
} | {type_.value: type_ for type_ in SIZED_INTEGERS}


class Instrumented:
    """Sources with probes in them. Run ``files`` in their place, then `read` the report."""

    def __init__(self, sources: Sequence[Source], probed: Mapping[str, int]) -> None:
        """``probed`` gives, by function name, the position of an argument to probe as well."""
        self._places: list[Place] = []
        self.files: dict[str, bytes] = {}
        for source in sources:
            code, places = _with_probes(source, len(self._places), frozenset(probed.items()))
            self.files[source.path] = code
            self._places += places
        entries = [k + 1 for k, place in enumerate(self._places) if place.label == ENTRY]
        constants = {"BUDGET": BUDGET, "PLACES": len(self._places), "ENTRIES": entries}
        for path, text in _probe_files().items():
            for word, value in constants.items():
                text = text.replace(word, str(value))
            self.files[path] = text.encode()

    def read(self, report: str) -> Trace:
        """The trace in the text that Octave's ``__trace_report__()`` returned."""
        kinds: dict[Place, dict[Kind, None]] = {}
        events: dict[str, set[Place]] = {"reached": set(), "grown": set()}
        for number, entry in json.loads(report):
            place = self._places[number - 1]
            if entry == "unset":
                kinds.setdefault(place, {})[NOTHING] = None
            elif isinstance(entry, str):
                events[entry].add(place)
            else:
                kinds.setdefault(place, {})[_kind(entry)] = None
        return Trace(
            {place: tuple(seen) for place, seen in kinds.items()},
            frozenset(events["reached"]),
            frozenset(events["grown"]),
        )


@lru_cache(maxsize=1024)  # code that calls functions by name is traced with its whole folder
def _with_probes(
    source: Source, earlier: int, probed: frozenset[tuple[str, int]]
) -> tuple[bytes, Sequence[Place]]:
    """The file's text and its places, which are numbered after the ``earlier`` ones."""
    prober = Prober(source.path, earlier, dict(probed))
    return unparse(prober.file(source.tree)).encode(), prober.places


@cache
def _probe_files() -> dict[str, str]:
    probes = files("pyported.migrate.trace").joinpath("probes.m").read_text(encoding="utf-8")
    texts = (f"{text}\nend\n" for text in probes.split("\nend\n"))
    return {f"{header.name}.m": text for text in texts if (header := main_header(text))}


def _kind(description: list[Any]) -> Kind:
    class_name, rows, columns, dimensions, is_complex, *flags, inside = description
    form = form_with(many_rows=rows != 1, many_columns=columns != 1)
    if dimensions > 2:
        form = Form.ARRAY
    elif rows == columns == 0:
        form = Form.EMPTY
    type_ = Type.COMPLEX if is_complex else _TYPES.get(class_name, Type.UNKNOWN)
    holds = dict(zip(_FLAGS, flags, strict=True))
    holds |= {Property.NOT_SQUARE: rows != columns, Property.NO_ELEMENTS: not rows * columns}
    holds[Property.SINGLE] = class_name == "single"
    properties = frozenset(name for name in holds if holds[name])
    kind = Kind(type_, form, dimensions if form is Form.ARRAY else 0, properties=properties)
    if type_ is Type.TEXT:
        return kind.shaped(Form.MATRIX if rows > 1 else Form.ROW)
    if type_ is Type.MAP:
        return Kind(type_, item=_kind(inside[0]).item if inside else None)
    if type_ is Type.CELL:
        items = tuple(map(_kind, inside))
        listed = items if rows * columns <= _LONGEST_LISTED_CELL else ()
        return replace(kind, item=join_all(items), items=listed)
    for name, entry in inside:
        field = _kind(entry)
        kind = kind.with_field(name, join(kind.field(name) or field, field))
    return kind
