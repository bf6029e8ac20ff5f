"""This module brings a running game to a saved game's file, without going through the game's own Restore dialog."""

from pathlib import Path

from sci0.driver.running_game import RunningGame
from sci0.formats.saved_game import read_saved_game
from sci0.pmachine.saves import RestorableSave, restoring


def restore_saved_game(running: RunningGame, path: Path) -> None:
    """This function restores a save that DOS or sci0 made, and runs the game until it next waits.

    The game may be in any state, or may not have started yet. If the save is damaged or does not fit the game, this
    function raises Sci0Error and leaves the game as it was. The version that the game's script gives to RestoreGame is
    not known here, so it is not compared with the save's.
    """
    found = RestorableSave.check(path, read_saved_game(path), running.game)
    running.finish(running.until(lambda: True, 0))  # a game's start sets what no save holds, such as its folder
    running.expect_running()
    running.past_opening = True
    with running.kernel.unpaced():
        running.machine.interrupt(restoring(running.machine, found))
