"""These kernel calls deal with files, drives and saved games. The game believes that it is in c:\\game."""

from enum import IntEnum

from sci0.formats.saved_game import DESCRIPTION_BYTES
from sci0.pmachine import saves
from sci0.pmachine.calls.registry import HEAVY, Unsigned, call
from sci0.pmachine.memory import HEADER, SAVE_FOLDER
from sci0.pmachine.state import GameState

_DRIVE = b"c:"
_FOLDER = _DRIVE + b"\\game"
_FLOPPY_DRIVES = (b"a:", b"b:")
_FOLDER_ATTRIBUTE = 0x10  # this is DOS's, and ValidPath returns it for any path that exists
_LONGEST_COUNTED_RUN = 0x7FFF  # bytes; the interpreter counts a run of equal bytes in a signed word
_SAVING = 10 * HEAVY  # the cost of a call that reads or writes the whole heap


class DeviceQuestion(IntEnum):
    """These are the values of DeviceInfo's first argument."""

    DRIVE_OF = 0
    CURRENT_DRIVE = 1
    SAME_DRIVE = 2
    IS_FLOPPY = 3


@call("FOpen", cost=HEAVY)
def f_open(state: GameState, name: Unsigned, mode: int) -> int:
    return state.disk.open(state.heap.text(name), mode)


@call("FPuts", cost=HEAVY)
def f_puts(state: GameState, handle: int, string: Unsigned) -> int:
    return state.disk.put(handle, state.heap.string(string))


@call("FGets", cost=HEAVY)
def f_gets(state: GameState, buffer: Unsigned, size: int, handle: int) -> int:
    """This call reads a line of an open file into a buffer, and returns the buffer's address.

    A script cannot tell an empty line from the end of the file, because both return 0.
    """
    line = state.disk.get_line(handle, size)
    state.heap.set_string(buffer, line or b"")
    return buffer if line else 0


@call("FClose")
def f_close(state: GameState, handle: int) -> None:
    state.disk.close(handle)


@call("GetCWD")
def get_cwd(state: GameState, buffer: Unsigned) -> int:
    state.heap.set_string(buffer, _FOLDER)
    return buffer


@call("GetSaveDir")
def get_save_dir(state: GameState) -> int:
    """This call returns the address of the buffer for the saves' path. sci0 ignores whatever a game puts there."""
    return SAVE_FOLDER


@call("CheckFreeSpace", cost=HEAVY)
def check_free_space(state: GameState) -> int:
    """This call says whether a save would fit. The interpreter miscounts a free block of 32 KB, and then says no."""
    state.heap.wipe_free_blocks()
    return state.heap.largest_block() - HEADER <= _LONGEST_COUNTED_RUN


@call("ValidPath", cost=HEAVY)
def valid_path(state: GameState, address: Unsigned) -> int:
    path = state.heap.text(address)
    if path.endswith(("/", "\\")):
        path = path[:-1]
    if not path or path.endswith(":"):
        return path[:1].lower() in ("", "c")
    return _FOLDER_ATTRIBUTE if state.disk.matches(path) else 0


@call("DeviceInfo")
def device_info(state: GameState, question: int, first: Unsigned, second: Unsigned) -> int | None:
    """This call answers a question about drives.

    Where it writes a drive's name, it returns the address at which the interpreter's own pointer happens to stop.
    """
    heap = state.heap
    path = heap.string(first)
    match question:
        case DeviceQuestion.DRIVE_OF if path[1:2] == b":":
            heap.set_string(second, path[: len(_DRIVE)])
            return second + len(_DRIVE)
        case DeviceQuestion.DRIVE_OF:
            heap.set_string(second, _DRIVE)
            return second
        case DeviceQuestion.CURRENT_DRIVE:
            heap.set_string(first, _DRIVE)
            return first + len(_DRIVE)
        case DeviceQuestion.SAME_DRIVE:
            return path == heap.string(second)
        case DeviceQuestion.IS_FLOPPY:
            return path in _FLOPPY_DRIVES
    return None


def _trim_save_folder(state: GameState) -> None:
    """This function takes a final slash off the path that GetSaveDir returns.

    The interpreter does so whenever it makes a save's path.
    """
    folder = state.heap.string(SAVE_FOLDER)
    if folder.endswith((b"/", b"\\")):
        state.heap.set_string(SAVE_FOLDER, folder[:-1])


@call("GetSaveFiles", cost=HEAVY)
def get_save_files(state: GameState, name: Unsigned, descriptions: Unsigned, numbers: Unsigned) -> int:
    """This call lists a game's saves, the newest first, and returns how many there are.

    It fills the arrays `descriptions` and `numbers`, and ends the descriptions with an empty one.
    """
    _trim_save_folder(state)
    heap = state.heap
    slots = state.save_slots.list_for_game(heap.text(name))
    for index, slot in enumerate(slots):
        heap.set_word(numbers + 2 * index, slot.number)
        heap.set_string(descriptions + DESCRIPTION_BYTES * index, slot.description)
    heap.set_string(descriptions + DESCRIPTION_BYTES * len(slots), b"")
    return len(slots)


@call("SaveGame", cost=_SAVING)
def save_game(state: GameState, name: Unsigned, number: int, description: Unsigned, version: Unsigned) -> bool:
    _trim_save_folder(state)
    heap = state.heap
    return saves.save(state, heap.text(name), number, heap.string(description), heap.text(version))


@call("CheckSaveGame", cost=_SAVING)
def check_save_game(state: GameState, name: Unsigned, number: int, version: Unsigned) -> bool:
    _trim_save_folder(state)
    return saves.find_save(state, state.heap.text(name), number, state.heap.text(version)) is not None


@call("RestoreGame", cost=_SAVING)
def restore_game(state: GameState, name: Unsigned, number: int, version: Unsigned) -> None:
    _trim_save_folder(state)
    saves.restore(state, state.heap.text(name), number, state.heap.text(version))


@call("RestartGame", cost=_SAVING)
def restart_game(state: GameState) -> None:
    saves.restart(state)


@call("GameIsRestarting")
def game_is_restarting(state: GameState, keep: int = 1) -> int:
    """This call returns 1 after a restart and 2 after a restore. An argument of 0 clears that for the next call."""
    answer = state.restarting
    if not keep:
        state.restarting = 0
    return answer
