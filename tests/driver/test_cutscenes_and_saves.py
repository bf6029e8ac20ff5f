"""A player can sit through a cutscene, and can save and restore, with the keys alone."""

from sci0 import Game
from sci0.driver.actions import EnterRoom, FinishCutscene, SaveAndRestore, Say
from sci0.driver.running_game import RunningGame
from tests.support import DEMO


def in_the_cottage():
    running = RunningGame.start(Game(DEMO))
    EnterRoom(2).perform(running)
    return running


def test_saving_and_restoring_goes_through_the_games_own_dialogs():
    running = in_the_cottage()
    restores = []
    running.hooks.before_call("RestoreGame", restores.append)
    assert SaveAndRestore().perform(running) and SaveAndRestore().perform(running)
    assert len(restores) == 2 and running.room_number == 2 and not running.busy


def test_a_game_may_refuse_to_save():
    running = in_the_cottage()
    running.user["canInput"] = 0
    assert not SaveAndRestore().perform(running)
    assert running.transcript.last_print == "This is not the moment to save." and not running.busy


def test_a_cutscene_is_finished_when_the_player_may_walk():
    running = in_the_cottage()
    Say("pet cat").perform(running)
    assert FinishCutscene().perform(running) and not running.busy
    running.user["canControl"] = 0
    start = running.now
    assert not FinishCutscene(100).perform(running)
    assert running.now == start + 100
