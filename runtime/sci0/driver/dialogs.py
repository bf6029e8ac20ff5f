"""This module types sentences into a game, closes its dialogs and chooses from its menus, all with a player's keys."""

from typing import NamedTuple

from sci0.driver.running_game import RunningGame
from sci0.driver.transcript import Dialog, Sentence
from sci0.errors import ActionFailed, Sci0Error, suggest
from sci0.formats.grammar import nearest_in_cp437
from sci0.formats.keys import KeyCode
from sci0.formats.window import SELECTED, ControlType
from sci0.kernel.clock import TICKS_A_SECOND
from sci0.kernel.menus.records import ENABLED
from sci0.kernel.objects import Waiting
from sci0.phrasing import quoted
from sci0.pmachine.memory import MENU_BAR
from sci0.pmachine.menus import HeapBar
from sci0.pmachine.records import HeapControl

LONGEST_CUTSCENE = 60 * TICKS_A_SECOND  # ticks for which an action waits to get control or input
CLEAR_FIELD = "Ctrl+C"  # the key that empties an edit field
_MOST_DIALOGS = 40  # in a row; after that, a dialog is taken to come back for ever
_REACTION_TICKS = 2 * TICKS_A_SECOND  # within which a game takes a key
_CYCLES_TO_ANSWER = 12  # after so many game cycles in which nothing happens, a sentence has no answer
_STEADY_CYCLES = 2  # A cutscene is over when the player has kept control for this many game cycles.
_READING_TICKS = TICKS_A_SECOND // 2  # for which a modeless dialog stays before Enter is pressed
_MOST_QUOTED = 200  # characters of a game's text in a message


def close_dialog(running: RunningGame, key: int) -> Waiting[bool]:
    """This function presses a key in the open dialog or menu, and returns whether that closed it."""

    def what_is_open() -> tuple[bool, int | None, int]:
        modal = running.transcript.modal
        return running.in_menu, modal.window if modal else None, len(running.transcript.entries)

    before = what_is_open()
    running.press(key)
    return (yield from running.until(lambda: what_is_open() != before, _REACTION_TICKS))


def dismiss(running: RunningGame, most: int | None = None) -> Waiting[int]:
    """This function closes the open dialog or menu and any that follow it at once, and returns how many there were.

    A question is cancelled with Escape. If that only brings it back, it gets its default answer.
    """
    seen: set[str] = set()
    for count in range(_MOST_DIALOGS if most is None else most):
        if not running.busy or running.has_quit:
            return count + _dispose_of_modeless_dialog(running)
        modal = running.transcript.modal
        should_cancel = modal is None or (modal.asks and modal.text not in seen)
        seen.add(modal.text if modal else "")
        first, second = (KeyCode.ESCAPE, KeyCode.ENTER) if should_cancel else (KeyCode.ENTER, KeyCode.ESCAPE)
        if not ((yield from close_dialog(running, first)) or (yield from close_dialog(running, second))):
            raise _will_not_close(running)
    if most is None:
        raise _will_not_close(running)
    return most


def choose_button(running: RunningGame, label: str) -> Waiting[None]:
    """This function tabs to a button of the open dialog and presses Enter. Letter case does not matter."""
    modal = running.transcript.modal
    if modal is None or not modal.buttons:
        raise ActionFailed(f"no dialog with buttons is open, so there is no {quoted(label, _MOST_QUOTED)} to choose")
    controls = [running.machine.records.get(HeapControl, address) for address in sorted(modal.drawn)]
    buttons = {control.text.strip().casefold(): control for control in controls if control.type == ControlType.BUTTON}
    button = buttons.get(label.strip().casefold())
    if button is None:
        raise ActionFailed(f"the dialog has no button {quoted(label, _MOST_QUOTED)}; it has {', '.join(modal.buttons)}")
    for _ in controls:
        if button.state & SELECTED:
            yield from close_dialog(running, KeyCode.ENTER)
            return
        running.press(KeyCode.TAB)
        yield from running.until(lambda: not running.events.queue, _REACTION_TICKS)
    raise ActionFailed(f"the Tab key does not lead to the button {quoted(label, _MOST_QUOTED)}")


def _will_not_close(running: RunningGame) -> ActionFailed:
    modal = running.transcript.modal
    return ActionFailed(f"a dialog will not go away: {quoted(modal.text if modal else '', _MOST_QUOTED)}")


def _dispose_of_modeless_dialog(running: RunningGame) -> int:
    """This function closes a modeless dialog, and returns how many it closed: 1 or 0.

    No key closes such a dialog, so the function finds it in a global and disposes of it, as the game would.
    """
    windows = {dialog.window for dialog in running.transcript.open_dialogs}
    if not windows or running.has_quit:
        return 0
    for dialog in running.globals.objects():
        window = dialog.get_object("window")
        if window and window.get("window") & 0xFFFF in windows:
            dialog.send_if_known("dispose")
            return 1
    return 0


def wait_for_player(running: RunningGame, to_type: bool) -> Waiting[None]:
    """This function closes dialogs and waits through cutscenes until the player may walk.

    With `to_type`, it waits until the player may type instead.
    """

    def allowed() -> bool:
        return running.has_input if to_type else running.has_control

    deadline = running.now + LONGEST_CUTSCENE
    while running.busy or not allowed():
        running.expect_running()
        if running.now >= deadline:
            what = "input" if to_type else "control"
            raise ActionFailed(f"room {running.room_number} has kept the player's {what} turned off for a minute")
        if running.busy:
            yield from dismiss(running)
        yield from running.until(lambda: running.busy or allowed(), deadline - running.now)
    running.expect_running()


def finish_cutscene(running: RunningGame, ticks: int = LONGEST_CUTSCENE) -> Waiting[bool]:
    """This function sits through a cutscene as a player would, and returns whether it ends within so many ticks.

    It presses Enter at each dialog, modeless ones too. The cutscene has ended when the player may walk or is asked a
    question. One that leads to another room has also ended, even if that room keeps control.
    """
    first_room = last_room = running.room_number
    deadline = running.now + ticks
    free_since = running.cycles
    while running.now < deadline and not running.has_quit:
        modal = running.transcript.modal
        if modal and modal.asks:
            return True
        if running.busy or not running.has_control or running.room_number != last_room:
            free_since = running.cycles
            last_room = running.room_number
        elif running.cycles - free_since >= _STEADY_CYCLES:
            return True
        if running.busy:
            yield from close_dialog(running, KeyCode.ENTER)
        elif running.kernel.windows.open and not running.has_control:
            running.press(KeyCode.ENTER)
            yield from running.until(lambda: running.busy or running.has_control, _READING_TICKS)
        else:
            yield 1
    return running.has_quit or running.room_number != first_room


# Sentences


def say(running: RunningGame, text: str) -> Waiting[Sentence]:
    """This function types a sentence and waits for the answer.

    If a dialog is asking for text, the sentence goes there.
    """
    text = nearest_in_cp437(text).strip()
    if not text:
        raise Sci0Error("there is nothing to say; give a sentence")
    transcript = running.transcript
    if transcript.modal and transcript.modal.has_field:
        running.press(CLEAR_FIELD, *text)
    else:
        yield from _open_input_line(running, text[0])
        running.press(*text[1:])
    first_entry = len(transcript.entries)
    yield from running.until(lambda: not running.events.queue, _REACTION_TICKS * len(text))
    yield from close_dialog(running, KeyCode.ENTER)
    yield from _wait_for_answer(running, first_entry)
    parsed = (entry for entry in transcript.entries[first_entry:] if isinstance(entry, Sentence))
    sentence = next(parsed, Sentence(running.now, text))
    if len(sentence.text) < len(text) and text.startswith(sentence.text):
        raise ActionFailed(f"the game's input line had room only for {quoted(sentence.text, _MOST_QUOTED)}")
    return sentence


def _open_input_line(running: RunningGame, first_character: str) -> Waiting[None]:
    """This function presses a sentence's first character, which opens the game's input line.

    A cutscene or a dialog may begin just before the game reads the key, so it may take several tries.
    """
    for _ in range(_MOST_DIALOGS):
        yield from wait_for_player(running, to_type=True)
        running.press(first_character)
        yield from running.until(lambda: running.busy, _REACTION_TICKS)
        modal = running.transcript.modal
        if modal and modal.has_field:
            return
        if running.has_input and not running.busy:
            break
        running.events.queue.clear()
    running.expect_running()
    raise ActionFailed(f"room {running.room_number} opens no input line when a key is pressed")


def _wait_for_answer(running: RunningGame, first_entry: int) -> Waiting[None]:
    """This function waits for a dialog or a new room, or until nothing has happened for a while.

    An answer may come only after the ego has walked up to something, or after a cutscene.
    """
    room = running.room_number
    deadline = running.now + LONGEST_CUTSCENE
    ego = running.ego
    last_position = None
    quiet_since = running.cycles
    while running.now < deadline and running.cycles - quiet_since < _CYCLES_TO_ANSWER and not running.has_quit:
        answered = any(isinstance(entry, Dialog) for entry in running.transcript.entries[first_entry:])
        if answered or running.room_number != room:
            return
        position = (ego.get("x"), ego.get("y")) if ego else None
        if position != last_position or not running.has_control:
            quiet_since = running.cycles
        last_position = position
        yield 1


# Menus


class MenuChoice(NamedTuple):
    """A MenuChoice is a menu item that is enabled, and the arrow keys that lead to it once the menus are open."""

    menu: str  # the menu's title
    text: str
    rights: int  # presses of the Right key
    downs: int  # presses of the Down key
    shortcut: int  # the code of the key that chooses it without opening the menus, or 0


def menu_choices(running: RunningGame) -> list[MenuChoice]:
    """This function lists the enabled items of all the game's menus."""
    if not running.heap.word(MENU_BAR):
        return []
    choices = []
    for rights, menu in enumerate(HeapBar.of(running.heap).menus):
        enabled = [item for item in menu.items if item.state & ENABLED]
        for downs, item in enumerate(enabled):
            choices.append(MenuChoice(menu.title.strip(), item.text.strip(), rights, downs, item.key))
    return choices


def choose_menu_item(running: RunningGame, text: str, menu: str = "") -> Waiting[None]:
    """This function opens the menus with Escape, goes to an item with the arrow keys and presses Enter.

    A menu throws away whatever was typed ahead, both as it opens and after each arrow key. So each key is pressed only
    when the game has taken the one before.
    """
    yield from dismiss(running)
    running.expect_running()
    choice = _find_menu_choice(running, text, menu)
    yield from _open_menus(running)
    for key in [KeyCode.RIGHT] * choice.rights + [KeyCode.DOWN] * choice.downs + [KeyCode.ENTER]:
        running.press(key)
        yield from running.until(lambda: not running.events.queue, _REACTION_TICKS)


def _find_menu_choice(running: RunningGame, text: str, menu: str) -> MenuChoice:
    """This function finds an enabled menu item by its text. Letter case and a closing "..." do not matter."""

    def plain(label: str) -> str:
        return label.strip().removesuffix("...").strip().casefold()

    choices = [choice for choice in menu_choices(running) if not menu or plain(choice.menu) == plain(menu)]
    for choice in choices:
        if plain(choice.text) == plain(text):
            return choice
    where = f"the menu {quoted(menu, _MOST_QUOTED)} has" if menu else "the game's menus have"
    hint = suggest(text, (choice.text for choice in choices))
    raise ActionFailed(f"{where} no enabled item {quoted(text, _MOST_QUOTED)}{hint}")


def _open_menus(running: RunningGame) -> Waiting[None]:
    """This function opens the menus with Escape. If a cutscene does not allow that, it waits for the end of that."""
    for waits_first in (False, True):
        if waits_first:
            running.events.queue.clear()
            yield from wait_for_player(running, to_type=True)
        running.press(KeyCode.ESCAPE)
        yield from running.until(lambda: running.busy, _REACTION_TICKS)
        if running.in_menu:
            return
    running.expect_running()
    raise ActionFailed(f"room {running.room_number} does not open the menus when Escape is pressed")
