"""This module restores saved games: straight from a file, or through the game's own Save and Restore dialogs."""

from pathlib import Path

from sci0.driver.dialogs import CLEAR_FIELD, choose_menu_item, close_dialog, menu_choices
from sci0.driver.running_game import RunningGame
from sci0.errors import ActionFailed
from sci0.formats.keys import KeyCode
from sci0.formats.saved_game import SavedGame, read_saved_game
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.objects import Waiting
from sci0.pmachine.saves import RestorableSave, restoring

_SAVE_NAME = "sci0"
_MOST_DIALOGS = 4  # between choosing a menu item and the game's saving or restoring
_REACTION_TICKS = TICKS_A_SECOND  # within which a game opens its dialog, or begins a new cycle
_CYCLES_TO_REDRAW = 2  # after a restore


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


def save_and_restore(running: RunningGame) -> Waiting[bool]:
    """This function saves and then restores, with a player's keys. It returns False if the game refuses either now.

    It neither waits for a cutscene to end nor closes a modeless dialog, since a player may save in the middle of those.
    """
    saved = yield from _use_menu_item(running, "save", "SaveGame")
    restored = None if saved is None else (yield from _use_menu_item(running, "restore", "RestoreGame"))
    if restored is None:
        return False
    if restored != saved:
        raise ActionFailed("the game's Restore dialog does not offer the newest saved game first")
    redrawn = running.cycles + _CYCLES_TO_REDRAW
    yield from running.until(lambda: running.cycles >= redrawn or running.busy, _REACTION_TICKS)
    return True


def _use_menu_item(running: RunningGame, word: str, kernel_call: str) -> Waiting[int | None]:
    """This function chooses the menu item that has a word in its text, and accepts the dialogs that follow.

    It returns the number of the saved game that the game then passes to a kernel call, or None if it makes no call.
    """
    choice = next((choice for choice in menu_choices(running) if word in choice.text.lower()), None)
    if choice is None or running.busy or not (choice.shortcut or running.has_control):
        return None
    if choice.shortcut:
        running.press(choice.shortcut)
    else:
        yield from choose_menu_item(running, choice.text, choice.menu)
    numbers: list[int] = []
    with running.hooks.before_call(kernel_call, lambda arguments: numbers.extend(arguments[1:2])):
        yield from running.until(lambda: numbers or running.transcript.modal, _REACTION_TICKS)
        for _ in range(_MOST_DIALOGS):
            modal = running.transcript.modal
            if numbers or modal is None:
                break
            if modal.has_field:
                running.press(CLEAR_FIELD, *_SAVE_NAME)
                yield from running.until(lambda: not running.events.queue, _REACTION_TICKS)
            yield from close_dialog(running, KeyCode.ENTER)
    return numbers[0] if numbers else None
