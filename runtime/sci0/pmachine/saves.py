"""This module saves, restores and restarts a game.

A save is the heap and a few of the interpreter's variables, and nothing else: no screen, no call stack and no
resources. So a restore abandons every send that is under way, and sends `replay` to the game, which draws its room
again. `saved_heap.py` has the layout, `save_compatibility.py` decides whether a save fits the game, and `save_slots.py`
finds its file.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.saved_game import SavedGame, build_saved_game, parse_saved_game
from sci0.kernel.objects import Waiting
from sci0.phrasing import listed
from sci0.pmachine.memory import ACCUMULATOR, HEAP_END, HEAP_START, MENU_BAR, PARSED_EVENT, SAVED, SAVED_END
from sci0.pmachine.registers import ACC
from sci0.pmachine.save_compatibility import SaveComparison, game_build
from sci0.pmachine.saved_heap import SavedHeap, heap_for_saving, restore_kernel
from sci0.pmachine.scripts import ScriptLoad
from sci0.pmachine.state import GameState

_VERSION_CHARACTERS = 19  # the interpreter reads no more of a save's version than this
_FIRST_SYSTEM_SCRIPT = 900
_INTERFACE_SCRIPT = 255
_RESTARTED = 1  # these two are the answers of GameIsRestarting
_RESTORED = 2
_UNKNOWN_BUILD = bytes(8)  # the digest of an older script from a DOS save; no script of the game has it


class Restart(Exception):
    """This exception unwinds every send, so that the game can be sent `play` or `replay`."""

    def __init__(self, restored: bool) -> None:
        self.restored = restored


@dataclass(frozen=True)
class RestorableSave:
    """A restorable save has been read, and found to fit a game. Restoring it cannot fail."""

    path: Path
    contents: SavedHeap
    script_digests: dict[int, bytes]
    warning: str  # this names the loaded scripts that are older than the game's, if there are any

    @classmethod
    def check(cls, path: Path, saved: SavedGame, game: Game) -> "RestorableSave":
        """This method checks a save against a game, and returns it ready to be restored.

        It raises Sci0Error, in one line that names the file, if the save is damaged or does not fit.
        """
        with blame(path):
            comparison = SaveComparison(SavedHeap(saved), game)
            if comparison.refusal:
                raise Sci0Error(comparison.refusal)
            comparison.update_class_table()
        older = [script.number for script in comparison.older_scripts]
        digests = dict.fromkeys(older, _UNKNOWN_BUILD) | comparison.build.script_digests
        return cls(path, comparison.saved, digests, _older_scripts_warning(game, older))


def _older_scripts_warning(game: Game, numbers: list[int]) -> str:
    if not numbers:
        return ""
    names = [f"{number} ({name})" if (name := game.name("script", number)) else str(number) for number in numbers]
    scripts = listed("script", names, most=len(names))
    if len(numbers) == 1:
        return f"{scripts} in this save is older than the game's, and runs as it was until the game loads it again"
    return f"{scripts} in this save are older than the game's, and run as they were until the game loads them again"


def save(state: GameState, game_name: str, number: int, description: bytes, version: str) -> bool:
    """This function does SaveGame, and returns whether the save was written. The game goes on either way."""
    state.heap.wipe_free_blocks()
    state.heap.set_word(ACCUMULATOR, state.registers[ACC])
    memory = heap_for_saving(state).bytes
    digests = state.scripts.digests
    build = game_build(
        state.game, {script: digests[script] for script, _ in state.scripts.loaded() if script in digests}
    )
    saved = SavedGame(version, bytes(memory[SAVED:SAVED_END]), bytes(memory[HEAP_START:HEAP_END]), build)
    return state.save_slots.write(game_name, number, description, build_saved_game(saved))


def find_save(state: GameState, game_name: str, number: int, version: str) -> RestorableSave | None:
    """This function returns the save in a slot, if it can be restored. If the save is refused, a warning says why."""
    try:
        found = state.save_slots.read(game_name, number)
        if found is None:
            return None
        path, data = found
        with blame(path):
            saved = parse_saved_game(data)
        restorable = RestorableSave.check(path, saved, state.game)
        if saved.game_version[:_VERSION_CHARACTERS] != version:
            raise Sci0Error(f"{path}: this save is of version {saved.game_version!r}, and the game is {version!r}")
    except Sci0Error as error:
        logging.getLogger("sci0").warning("%s", error)
        return None
    return restorable


def restore(state: GameState, game_name: str, number: int, version: str) -> None:
    """This function does RestoreGame. It returns only if it fails, and by then the sounds are gone, as under DOS."""
    _drop_sounds_and_cast(state)
    if found := find_save(state, game_name, number, version):
        _put_back(state, found)


def restoring(state: GameState, found: RestorableSave) -> Waiting[None]:
    """This generator restores a save from outside the game. Its caller passes it to `Machine.interrupt`."""
    yield from ()
    _drop_sounds_and_cast(state)
    state.kernel.graph.port = state.kernel.windows.picture  # a game's own Restore dialog would have closed by now
    _put_back(state, found)


def _drop_sounds_and_cast(state: GameState) -> None:
    state.sound.dispose_all()
    state.kernel.forget_last_cast()


def _put_back(state: GameState, found: RestorableSave) -> NoReturn:
    heap = state.heap
    scripts = state.scripts
    if found.warning:
        logging.getLogger("sci0").warning("%s: %s", found.path, found.warning)
    for script, _ in scripts.loaded():
        if script >= _FIRST_SYSTEM_SCRIPT or script == _INTERFACE_SCRIPT:  # the other scripts' texts stay locked
            state.hunk.lock("text", script, False)
    state.sound.settings.paused = True  # until the game asks DoSound to take its sounds up again
    found.contents.copy_to(heap)
    state.registers[ACC] = heap.word(ACCUMULATOR)
    scripts.digests = dict(found.script_digests)
    restore_kernel(state, found.contents.records)
    for script, node in scripts.loaded():
        scripts.announce(ScriptLoad(script, restored=True))
        with suppress(Sci0Error):  # the text may have gone from the game since; a script that needs it will say so
            scripts.hold_text(node)
    _begin_again(state, restored=True)


def restart(state: GameState) -> NoReturn:
    """This function does RestartGame. It frees everything on the heap that the game has allocated."""
    heap = state.heap
    heap.set_word(MENU_BAR, 0)
    state.sound.dispose_all()
    state.sound.pause(False)
    for _, node in list(state.scripts.loaded()):
        state.scripts.dispose(node)
    state.kernel.forget_last_cast()
    heap.free_all_from(state.restart_block)
    heap.purposes = {address: purpose for address, purpose in heap.purposes.items() if address < state.restart_block}
    _begin_again(state, restored=False)


def _begin_again(state: GameState, restored: bool) -> NoReturn:
    state.hunk.release_all()
    state.heap.set_word(PARSED_EVENT, 0)
    state.restarting = _RESTORED if restored else _RESTARTED
    raise Restart(restored)
