"""These tests cover the measuring of shapes in a mask."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sci0.graphics.regions import beside, first_pixel, window_counts

EDGE = st.integers(-8, 8)


@given(arrays(np.bool_, (7, 5)), EDGE, EDGE, EDGE, EDGE)
def test_window_counts_are_those_of_each_rectangle(mask, top, left, bottom, right):
    mask = mask.T  # which is not contiguous
    for (y, x), count in np.ndenumerate(window_counts(mask, top, left, bottom, right)):
        assert count == mask[max(y + top, 0) : max(y + bottom, 0), max(x + left, 0) : max(x + right, 0)].sum()


def test_beside_takes_the_four_neighbours_and_stops_at_the_edge():
    mask = np.zeros((3, 4), np.bool_)
    mask[0, 1] = True
    assert first_pixel(mask) == (1, 0)
    assert beside(mask).astype(int).tolist() == [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
