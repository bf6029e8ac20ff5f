"""Saving, restoring and restarting."""

import hashlib
import io
import logging
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NoReturn

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.formats.saved_game import SavedGame, build_saved_game, parse_saved_game
from sci0.formats.vocab import Vocab
from sci0.formats.words import word
from sci0.graphics.planes import Rect
from sci0.kernel.events import Event
from sci0.kernel.windows import Window
from sci0.pmachine.disk import Disk, read_line
from sci0.pmachine.memory import ACCUMULATOR, HEAP_END, HEAP_START, MENU_BAR, PARSED_EVENT, SAVED, SAVED_END
from sci0.pmachine.registers import ACC

if TYPE_CHECKING:
    from sci0.pmachine.machine import Machine

DESCRIPTION_BYTES = 36
_VERSION_LETTERS = 19
_END = b"\xff\xff"
_FIRST_SYSTEM_SCRIPT = 900


class Restart(Exception):
    """Unwinds every send, so that the game can be sent `play` or `replay`."""

    def __init__(self, restored: bool) -> None:
        self.restored = restored


def _save_file(name: str, number: int) -> str:
    return f"{name}sg.{number:03}"


def catalogue(disk: Disk, name: str) -> Iterator[tuple[int, bytes]]:
    """The number and description of each save, the newest first. The file is laid out as Sierra's is."""
    file = io.BytesIO(disk.read(f"{name}sg.dir") or b"")
    while len(number := file.read(2)) == 2 and number != _END:
        yield int.from_bytes(number, "little"), read_line(file, DESCRIPTION_BYTES)


@lru_cache(maxsize=2)  # some games save in every room
def _digests(game: Game) -> dict[str, bytes]:
    keys = [("script", number) for number in game.numbers("script")] + [("vocab", Vocab.CLASSES.value)]
    return {f"{kind}.{number:03}": hashlib.sha256(game.read(kind, number)).digest()[:8] for kind, number in keys}


def save(machine: "Machine", name: str, number: int, description: bytes, version: str) -> bool:
    heap, kernel = machine.heap, machine.kernel
    heap.wipe_free_blocks()
    heap.set_word(ACCUMULATOR, machine.registers[ACC])
    saved = SavedGame(
        game_version=version,
        sources=[{"name": source, "digest": digest} for source, digest in _digests(machine.game).items()],
        variables=bytes(heap.bytes[SAVED:SAVED_END]),
        heap=bytes(heap.bytes[HEAP_START:HEAP_END]),
        purposes=[{"address": address, "purpose": purpose} for address, purpose in heap.purposes.items()],
        last_cast=kernel.last_cast_blocks,
        windows=[list(map(word, _window_words(window))) for window in kernel.windows.open],
        events=[list(map(word, event[:5])) for event in islice(kernel.events.queue, kernel.events.seen)],
    )
    if not machine.disk.write(_save_file(name, number), build_saved_game(saved)):
        return False
    number &= 0xFFFF
    entries = [(number, description), *(entry for entry in catalogue(machine.disk, name) if entry[0] != number)]
    lines = b"".join(each.to_bytes(2, "little") + text + b"\n" for each, text in entries)
    return machine.disk.write(f"{name}sg.dir", lines + _END)


def _window_words(window: Window) -> list[int]:
    place = (window.left, window.top, window.rect.width, window.rect.height, *window.frame)
    return [window.address, window.title_address, *place, window.style, window.colour, window.back]


def _window(words: list[int]) -> Window:
    address, title, left, top, width, height, *frame, style, colour, back = words
    window = Window(left, top, Rect(0, 0, height, width), frame=Rect(*frame), style=style, colour=colour, back=back)
    window.address, window.title_address = address & 0xFFFF, title & 0xFFFF
    return window


def read_save(machine: "Machine", name: str, number: int, version: str) -> SavedGame | None:
    """The saved game, if it can be restored. Where only we would refuse it, a warning says why."""
    file = _save_file(name, number)
    data = machine.disk.read(file)
    if data is None:
        return None
    try:
        saved = parse_saved_game(data)
        if (len(saved.variables), len(saved.heap)) != (SAVED_END - SAVED, HEAP_END - HEAP_START):
            raise Sci0Error("damaged saved game")
        now = _digests(machine.game)
        if changed := [source.name for source in saved.sources if now.get(source.name) != source.digest]:
            others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
            raise Sci0Error(f"this game was saved before {changed[0]}{others} changed, so it cannot be restored")
    except Sci0Error as error:
        logging.getLogger("sci0").warning("%s: %s", machine.disk.place(file), error)
        return None
    return saved if saved.game_version[:_VERSION_LETTERS] == version else None


def restore(machine: "Machine", name: str, number: int, version: str) -> None:
    """Returns only if it fails, though by then the sounds are gone."""
    heap, kernel, scripts = machine.heap, machine.kernel, machine.scripts
    machine.sound.dispose_all()
    kernel.forget_last_cast()
    saved = read_save(machine, name, number, version)
    if saved is None:
        return
    for script, _ in scripts.loaded():
        if script < _FIRST_SYSTEM_SCRIPT:
            machine.hunk.lock("text", script, False)
    machine.sound.settings.paused = True  # until the game asks DoSound to take its sounds up again
    heap.bytes[SAVED:SAVED_END], heap.bytes[HEAP_START:HEAP_END] = saved.variables, saved.heap
    machine.registers[ACC] = heap.word(ACCUMULATOR)
    heap.purposes = {entry.address: entry.purpose for entry in saved.purposes}
    kernel.last_cast_blocks = list(saved.last_cast)
    kernel.windows.open[:] = map(_window, saved.windows)
    machine.ports |= {window.address: window for window in kernel.windows.open}
    events = kernel.events
    for _ in range(events.seen):
        events.queue.popleft()
    events.queue.extendleft(Event(*event) for event in reversed(saved.events))
    events.seen = len(saved.events)
    for _, node in scripts.loaded():
        scripts.hold_text(node)
    _begin_again(machine, restored=True)


def restart(machine: "Machine") -> NoReturn:
    heap = machine.heap
    heap.set_word(MENU_BAR, 0)
    machine.sound.dispose_all()
    machine.sound.pause(False)
    for _, node in list(machine.scripts.loaded()):
        machine.scripts.dispose(node)
    machine.kernel.forget_last_cast()
    heap.free_all_from(machine.restart_block)
    heap.purposes = {address: purpose for address, purpose in heap.purposes.items() if address < machine.restart_block}
    _begin_again(machine, restored=False)


def _begin_again(machine: "Machine", restored: bool) -> NoReturn:
    machine.hunk.release_all()
    machine.heap.set_word(PARSED_EVENT, 0)
    machine.restarting = 2 if restored else 1
    raise Restart(restored)
