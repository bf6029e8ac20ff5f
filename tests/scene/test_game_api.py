"""A Python test plays a game through `Engine`."""

import shutil

import pytest

from sci0 import Engine, Game, Sci0Error
from sci0.driver.running_game import RunningGame
from tests.support import DEMO


@pytest.fixture
def cottage():
    engine = Engine.start_game(DEMO)
    engine.enter_room(2)
    return engine


def test_rooms_are_the_scripts_that_export_one():
    assert RunningGame.start(Game(DEMO)).conventions.rooms.keys() == {1, 2, 3, 4}


@pytest.mark.parametrize(("previous", "place"), [(None, (196, 160)), (2, (58, 153)), (3, (230, 134))])
def test_the_ego_enters_as_from_the_previous_room(previous, place):
    engine = Engine.start_game(DEMO)
    engine.enter_room(1, previous)
    assert (engine.current_room, (engine.hero.x, engine.hero.y), engine.has_control) == (1, place, True)


def test_a_number_that_is_not_a_room_is_refused(cottage):
    with pytest.raises(Sci0Error, match="no room 5: its first export is no room; the nearest rooms are 1, 2, 3, 4"):
        cottage.enter_room(5)


def test_a_sentence_is_kept_with_its_words_and_its_spec(cottage):
    running = cottage.running
    assert cottage.say("pet the cat").startswith("One ear turns")
    sentence = running.transcript.sentences[-1]
    assert [word.text for word in sentence.words] == ["pet", "the", "cat"]
    assert sentence.claimed and (sentence.matches[-1].script, sentence.matches[-1].receiver) == (2, "cottage")
    assert running.machine.parser.spec_text(sentence.matches[-1].spec).count(",") == 1
    assert cottage.dialog_open and cottage.dismiss() == 1 and not cottage.dialog_open


def test_a_sentence_too_long_for_the_input_line_fails(cottage):
    with pytest.raises(Sci0Error, match="had room only for"):
        cottage.say("look at the cat " * 4)


def test_dismiss_cancels_a_question_and_closes_a_menu(cottage):
    assert cottage.say("quit") == "Leave Gull Point?"
    cottage.dismiss()
    cottage.press("Escape")
    cottage.wait(10)
    assert cottage.running.machine.in_menu and cottage.dismiss() == 1
    assert "One room" in cottage.say("look")


def test_a_message_that_changes_nothing_leaves_no_trace(cottage):
    machine = cottage.running.machine
    before = bytes(machine.heap.bytes), machine.cpu[0].tolist(), cottage.now
    assert (cottage.hero.has(1), cottage.hero.isNear(76, 142, 1), cottage.hero.onControl()) == (0, 1, 1)
    assert (bytes(machine.heap.bytes), machine.cpu[0].tolist(), cottage.now) == before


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
    assert {entry.path.name for entry in caught.traceback} == {"test_game_api.py", "game_api.py"}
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
    with pytest.raises(Sci0Error, match=r"\.sco file is missing"):
        engine.globals["gScore"]


def test_a_game_runs_without_a_scene(monkeypatch):
    monkeypatch.setattr(Engine, "_compile", None)
    engine = Engine.start_game(DEMO)
    engine.wait(60)
    assert (engine.now, engine.finished, engine.current_room) == (60, False, 4)


@pytest.mark.parametrize("question", ["has_control", "current_room", "last_print", "globals", "hero", "free_heap"])
def test_nothing_can_be_asked_of_a_game_that_has_quit_unexpectedly(cottage, question):
    cottage.globals["gQuit"] = 1
    cottage.wait(60)
    with pytest.raises(Sci0Error, match="the game has quit"):
        getattr(cottage, question)


def test_a_game_that_is_meant_to_quit_can_be_checked_afterwards(cottage):
    with pytest.raises(Sci0Error, match="the game did not quit"):
        cottage.wait_for_quit(60)
    cottage.choose_menu_item("Quit")
    cottage.wait_until(lambda: cottage.last_print == "Leave Gull Point?")
    cottage.press("Enter")
    cottage.wait_for_quit()
    assert cottage.current_room == 2
