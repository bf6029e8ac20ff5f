"""The search for points plays Gull Point from its start, and tells the author what it has reached."""

import json
from pathlib import Path

import pytest

from sci0.analysis.survey import Survey
from sci0.authoring.explorer.results import Results
from sci0.authoring.explorer.winning.scorecard import Scorecard
from sci0.formats.game import Game
from tests.authoring.explorer.support import PET
from tests.support import recompile

BEST = Path("found/best-score.scene")
NO_PLAYER_CAN = ("EnterRoom", "SetGlobal", "(= ", "posn:", "get:")


def play_for_points(sci0, game, *more, turns=8, jobs=1):
    return sci0("explore", game, "--points", "--turns", turns, "--jobs", jobs, "--out", "found", *more)


def test_the_best_play_wins_the_game_and_is_a_test(sci0, game):
    outcome = play_for_points(sci0, game)
    assert outcome.code == 0 and "the best play wins 50 of 50 points" in outcome.out
    assert "10 places: 10 reached." in outcome.out and "add up to" not in outcome.out
    scene = BEST.read_text()
    assert "(Assert (== gScore 50))" in scene and "gets Matches, gives up Herring" in scene
    assert not any(shortcut in scene for shortcut in NO_PLAYER_CAN)
    assert sci0("test", BEST, "--game", game).code == 0

    recompile(game, "Cottage.sc", "(Near 280 150 56)", "(Near 0 0 1)")
    assert sci0("test", BEST, "--game", game).code == 1


def test_the_best_play_is_the_same_on_two_cores(sci0, game):
    play_for_points(sci0, game, turns=4)
    on_one = BEST.read_text()
    play_for_points(sci0, game, turns=4, jobs=2)
    assert BEST.read_text() == on_one and "(Assert (== gScore 15))" in on_one


def test_points_that_no_player_can_reach_are_told_apart(sci0, game):
    """Nothing unlocks the tower, so its points take a jump. The keeper's last ones take a change of state."""
    recompile(game, "Outside.sc", "(Near (door x?) (door y?) 30)", "(Near 0 0 -1)")
    outcome = sci0("explore", game, "--turns", 25, "--jobs", 1, "--out", "found")
    assert "wins 30 of 50 points" in outcome.out
    assert "6 reached, 3 reached only after a jump, 1 never reached" in outcome.out
    never = Path("found/index.html").read_text().partition("Never reached")[2].partition("Reached only")[0]
    assert "Outside.sc:89" in never and "Tower.sc" not in never


def test_an_edited_best_play_is_not_replaced(sci0, game):
    BEST.parent.mkdir()
    BEST.write_text("; mine")
    assert play_for_points(sci0, game).code == 2 and BEST.read_text() == "; mine"


@pytest.mark.parametrize("more", [(2,), ("--against", "HEAD")])
def test_points_are_for_the_whole_of_one_build(sci0, game, more):
    outcome = play_for_points(sci0, game, *more)
    assert outcome.code == 2 and "--points" in outcome.err


@pytest.mark.parametrize(
    ("new", "remark"),
    [
        ("(Achieve $400)", "add up to 55, which is 5 more than the game's maximum of 50"),
        ("(Achieve dCat)", ""),  # It excludes the other way to those points.
        ("(-= gScore 5)", ""),
        ("(+= gScore (Random 1 3))", ""),
    ],
)
def test_the_points_are_added_up(game, new, remark):
    recompile(game, "Cottage.sc", PET, new)
    mismatch = Scorecard(Survey(Game(game)), Results()).mismatch
    assert remark in mismatch and bool(remark) == bool(mismatch)


def test_too_few_points_are_noticed(game):
    recompile(game, "Tower.sc", "(Achieve dFilled)", "(|= gDeeds dFilled)")
    assert "add up to 45, which is 5 fewer" in Scorecard(Survey(Game(game)), Results()).mismatch


# Dead ends

DOOR = """((Said 'look,open,close/door') (Print "It stands open, on the left."))"""
DROP_FISH = "((and (Said 'take/fish') (gEgo has: iFish)) (gEgo put: iFish)"


def dead_ends(sci0, game):
    outcome = play_for_points(sci0, game, "--json", turns=6)
    return [finding for finding in json.loads(outcome.out) if finding["rule"] == "dead-end"]


def test_an_item_that_is_lost_for_good_is_a_dead_end(sci0, game):
    recompile(game, "Cottage.sc", DOOR, f"{DROP_FISH}) {DOOR}")
    [found] = dead_ends(sci0, game)
    assert '"Herring" is nowhere to be had' in found["message"] and "5 points at src/Cottage.sc:76" in found["message"]
    assert "a search, not a proof" in found["message"] and found["line"] == 40
    assert sci0("test", found["scene"], "--game", game).code == 1

    recompile(game, "Cottage.sc", DROP_FISH, """((Said 'take/fish') (Print "You need that.")""")
    assert sci0("test", found["scene"], "--game", game).code == 0


def test_an_item_that_can_be_had_again_is_no_dead_end(sci0, game):
    recompile(game, "Cottage.sc", DOOR, f"{DROP_FISH} (&= gDeeds (~ dFish))) {DOOR}")
    assert not dead_ends(sci0, game)


def test_points_with_an_alternative_are_no_dead_end(sci0, game):
    recompile(game, "Cottage.sc", DOOR, f"{DROP_FISH}) {DOOR}")
    recompile(game, "Cottage.sc", PET, '(Gain iMatches dCat "He rolls over.")')
    assert not dead_ends(sci0, game)
