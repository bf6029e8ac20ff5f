"""These tests check what `Conventions` finds in a game, and how little of the game it reads."""

import pytest

from sci0 import Game
from sci0.analysis.conventions import Conventions, EdgeMargins, RoomGlobals
from sci0.formats.container import build_patch
from tests.support import DEMO, shared

EGO_GLOBAL = 0  # in Gull Point


@pytest.fixture(scope="module")
def gull_point():
    return Conventions(Game(DEMO))


def test_gull_points_objects_and_globals(gull_point):
    assert gull_point.room_globals == RoomGlobals(current=11, next=13, previous=12)
    assert (gull_point.user.name, gull_point.ego.name) == ("User", "ego")
    assert gull_point.edge_margins() == EdgeMargins(right=319, bottom=189, left=0)
    assert gull_point.input_gates == [4]
    assert gull_point.program.global_names[11] == "gRoomNumber"
    assert gull_point.program.global_names[gull_point.score_global] == "gScore"


def test_a_room_is_a_first_export_with_a_picture(gull_point):
    assert list(gull_point.rooms) == [1, 2, 3, 4]
    assert (gull_point.room(2).number("picture"), gull_point.room(2).number("horizon")) == (2, 100)
    assert [gull_point.room(number) for number in (0, 77, 999)] == [None, None, None]
    assert gull_point.program.scripts_by_object_name["cottage"][-1] == 2


def test_a_colour_is_an_exit_only_if_the_room_tests_the_ego_for_it(gull_point):
    cottage = gull_point.room(2)
    assert gull_point.exit_controls(cottage, EGO_GLOBAL).bit_count() == 1
    assert gull_point.exit_controls(cottage, EGO_GLOBAL + 1) == 0
    assert gull_point.exit_controls(None, EGO_GLOBAL) == 0


def test_globals_that_hold_objects_are_told_from_those_that_hold_numbers(gull_point):
    names = gull_point.program.global_names
    uses = gull_point.global_uses
    assert names.index("gEgo") in uses.addresses - uses.numbers
    assert names.index("gScore") in uses.numbers - uses.addresses


def test_entering_a_room_reads_no_other_room(monkeypatch):
    game = Game(DEMO)
    read = game.read
    asked = set()
    monkeypatch.setattr(game, "read", lambda kind, number: (asked.add((kind, number)), read(kind, number))[1])
    conventions = Conventions(game)
    assert conventions.room_globals and conventions.input_gates and conventions.edge_margins()
    assert conventions.exit_controls(conventions.room(2), EGO_GLOBAL)
    assert [room for room in (1, 2, 3, 4) if ("script", room) in asked] == [2]


@pytest.mark.parametrize("damaged", [b"", b"\1\0\xff\xff"])
def test_a_damaged_script_does_not_hide_the_others(game, damaged):
    (game / "script.003").write_bytes(build_patch(damaged, "script"))
    conventions = Conventions(Game(game))
    assert list(conventions.rooms) == [1, 2, 4]
    assert conventions.room_globals.current == 11
    assert EGO_GLOBAL in conventions.global_uses.addresses


def test_a_game_without_script_0_follows_no_convention(game):
    (game / "script.000").write_bytes(build_patch(b"", "script"))
    conventions = Conventions(Game(game))
    assert (conventions.room_globals, conventions.score_global, conventions.input_gates) == (None, None, [])


def test_betrayed_alliance_has_other_globals_and_margins():
    conventions = Conventions(Game(shared("original", "betrayed-alliance", "game")))
    assert conventions.room_globals == RoomGlobals(current=183, next=185, previous=184)
    assert conventions.program.global_names[conventions.score_global] == "gScore"
    assert conventions.edge_margins() == EdgeMargins(right=314, bottom=186, left=5)
    assert conventions.input_gates == [61, 62, 63, 224]
    # Room 31 tests three colours, and two of them lead out only under a second condition.
    [script] = [found for found in conventions.program.objects(31) if found.name == "RoomScript"]
    assert conventions.exit_controls(script, conventions.program.global_names.index("gEgo")) == 1 << 8
