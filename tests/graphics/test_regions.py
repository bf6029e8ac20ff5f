import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sci0.graphics.regions import window_counts

EDGE = st.integers(-8, 8)


@given(arrays(np.bool_, (7, 5)), EDGE, EDGE, EDGE, EDGE)
def test_window_counts_are_those_of_each_rectangle(mask, top, left, bottom, right):
    mask = mask.T  # which is not contiguous
    for (y, x), count in np.ndenumerate(window_counts(mask, top, left, bottom, right)):
        assert count == mask[max(y + top, 0) : max(y + bottom, 0), max(x + left, 0) : max(x + right, 0)].sum()
