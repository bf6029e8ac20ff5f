"""These calls start a game, look into it and play it. Those that play it each stand for one of the driver's actions.

A scene without a game starts sooner if it never imports the driver, so the calls import it when they run.
"""

from functools import partial
from pathlib import Path

from sci0.errors import ActionFailed, Sci0Error
from sci0.formats.grammar import nearest_in_cp437
from sci0.formats.words import word
from sci0.phrasing import quoted
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.calls.reports import DEFAULT_TIMEOUT, timeout_message
from sci0.scene.language.includes import find_file
from sci0.scene.stage import Stage
from sci0.scene.values import Size, Waiting

_MOST_QUOTED = 2000  # characters of a dialog, which is more than the screen holds

_game_call = partial(call, in_game=True)
# A scene may have its own procedure with one of these names, in any letter case. That procedure is then called instead.
_playing_call = partial(call, in_game=True, overridable=True)


@call("StartGame")
def start_game(stage: Stage, save: str | None = None) -> Waiting[None]:
    stage.start_game(None if save is None else _find_save(stage, save))
    yield 0  # the engine now runs the game until it first waits


def _find_save(stage: Stage, name: str) -> Path:
    if stage.scene_folder is None:
        raise Sci0Error("this scene is not in a file, so it has no folder in which to find a saved game")
    return find_file(name, stage.scene_folder, stage.scene_folder)


@_playing_call("WaitForQuit", wide=True)
def wait_for_quit(stage: Stage, ticks: int = DEFAULT_TIMEOUT) -> Waiting[None]:
    running = stage.require_game()
    if not (yield from running.until(lambda: running.has_quit, count_of(ticks, "ticks"))):
        raise ActionFailed(f"the game did not quit: {timeout_message(stage, ticks)}")
    stage.expects_quit = True


# Looking into the game


@_game_call("Global")
def global_(stage: Stage, number: int) -> int:
    return stage.require_game().globals[number]


@_game_call("SetGlobal")
def set_global(stage: Stage, number: int, value: int) -> None:
    stage.require_game().set_global(number, value)


@_game_call("FreeHeap", cost=50)
def free_heap(stage: Stage) -> int:
    return Size(word(stage.require_game().free_heap))


@_game_call("LargestBlock", cost=50)
def largest_block(stage: Stage) -> int:
    return Size(word(stage.require_game().heap.largest_block()))


@_game_call("LowestHeap")
def lowest_heap(stage: Stage) -> int:
    return Size(word(stage.require_game().lowest_heap))


@_game_call("ForbidUnset")
def forbid_unset(stage: Stage, script: int, temporary: int | None = None) -> None:
    from sci0.driver.actions import ForbidUnset

    ForbidUnset(script, temporary).apply(stage.require_game())


@_playing_call("CurrentRoom")
def current_room(stage: Stage) -> int:
    return stage.require_game().room_number


@_playing_call("HasControl")
def has_control(stage: Stage) -> bool:
    return stage.require_game().has_control


@_playing_call("HasInput")
def has_input(stage: Stage) -> bool:
    return stage.require_game().has_input


@_playing_call("CurrentCursor")
def current_cursor(stage: Stage) -> int:
    from sci0.driver.observation import cursor_number

    number = cursor_number(stage.require_game())
    return -1 if number is None else number


@_playing_call("DialogOpen")
def dialog_open(stage: Stage) -> bool:
    return bool(stage.require_game().transcript.open_dialogs)


@_playing_call("EnteredInWall", cost=HEAVY)
def entered_in_wall(stage: Stage) -> bool:
    from sci0.driver.rooms import wall_entered

    return wall_entered(stage.require_game()) is not None


# What the game has said


def _plain(text: str) -> str:
    """This function prepares a text for comparison: line breaks become spaces, and pasted punctuation plain."""
    return " ".join(nearest_in_cp437(text).split())


@_playing_call("LastPrint")
def last_print(stage: Stage) -> str:
    return stage.require_game().transcript.last_print


@_playing_call("Printed")
def printed(stage: Stage, text: str, title: str | None = None) -> bool:
    dialog = stage.require_game().transcript.last_dialog
    if dialog is None:
        stage.last_comparison = "the game has printed nothing"
        return False
    if _plain(dialog.text) != _plain(text):
        stage.last_comparison = f"the game printed {quoted(_plain(dialog.text), _MOST_QUOTED)}"
        return False
    if title is not None and _plain(dialog.title) != _plain(title):
        stage.last_comparison = f"the dialog's title is {quoted(dialog.title, _MOST_QUOTED)}"
        return False
    return True


@_playing_call("Buttons")
def buttons(stage: Stage) -> str:
    return stage.require_game().transcript.last_buttons


@_playing_call("DialogCount", cost=50)
def dialog_count(stage: Stage) -> int:
    return stage.require_game().transcript.dialog_count


@_playing_call("StrContains")
def str_contains(stage: Stage, text: str, part: str) -> bool:
    if not part.strip():
        raise Sci0Error("every text contains an empty one, so this cannot fail; give some words to look for")
    return part in text or _plain(part) in _plain(text)


# Playing the game


@_playing_call("SkipOpening", cost=5 * HEAVY)
def skip_opening(stage: Stage) -> Waiting[None]:
    from sci0.driver.actions import SkipOpening

    yield from SkipOpening().play(stage.require_game())


@_playing_call("EnterRoom", cost=5 * HEAVY)
def enter_room(stage: Stage, room: int, previous: int | None = None) -> Waiting[None]:
    from sci0.driver.actions import EnterRoom

    yield from EnterRoom(room, previous).play(stage.require_game())


@_playing_call("Say", cost=HEAVY)
def say(stage: Stage, sentence: str) -> Waiting[str]:
    from sci0.driver.actions import Say

    return (yield from Say(sentence).play(stage.require_game()))


@_playing_call("Dismiss")
def dismiss(stage: Stage, count: int | None = None) -> Waiting[int]:
    from sci0.driver.actions import Dismiss

    return (yield from Dismiss(None if count is None else count_of(count, "dialogs")).play(stage.require_game()))


@_playing_call("FinishCutscene", cost=HEAVY)
def finish_cutscene(stage: Stage, ticks: int = DEFAULT_TIMEOUT) -> Waiting[bool]:
    from sci0.driver.actions import FinishCutscene

    return (yield from FinishCutscene(count_of(ticks, "ticks")).play(stage.require_game()))


@_playing_call("SaveAndRestore", cost=5 * HEAVY)
def save_and_restore(stage: Stage) -> Waiting[bool]:
    from sci0.driver.actions import SaveAndRestore

    return (yield from SaveAndRestore().play(stage.require_game()))


@_playing_call("ChooseButton", cost=HEAVY)
def choose_button(stage: Stage, label: str) -> Waiting[None]:
    from sci0.driver.actions import ChooseButton

    yield from ChooseButton(label).play(stage.require_game())


@_playing_call("ChooseMenuItem", cost=HEAVY)
def choose_menu_item(stage: Stage, item: str, menu: str = "") -> Waiting[None]:
    from sci0.driver.actions import ChooseMenuItem

    yield from ChooseMenuItem(item, menu).play(stage.require_game())


@_playing_call("WalkTo", cost=5 * HEAVY)
def walk_to(stage: Stage, x: int, y: int) -> Waiting[bool]:
    from sci0.driver.actions import WalkTo

    return (yield from WalkTo(x, y).play(stage.require_game()))


@_playing_call("WalkToEdge", cost=5 * HEAVY)
def walk_to_edge(stage: Stage, edge: int) -> Waiting[bool]:
    from sci0.driver.actions import WalkToEdge

    return (yield from WalkToEdge(edge).play(stage.require_game()))


@_playing_call("WalkToControl", cost=5 * HEAVY)
def walk_to_control(stage: Stage, mask: int) -> Waiting[bool]:
    from sci0.driver.actions import WalkToControl

    return (yield from WalkToControl(mask).play(stage.require_game()))
