"""These tests cover the measuring of shapes in a mask."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sci0.graphics.regions import any_in_window, beside, first_pixel, in_runs

EDGE = st.integers(-8, 8)


@given(arrays(np.bool_, (7, 5)), EDGE, EDGE, EDGE, EDGE)
def test_any_in_window_looks_at_each_rectangle(mask, top, left, bottom, right):
    mask = mask.T  # which is not contiguous
    for (y, x), found in np.ndenumerate(any_in_window(mask, top, left, bottom, right)):
        assert found == mask[max(y + top, 0) : max(y + bottom, 0), max(x + left, 0) : max(x + right, 0)].any()


@given(arrays(np.bool_, (5, 7)), st.integers(1, 6), st.integers(1, 8))
def test_runs_are_the_rectangles_that_the_mask_fills(mask, height, width):
    expected = np.zeros_like(mask)
    for y, x in np.ndindex(mask.shape):
        rectangle = np.s_[y : y + height, x : x + width]
        expected[rectangle] |= mask[rectangle].sum() == height * width
    assert (in_runs(mask, height, width) == expected).all()


def test_beside_takes_the_four_neighbours_and_stops_at_the_edge():
    mask = np.zeros((3, 4), np.bool_)
    mask[0, 1] = True
    assert first_pixel(mask) == (1, 0)
    assert beside(mask).astype(int).tolist() == [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
