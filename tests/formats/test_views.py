"""Views parse and build."""

import numpy as np

from sci0 import Game
from sci0.formats.container import build_patch
from sci0.formats.view import VIEW, Cel, ViewResource, parse_view
from tests.support import PROBE, logged


def test_views_round_trip_with_mirrored_loops():
    view = Game(PROBE).view(0)
    again = parse_view(VIEW.build(view))
    assert again.mirrors == view.mirrors == 2
    for before, after in zip(sum(view.loops, []), sum(again.loops, []), strict=True):  # noqa: RUF017
        assert np.array_equal(before.pixels, after.pixels)
        assert (before.dx, before.dy, before.transparent) == (after.dx, after.dy, after.transparent)


def test_an_empty_loop_draws_nothing_and_spoils_nothing(tmp_path):
    view = ViewResource([[], [Cel(np.ones((2, 3), np.uint8), 0)]])
    (tmp_path / "view.000").write_bytes(build_patch(VIEW.build(view), "view"))
    scene = "(instance a of Actor) (a init: setCycle: Forward) (Cycles 2) (Log (NumCels a) (CelWide 0 1 0))"
    assert logged(scene, tmp_path) == [0, 3]


def test_real_views_parse(betrayed_alliance):
    game = Game(betrayed_alliance)
    assert sum(len(cels) for number in game.numbers("view") for cels in game.view(number).loops) == 4350
