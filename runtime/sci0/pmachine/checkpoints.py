"""Going back in time. A run is deterministic, so any moment is a checkpoint and the input that followed it."""

import io
import pickle
import zlib
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any

from sci0.formats.cursor import Cursor
from sci0.formats.view import Cel
from sci0.kernel.parser.parser import Vocabulary
from sci0.pmachine.machine import Machine

# What never changes, and so is shared with a checkpoint and not copied into it.
_CONSTANT = (Cel, Cursor, Vocabulary, FunctionType)
# What belongs to whoever runs the machine, or only caches the game's resources. Going back leaves these as they are.
_NOT_STATE = {
    *("game", "paced", "trace", "calls", "folder", "run", "patience", "_main"),
    *("records", "leftovers", "nodes", "resources", "view", "_view", "_allocate", "_free"),
    *("bytes", "array", "cpu", "registers", "memory", "screen", "flat"),  # these go back as `_buffers`
}


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """It fits only the machine that it was taken of."""

    tick: int
    state: bytes
    shared: list[object]
    buffers: list[bytes]

    @cached_property
    def size(self) -> int:
        """With the game's files, which other checkpoints may share."""
        return sum(len(each) for each in (self.state, *self.buffers, *self.shared) if isinstance(each, bytes))


def _parts(machine: Machine) -> list[Any]:
    """The objects that others hold on to. They stay, and only their attributes go back."""
    kernel, hunk = machine.kernel, machine.hunk
    return [
        *(machine, machine.heap, hunk, hunk.arena, machine.scripts, machine.disk, machine.parser, machine.sound),
        *(kernel, kernel.graph, kernel.windows, kernel.clock, kernel.events, kernel.picture_port),
    ]


def _buffers(machine: Machine) -> list[memoryview]:
    graph = machine.kernel.graph
    arrays = (machine.heap.array, machine.hunk.arena.array, machine.cpu, graph.memory, graph.screen)
    return [array.data.cast("B") for array in arrays]


def checkpoint(machine: Machine) -> Checkpoint | None:
    """None while the game waits inside a kernel call that cannot be begun again, as in an open menu."""
    if not machine.resumable:
        return None
    parts = _parts(machine)
    shared: list[object] = [*parts, *machine.disk.written.values()]
    places = {id(each): index for index, each in enumerate(shared)}

    class Pickler(pickle.Pickler):
        def persistent_id(self, obj: object) -> int | None:
            if isinstance(obj, _CONSTANT) and places.setdefault(id(obj), len(shared)) == len(shared):
                shared.append(obj)
            return places.get(id(obj))

    state = io.BytesIO()
    Pickler(state).dump([{key: it for key, it in vars(part).items() if key not in _NOT_STATE} for part in parts])
    buffers = [zlib.compress(buffer, 1) for buffer in _buffers(machine)]
    return Checkpoint(machine.kernel.clock.ticks, zlib.compress(state.getbuffer(), 1), shared, buffers)


def rewind(machine: Machine, to: Checkpoint) -> None:
    """This also revives a game that has crashed or quit. Files that it has since written to a folder stay written."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, pid: Any) -> object:
            return to.shared[pid]

    machine.abandon()
    shows = machine.kernel.graph.shows
    for part, state in zip(_parts(machine), Unpickler(io.BytesIO(zlib.decompress(to.state))).load(), strict=True):
        vars(part).update(state)
    for buffer, packed in zip(_buffers(machine), to.buffers, strict=True):
        buffer[:] = zlib.decompress(packed)
    machine.kernel.graph.shows = shows + 1
    machine.resume()
