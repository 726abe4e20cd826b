"""Assigning to elements of a sparse matrix, which Python holds as a list of lists."""

from pyported.migrate.kinds import Type, wider_type
from pyported.migrate.trace.nodes import Chain
from pyported.migrate.translate.analysis.decisions import MustBeFull
from pyported.migrate.translate.emit.code import Code, code
from pyported.migrate.translate.emit.ops import sparse
from pyported.migrate.translate.emit.ops.convert import as_scalar, flattened
from pyported.migrate.translate.emit.ops.indexing import block
from pyported.migrate.translate.emit.storing.store import Store
from pyported.syntax import tree


def store_sparse(store: Store, place: Code, steps: list[Chain], value: Code | None) -> bool:
    """``place(i, j) = value``. If that needs a full matrix, decide on one and return False."""
    matrix = sparse.inside(place)
    if matrix is None:
        return False
    if value and isinstance(steps[0], tree.Index) and not steps[1:] and len(steps[0].args) == 2:
        indices = store.expressions.subscripts(place, steps[0].args)
        fits = wider_type(place.kind.type, value.kind.type) is place.kind.type
        grows = store.may_grow(matrix, steps[0], indices) or any(x.appends for x in indices)
        if fits and not grows and value.kind.type is not Type.UNKNOWN:
            slot = block(matrix, indices, squeezed=True)
            if slot.kind.is_scalar:
                value = as_scalar(value)
            elif not value.kind.is_scalar and slot.kind.rank == 1:
                is_column = indices[1].mode == "one"
                value = code("{}[:, None]" if is_column else "{}", flattened(value))
            if value.kind.rank in (0, slot.kind.rank) or slot.kind.rank == 1:
                store.emit("{} = {}", slot, sparse.inside(value) or value)
                return True
    store.scope.decisions.add(MustBeFull(store.name))
    return False
