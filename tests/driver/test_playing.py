"""Playing a running game from outside: `sci0.playing`, and the same through `Engine`."""

import shutil

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0.driver.entering import enter_room
from sci0.driver.exits import exit_colours
from sci0.driver.floor import Floor
from sci0.driver.ground import Edge
from sci0.driver.opening import gates
from sci0.driver.resuming import progress_of, resume
from sci0.driver.running_game import RunningGame
from sci0.driver.talking import dismiss, say
from tests.support import DEMO, recompile


@pytest.fixture
def cottage():
    engine = Engine.start_game(DEMO)
    engine.enter_room(2)
    return engine


def test_rooms_are_the_scripts_that_export_one():
    assert RunningGame.start(Game(DEMO)).outline.rooms == [1, 2, 3, 4]


@pytest.mark.parametrize(("previous", "place"), [(None, (196, 160)), (2, (58, 153)), (3, (230, 134))])
def test_the_hero_enters_as_from_the_previous_room(previous, place):
    engine = Engine.start_game(DEMO)
    engine.enter_room(1, previous)
    assert (engine.current_room, (engine.hero.x, engine.hero.y), engine.has_control) == (1, place, True)


def test_a_number_that_is_no_room_is_refused(cottage):
    with pytest.raises(Sci0Error, match="no room 5: its first export is no room; the nearest rooms are 1, 2, 3, 4"):
        cottage.enter_room(5)


def test_a_sentence_is_kept_with_its_words_and_its_spec(cottage):
    live = cottage.stage.live
    assert cottage.say("pet the cat").startswith("One ear turns")
    sentence = live.transcript.sentences[-1]
    assert [word.text for word in sentence.words] == ["pet", "the", "cat"]
    assert sentence.claimed and (sentence.matches[-1].script, sentence.matches[-1].receiver) == (2, "cottage")
    assert live.machine.parser.spec_text(sentence.matches[-1].spec).count(",") == 1
    assert cottage.dialog_open and cottage.dismiss() == 1 and not cottage.dialog_open


def test_a_sentence_too_long_for_the_input_line_fails(cottage):
    with pytest.raises(Sci0Error, match="had room only for"):
        cottage.say("look at the cat " * 4)


def test_dismiss_cancels_a_question_and_closes_a_menu(cottage):
    assert cottage.say("quit") == "Leave Gull Point?"
    cottage.dismiss()
    cottage.press("Escape")
    cottage.wait(10)
    assert cottage.stage.machine.in_menu and cottage.dismiss() == 1
    assert "One room" in cottage.say("look")


def test_a_message_that_changes_nothing_leaves_no_trace(cottage):
    machine = cottage.stage.machine
    before = bytes(machine.heap.bytes), machine.cpu[0].tolist(), cottage.stage.now
    assert (cottage.hero.has(1), cottage.hero.isNear(76, 142, 1), cottage.hero.onControl()) == (0, 1, 1)
    assert (bytes(machine.heap.bytes), machine.cpu[0].tolist(), cottage.stage.now) == before


def test_a_message_may_open_a_dialog(cottage):
    assert cottage.object("Herring").show() == 0
    assert "bait since Tuesday" in cottage.last_print
    cottage.dismiss()
    assert cottage.walk_to(110, 174) and (cottage.hero.x, cottage.hero.y) == (110, 174)


def test_reach_says_what_is_in_the_way(cottage):
    assert cottage.can_reach(252, 174) and cottage.can_reach_control("maroon")
    assert repr(cottage.can_reach_edge("right")).startswith("ego at 76,142 cannot reach the right edge: ctlWHITE is in")
    cottage.hero.illegalBits = 0
    assert cottage.can_reach_edge("EDGE_RIGHT")
    assert "the horizon" in repr(cottage.can_reach(200, 20))


def test_a_failure_in_python_writes_the_screen(tmp_path):
    engine = Engine.start_game(DEMO, failures=tmp_path)
    engine.enter_room(2)
    with pytest.raises(Sci0Error, match="cannot reach 300,20") as caught:
        engine.walk_to(300, 20)
    assert caught.value.__notes__ == [f"see {next(tmp_path.glob('*.png'))}"]
    assert {entry.path.name for entry in caught.traceback} == {"test_playing.py", "actions.py"}
    with pytest.raises(AttributeError, match="ego has no illegalBit; did you mean illegalBits"):
        engine.hero.illegalBit()


def test_without_sco_files_the_main_names_remain(game):
    shutil.rmtree(game / "src")
    engine = Engine.start_game(game)
    engine.enter_room(2, 1)
    found = [
        repr(engine.globals[name]) for name in ("gEgo", "gRoom", "gCast", "gInv", "gPreviousRoomNumber", "global3")
    ]
    assert found == ["ego", "cottage", "cast", "inventory", "1", "4"]
    with pytest.raises(Sci0Error, match=r"\.sco file missing"):
        engine.globals["gScore"]


def test_progress_outlives_a_recompile_that_moves_everything(game):
    engine = Engine.start_game(game)
    engine.enter_room(2, 1)
    engine.say("search the coat")
    engine.walk_to(110, 174)
    engine.globals["gScore"] = engine.hero + 2 & 0xFFFF  # a number that could pass for an address
    progress, score = progress_of(engine.stage.live), engine.globals["gScore"]
    recompile(game, "Main.sc", "gQuit\n", "gQuit [padding 50] gNew = 7\n")
    live = RunningGame.start(Game(game))
    resume(live, progress)
    assert (live.room_number, live.ego["x"], live.ego["y"], live.ego.send("has", 2)) == (2, 110, 174, 1)
    assert (live.globals["gScore"], live.globals["gDeeds"], live.globals["gNew"]) == (score, 8, 7)
    assert live.room.address != engine.stage.live.room.address
    assert live.machine.heap.text(live.globals["gVersion"]) == "1"


def test_every_room_of_a_fan_game_opens(whole_game):
    game = Game(whole_game)
    live = RunningGame.start(game)
    enter_room(live, 22)
    assert [live.globals.name(gate) for gate in gates(live)] == ["gArcStl", "gMap", "gNoClick", "gProgramControl"]
    start, refused = live.checkpoint(), {}
    for room in live.outline.rooms:
        if game.has("pic", live.outline.room(room)["picture"]):
            live.rewind(start)
            try:
                enter_room(live, room)
                assert live.room_number == room
            except Sci0Error as error:
                refused[room] = str(error)
    assert list(refused) == [113] and "Out of heap" in refused[113]  # as on Sierra's interpreter


def test_a_title_that_has_turned_input_off_is_no_obstacle(whole_game):
    live = RunningGame.start(Game(whole_game))
    live.finish(live.until(lambda: live.globals["gArcStl"], 600))
    live.globals["g63PuzSol"] = 1
    enter_room(live, 22, 50)
    live.finish(say(live, "look at the sign"))
    assert "lightning bolt" in live.transcript.last_print and live.finish(dismiss(live)) == 1
    floor = Floor(live, live.ego)
    assert (floor.place, live.globals["g63PuzSol"]) == ((15, 138), 1)
    assert floor.reach[150, 0] and exit_colours(live) == 1 << 4 and floor.margins[Edge.LEFT] == 5
