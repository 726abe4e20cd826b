"""``x(i) = []``"""

from dataclasses import replace

from pyported.migrate.kinds import TEXT, Form, Kind, Type
from pyported.migrate.translate.emit.code import Code, code, empty_array
from pyported.migrate.translate.emit.ops.convert import as_matrix, flattened, provided, require_rank
from pyported.migrate.translate.emit.ops.indexing import along_vector, indexed
from pyported.migrate.translate.emit.ops.operators import negation
from pyported.migrate.translate.emit.ops.subscripts import Subscript, subscripted
from pyported.migrate.translate.emit.storing.store import Store
from pyported.migrate.translate.model import Refusal


def delete(store: Store, place: Code, indices: list[Subscript]) -> Kind:
    """Delete the elements at ``indices``, and return the new kind of ``place``."""
    kind = require_rank(place).kind
    only = along_vector(kind, indices)
    if only is None:
        return store.replace(place, _without_lines(as_matrix(place), indices)).kind
    if len(indices) == 1 and only.mode == "all" and kind.is_number:
        return store.replace(place, empty_array()).kind
    if kind.form is Form.MATRIX and kind.is_number:  # what remains is a row, unless it is a column
        test, message = code("{}.shape[1] != 1", place), f"{place} must not be a single column"
        if not store.scope.check(test, message):
            store.emit("{}", provided(place, test, message))
    remaining = replace(kind.shaped(kind.form if kind.is_vector else Form.ROW), data_dependent=True)
    if kind.is_list and not only.is_advanced:
        store.changes(place)
        store.emit("del {}", subscripted(place, only.code, kind=kind))
        return remaining
    return store.replace(place, _without_elements(place, only).having(remaining)).kind


def _without_elements(place: Code, index: Subscript) -> Code:
    if place.kind.type is Type.TEXT:
        return code("_with_characters({}, {}, '')", place, index.as_argument(), kind=TEXT)
    if index.mode == "mask":
        return indexed(flattened(place), [Subscript("mask", negation(index.flat()))])
    if place.kind.is_list:
        template = "np.delete(np.arange(len({})), {})"
        kept = code(template, place, index.as_argument(), kind=Kind(Type.INT, Form.ROW))
        return indexed(place, [Subscript("list", kept)])
    return code("np.delete({}, {})", flattened(place), index.as_argument())


def _without_lines(matrix: Code, indices: list[Subscript]) -> Code:
    axis, *others = [axis for axis, index in enumerate(indices) if index.mode != "all"] or [0]
    if others:
        raise Refusal("deleting with more than one index that is not a colon")
    kind = replace(matrix.kind, data_dependent=True)
    return code("np.delete({}, {}, axis={})", matrix, indices[axis].as_argument(), axis, kind=kind)
