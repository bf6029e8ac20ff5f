"""A scene tests a game by playing it, and fails when the game is changed."""

import shutil
from pathlib import Path

import pytest

from sci0 import Game, Sci0Error
from sci0.formats.container import build_patch
from tests.support import (
    DEMO,
    logged,
    play,
    read_png,
    recompile,
    save,
    save_picture,
    source_lines,
)

OPENING = "(StartGame) (EnterRoom 2 1)\n"
CAT = """(include opening)
(gEgo get: 1)
(Say "take the matches")
(Assert (StrContains (LastPrint) "A paw comes down"))
(WalkTo 252 174)
(Say "give the fish to the cat")
(Dismiss)
(Assert (and (gEgo has: 3) (== gScore 5)))
(WalkToControl ctlMAROON)
(WaitUntil (== (CurrentRoom) 1) 60)
"""
GRAVE = """(StartGame) (EnterRoom 41 42)
(gEgo get: 2)
(WalkTo 166 152)
(Say "open the coffin with the shovel")
(Assert (StrContains (LastPrint) "You pry the concrete slab off"))
(Dismiss)
(Assert g41Coffin)
(Say "open the coffin")
(Dismiss)
(WaitUntil (== (CurrentRoom) 102) 600)
"""


def build_wall(game, number, line):
    save_picture(game, number, *source_lines(game, number)[:-1], "colour-off", "priority-off", "control 15", line)


@pytest.fixture
def cat(sci0, game):
    """This fixture gives a function that runs the cat's puzzle as a test, on a copy of Gull Point."""
    save("tests/opening.scene", OPENING)
    save("tests/cat.scene", CAT)
    return lambda: sci0("test", "tests", "--game", game)


def test_a_puzzle_passes_and_its_opening_is_no_test(cat):
    assert cat().out.splitlines() == [f"ok {Path('tests/cat.scene')}", "1 passed, 0 failed"]


def test_a_puzzles_test_fails_when_its_script_is_changed(cat, game):
    recompile(game, "Main.sc", "(+= gScore POINTS_A_DEED)", "(+= gScore 4)")
    outcome = cat()
    assert outcome.code == 1 and "cat.scene:8:1: assertion failed: (== 4 5) is false" in outcome.out
    assert read_png("sci0-failures/tests/cat.failed.png").shape == (400, 640, 3)


def test_a_puzzles_test_fails_when_a_wall_is_changed(cat, game):
    build_wall(game, 2, "line 160,0 160,189")
    outcome = cat()
    assert outcome.code == 1 and "cannot reach 252,174: ctlWHITE is in the way at 15" in outcome.out
    marked = read_png("sci0-failures/tests/cat.failed.png")[::2, 640::2]
    assert (marked[:, 140:170] == (255, 0, 0)).all(axis=2).any() and tuple(marked[20, 160]) == (255, 255, 255)


def test_a_fan_games_puzzle_passes_until_its_script_or_a_wall_is_changed(sci0, whole_game):
    game = Path(shutil.copytree(whole_game, "game", copy_function=shutil.copyfile))
    game.chmod(0o755)
    assert sci0("test", save("grave.scene", GRAVE)).code == 0
    script = Game(game).read("script", 41)
    to_the_puzzle = b"\x78\x39\x66"  # push1, pushi 102
    assert to_the_puzzle in script
    (game / "script.041").write_bytes(build_patch(script.replace(to_the_puzzle, b"\x78\x39\x2a"), "script"))
    assert "(== 42 102) is false" in sci0("test", "grave.scene").out
    (game / "script.041").unlink()
    build_wall(game, 41, "line 100,165 230,165")
    assert "cannot reach 166,152: ctlWHITE is in the way" in sci0("test", "grave.scene").out


@pytest.mark.parametrize(
    ("scene", "values"),
    [
        ("(Log gEgo (gEgo x?) (gRoom name?) (cast size?) (fire view?))", ["ego", 76, "cottage", 2, 3]),
        ("(= gScore 3) (++ GSCORE) (Log (Global 14) global14)", [4, 4]),
        ("(local gScore) (= gScore 3) (Log gScore (Global 14))", [3, 0]),
        ("(= [statusLine 2] 7) (+= [statusLine 2] 1) (Log [statusLine 2] (Global 17))", [8, 8]),
        ("(gEgo setMotion: MoveTo 90 146) (WaitUntil (not (gEgo mover?))) (Log (gEgo X?))", [90]),
        ("(gEgo get: 0) (Log (== ((gInventory at: 0) owner?) gEgo) ((Global 0) y?))", [1, 142]),
        ("(gCast eachElementDo: #setPri 3) (Log (fire priority?))", [3]),
        ('(Say "look") (Dismiss) (Say "save") (Say "Here") (Log (DialogOpen) (LastPrint))', [0, ""]),
        ("(Log (> (FreeHeap) 2000) (< (FreeHeap) 60000) (> (- (FreeHeap) 100) 2000))", [1, 1, 1]),
        ("(procedure (say x) (Log x)) (Say 5)", [5]),
    ],
)
def test_a_scene_reaches_the_games_globals_and_objects_by_name(scene, values):
    assert logged(OPENING + scene, DEMO) == values


def test_a_sign_is_read_and_an_exit_taken_in_a_fan_game(whole_game):
    scene = """(StartGame) (EnterRoom 22) (Dismiss)
    (Say "look at the sign") (Assert (StrContains (LastPrint) "lightning bolt")) (Dismiss)
    (Assert (CanReachEdge gEgo EDGE_LEFT)) (WalkTo 0 150) (WaitUntil (== (CurrentRoom) 50) 600)
    (Log gRoom gPreviousRoomNumber (gEgo has: 3) (> (FreeHeap) 2000))"""
    assert logged(scene, whole_game) == ["rm050", 22, 0, 1]


def test_a_large_free_heap_compares_as_large_and_is_logged_as_a_word(game):
    free, *tests = logged(
        "(StartGame) (Log (FreeHeap) (> (FreeHeap) 2000) (> (FreeHeap) 60000) (Min 9 (FreeHeap)))", game
    )
    assert free < 0 and tests == [1, 0, 9]


@pytest.mark.parametrize(
    ("scene", "code", "message"),
    [
        ("(= gScor 1)", 2, "2:4: the game has no global called gScor; did you mean gScore?"),
        ("(gEgo hass: 1)", 2, "unknown selector hass; did you mean has?"),
        ("(fire has: 1)", 2, "fire has no has:"),
        ('(gEgo view: "x")', 2, "would need room on its heap"),
        ("(Log [statusLine 40])", 2, "statusLine has elements 0 to 39"),
        ("(gScore x?)", 2, "an object is needed here, and this is the number 0"),
        ("(= kept fire) (EnterRoom 3) (kept x?)", 2, "which has been disposed of"),
        ("(keeper x?)", 1, "keeper is in script 5 (Keeper), which the game does not have loaded now"),
        ('(Say "look") (Assert (StrContains (LastPrint) "dog"))', 1, '(StrContains "One room, and everything'),
        ('(Assert (< 0 (gEgo x?) 50) "by the door")', 1, "assertion failed: by the door; (< 0 76 50) is false"),
        ("(Assert (not (== gRoom cottage)))", 1, "assertion failed: (== cottage cottage) is true"),
        (
            '(Say "pet cat") (WaitUntil gQuit 9)',
            1,
            'waited 9 ticks in vain, while the game waited in the dialog "One ear',
        ),
        ('(User canInput: FALSE) (Say "look")', 1, "room 2 has kept the player's input turned off for a minute"),
    ],
)
def test_a_mistake_in_a_game_scene_gets_its_message_and_exit_code(scene, code, message):
    with pytest.raises(Sci0Error) as caught:
        play(OPENING + scene, DEMO)
    assert message in str(caught.value) and caught.value.exit_code == code


def test_dialog_count_sees_a_dialog_that_was_closed_silently():
    count = "(Log (DialogCount))"
    scene = f'{count} (Say "look") {count} (Say "pet the cat") (WalkTo 110 174) {count} (EnterRoom 1 2) {count}'
    assert logged(OPENING + scene, DEMO) == [0, 1, 2, 0]


def test_buttons_gives_the_labels_of_the_last_dialog():
    scene = '(Log (Buttons)) (Say "look") (Log (Buttons)) (Say "quit") (Log (Buttons))'
    assert logged(OPENING + scene, DEMO) == ["", "", "Quit|Stay"]


@pytest.mark.parametrize(
    "scene",
    [
        "(= buttons 3) (Log buttons)",
        "(procedure (buttons) 3) (Log (Buttons))",
        "(instance buttons of View (properties x 3)) (Log (buttons x?))",
    ],
)
def test_a_scene_may_use_the_name_buttons_for_itself(scene):
    assert logged(scene) == [3]


def test_printed_needs_the_whole_text():
    answer = play(f'{OPENING} (return (Say "pet the cat"))', DEMO).result
    broken = answer.replace(" ", "\\n", 1)
    asked = f'(Printed "{broken}") (Printed "{answer[:-1]}") (Printed "{answer} And more.") (Printed "{answer}" "Cat")'
    assert logged(f'{OPENING} (Say "pet the cat") (Log {asked})', DEMO) == [1, 0, 0, 0]
    with pytest.raises(Sci0Error, match='assertion failed: the game printed "One ear turns'):
        play(f'{OPENING} (Say "pet the cat") (Assert (Printed "It purrs."))', DEMO)
