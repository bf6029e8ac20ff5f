"""These tests cover the calls on the planes that only scenes have."""

import pytest

from sci0 import Engine
from sci0.errors import Sci0Error
from tests.support import DEMO

SAVE = '(DrawPic 1) (Animate) (Snapshot "before") (= bits (Graph grSAVE_BOX 20 200 60 260 VISUAL))'


def test_move_box_puts_saved_pixels_in_another_place():
    snapshots = Engine(f'{SAVE} (MoveBox bits 11 100) (Snapshot "after")', DEMO).run().snapshots
    expected = snapshots["before"].visual.copy()
    picture = expected[10:]  # A snapshot has the status line too.
    picture[100:140, 11:71] = picture[20:60, 200:260]
    assert (snapshots["after"].visual == expected).all()


@pytest.mark.parametrize("place", ["261 0", "0 151", "-1 0", "400 0"])
def test_move_box_refuses_a_place_where_the_box_does_not_fit(place):
    with pytest.raises(Sci0Error, match="a box of 60 by 40 pixels does not fit"):
        Engine(f"{SAVE} (MoveBox bits {place})", DEMO).run()
