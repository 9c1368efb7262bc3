import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from asset_studio.core.arrays import distinct_rows

SHAPES = st.tuples(st.integers(0, 30), st.integers(1, 5))


@given(arrays(float, SHAPES, elements=st.sampled_from([0.0, -0.0, 1.0, 2.0])), st.sampled_from("?BHifd"))
def test_distinct_rows_are_those_that_a_dict_tells_apart(rows, dtype):
    rows = rows.astype(dtype)
    listed = list(map(tuple, rows.tolist()))
    distinct = list(dict.fromkeys(listed))
    firsts, kinds = distinct_rows(np.asfortranarray(rows))
    assert firsts.tolist() == [listed.index(row) for row in distinct]
    assert kinds.tolist() == [distinct.index(row) for row in listed]
