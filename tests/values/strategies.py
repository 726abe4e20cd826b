import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy.sparse import csc_array

from pyported.values import Handle, Row
from pyported.values.containers import cell_row

shapes = arrays.array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3)
dtypes = st.sampled_from([float, bool, np.float32, np.uint8, np.int32, complex])
numbers = arrays.arrays(dtypes, shapes)
sparse = arrays.arrays(float, (3, 4), elements=st.sampled_from([0, 0, 1.5, -2])).map(csc_array)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
names = st.from_regex(r"[a-h]{1,3}", fullmatch=True)
values = st.recursive(
    numbers | texts | sparse,
    lambda inner: (
        st.lists(inner, max_size=3).map(cell_row) | st.dictionaries(names, inner, max_size=3)
    ),
    max_leaves=5,
)


# One value of each type.
VECTOR = np.array([1.0, 2.0, 3.0])
SAMPLES = [
    *(None, -(10**400), True, 3, 2.5, 1j, np.float32(2), "", "a", "abc", [], [1, "a"], ("a",), {}),
    *(VECTOR, Row(VECTOR), np.array(["a", "b"]), np.array([list("ab"), list("cd")])),
    *(Handle("@sin"), Handle("@(x) a*x", captured={"a": VECTOR}), {"a": VECTOR}, [VECTOR] * 3),
    *(np.array([(1,), (VECTOR,)], [("a", object)]), np.empty((1, 2), [])),
    *(np.array([[1, 2]], kind) for kind in ("int8", "uint64", "float32", "complex64", bool)),
    *(np.zeros((0, 3)), np.ones((2, 1, 2)), np.array([np.nan, np.inf]), np.empty((0, 0), object)),
    *(csc_array(np.eye(2, dtype=kind)) for kind in (float, bool, complex)),
    *(csc_array((6000, 6000)), csc_array(([1.5], ([7], [2])), (6000, 6000))),  # too large to fill
]
