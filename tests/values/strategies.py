import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy.sparse import csc_array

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
