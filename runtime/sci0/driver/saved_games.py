"""This module brings a running game to a saved game's file, without going through the game's own Restore dialog."""

from pathlib import Path

from sci0.driver.running_game import RunningGame
from sci0.formats.saved_game import SavedGame, read_saved_game
from sci0.pmachine.saves import RestorableSave, restoring


def restore_saved_game(running: RunningGame, path: Path, saved: SavedGame | None = None) -> None:
    """This function restores a save that DOS or sci0 made, and runs the game until it next waits.

    The game may be in any state, or may not have started yet. If the save is damaged or does not fit the game, this
    function raises Sci0Error and leaves the game as it was. The version that the game's script gives to RestoreGame is
    not known here, so it is not compared with the save's.

    A caller that has read the file already gives `saved`, and `path` then only names it in messages.
    """
    found = RestorableSave.check(path, saved or read_saved_game(path), running.game)
    with running.kernel.unpaced():
        while running.mid_tick and not running.has_quit:  # a game's start sets what no save holds, such as its folder
            running.tick()
    running.expect_running()
    running.past_opening = True
    with running.kernel.unpaced():
        running.machine.interrupt(restoring(running.machine, found))
