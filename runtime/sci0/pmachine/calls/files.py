"""Files, drives and saved games."""

from typing import TYPE_CHECKING

from sci0.pmachine import saves
from sci0.pmachine.calls.registry import HEAVY, Unsigned, call
from sci0.pmachine.memory import HEADER, SAVE_FOLDER

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine

_FOLDER = b"c:\\game"
_IS_FOLDER = 0x10
_DRIVE_OF, _CURRENT_DRIVE, _SAME_DRIVE, _IS_FLOPPY = range(4)


@call("FOpen", cost=HEAVY)
def f_open(machine: "Machine", name: Unsigned, mode: int) -> int:
    return machine.disk.open(machine.heap.text(name), mode)


@call("FPuts", cost=HEAVY)
def f_puts(machine: "Machine", handle: int, string: Unsigned) -> int:
    return machine.disk.put(handle, machine.heap.string(string))


@call("FGets", cost=HEAVY)
def f_gets(machine: "Machine", buffer: Unsigned, size: int, handle: int) -> int:
    """An empty line cannot be told from the end of the file."""
    line = machine.disk.get_line(handle, size)
    machine.heap.set_string(buffer, line or b"")
    return buffer if line else 0


@call("FClose")
def f_close(machine: "Machine", handle: int) -> None:
    machine.disk.close(handle)


@call("GetCWD")
def get_cwd(machine: "Machine", buffer: Unsigned) -> int:
    machine.heap.set_string(buffer, _FOLDER)
    return buffer


@call("GetSaveDir")
def get_save_dir(machine: "Machine") -> int:
    return SAVE_FOLDER


@call("CheckFreeSpace", cost=HEAVY)
def check_free_space(machine: "Machine") -> int:
    """It sizes a save, in which it counts a run of zeros in a signed word, so a very empty heap seems not to fit."""
    machine.heap.wipe_free_blocks()
    return machine.heap.largest_block() - HEADER < 0x8000


@call("ValidPath", cost=HEAVY)
def valid_path(machine: "Machine", address: Unsigned) -> int:
    path = machine.heap.text(address)
    path = path[:-1] if path.endswith(("/", "\\")) else path
    if not path or path.endswith(":"):
        return path[:1].lower() in ("", "c")
    return _IS_FOLDER * machine.disk.matches(path)


@call("DeviceInfo")
def device_info(machine: "Machine", question: int, first: Unsigned, second: Unsigned) -> int | None:
    heap, path = machine.heap, machine.heap.string(first)
    if question == _DRIVE_OF:
        heap.set_string(second, (path if path[1:2] == b":" else _FOLDER)[:2])
        return second + 2 * (path[1:2] == b":")
    if question == _CURRENT_DRIVE:
        heap.set_string(first, _FOLDER[:2])
        return first + 2
    if question == _SAME_DRIVE:
        return path == heap.string(second)
    return path in (b"a:", b"b:") if question == _IS_FLOPPY else None


def _trim_save_folder(machine: "Machine") -> None:
    folder = machine.heap.string(SAVE_FOLDER)
    if folder.endswith((b"/", b"\\")):
        machine.heap.set_string(SAVE_FOLDER, folder[:-1])


@call("GetSaveFiles", cost=HEAVY)
def get_save_files(machine: "Machine", name: Unsigned, descriptions: Unsigned, numbers: Unsigned) -> int:
    _trim_save_folder(machine)
    entries = list(saves.catalogue(machine.disk, machine.heap.text(name)))
    for index, (number, description) in enumerate(entries):
        machine.heap.set_word(numbers + 2 * index, number)
        machine.heap.set_string(descriptions + saves.DESCRIPTION_BYTES * index, description)
    machine.heap.set_string(descriptions + saves.DESCRIPTION_BYTES * len(entries), b"")
    return len(entries)


@call("SaveGame", cost=10 * HEAVY)
def save_game(machine: "Machine", name: Unsigned, number: int, description: Unsigned, version: Unsigned) -> bool:
    _trim_save_folder(machine)
    heap = machine.heap
    return saves.save(machine, heap.text(name), number, heap.string(description), heap.text(version))


@call("CheckSaveGame", cost=10 * HEAVY)
def check_save_game(machine: "Machine", name: Unsigned, number: int, version: Unsigned) -> bool:
    _trim_save_folder(machine)
    return saves.read_save(machine, machine.heap.text(name), number, machine.heap.text(version)) is not None


@call("RestoreGame", cost=10 * HEAVY)
def restore_game(machine: "Machine", name: Unsigned, number: int, version: Unsigned) -> None:
    _trim_save_folder(machine)
    saves.restore(machine, machine.heap.text(name), number, machine.heap.text(version))


@call("RestartGame", cost=10 * HEAVY)
def restart_game(machine: "Machine") -> None:
    saves.restart(machine)


@call("GameIsRestarting")
def game_is_restarting(machine: "Machine", stay: int = 1) -> int:
    before = machine.restarting
    if not stay:
        machine.restarting = 0
    return before
