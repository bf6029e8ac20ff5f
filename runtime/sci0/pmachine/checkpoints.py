"""Checkpoints take a running game back in time.

A run is deterministic, so any earlier tick can be reached by rewinding to a checkpoint and replaying the input that
followed it. A checkpoint holds what the machine and its parts declare as their state: see `kernel/rewindable.py`.
"""

import io
import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

from sci0.formats.cursor import Cursor
from sci0.formats.view import Cel
from sci0.kernel.memory import BlockUse, ScriptBlock
from sci0.kernel.parser.parser import Vocabulary
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.sound.instruments import InstrumentTables
from sci0.pmachine.machine import Machine

# Values of these types never change, so a checkpoint refers to them and does not copy them.
_IMMUTABLE = frozenset({bytes, BlockUse, ScriptBlock, Cel, Cursor, Vocabulary, InstrumentTables, FunctionType})
_FASTEST = 1  # zlib's level of compression

# A buffer is compressed in pieces. Most are the same as in the last few checkpoints that were taken or rewound to, such
# as the planes of the room, so the latest pieces are remembered in both directions.
_PIECE_BYTES = 32_000  # half a plane
_REMEMBERED_PIECES = 128  # those of about ten checkpoints


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A checkpoint is the state of one machine at one tick. It cannot be put into any other machine."""

    tick: int
    state: bytes  # the STATE attributes of every part, pickled and compressed
    shared: list[object]  # the parts themselves, and the immutable values that `state` refers to
    buffers: list[bytes]  # the BUFFERS of every part, in compressed pieces

    @cached_property
    def size(self) -> int:
        """This is the checkpoint's size in bytes.

        It includes the files that the game has written, though other checkpoints may share them.
        """
        return sum(len(value) for value in (self.state, *self.buffers, *self.shared) if isinstance(value, bytes))


def _parts(owner: Rewindable) -> Iterator[Rewindable]:
    """This function yields an object, and all the rewindable objects that it owns at any depth."""
    yield owner
    for name in owner.declared("PARTS"):
        yield from _parts(getattr(owner, name))


def _pieces(parts: list[Rewindable]) -> list[memoryview]:
    buffers = [getattr(part, name).data.cast("B") for part in parts for name in part.declared("BUFFERS")]
    return [buffer[at : at + _PIECE_BYTES] for buffer in buffers for at in range(0, len(buffer), _PIECE_BYTES)]


@lru_cache(maxsize=_REMEMBERED_PIECES)
def _compressed(piece: bytes) -> bytes:
    return zlib.compress(piece, _FASTEST)


@lru_cache(maxsize=_REMEMBERED_PIECES)
def _decompressed(piece: bytes) -> bytes:
    return zlib.decompress(piece)


def checkpoint(machine: Machine) -> Checkpoint | None:
    """This function returns a checkpoint, or None while a kernel call is half done, as in an open menu."""
    if not machine.resumable:
        return None
    parts = list(_parts(machine))
    shared: list[object] = list(parts)
    index_by_id = {id(part): index for index, part in enumerate(parts)}

    class SharingPickler(pickle.Pickler):
        """This pickler writes an index into `shared` in place of each part and each immutable value."""

        def persistent_id(self, obj: object) -> int | None:
            if type(obj) in _IMMUTABLE and id(obj) not in index_by_id:
                index_by_id[id(obj)] = len(shared)
                shared.append(obj)
            return index_by_id.get(id(obj))

    state = io.BytesIO()
    SharingPickler(state).dump([part.declared_state() for part in parts])
    buffers = [_compressed(piece.tobytes()) for piece in _pieces(parts)]
    return Checkpoint(machine.kernel.clock.ticks, zlib.compress(state.getbuffer(), _FASTEST), shared, buffers)


def rewind(machine: Machine, to: Checkpoint) -> None:
    """This function takes a game back to a checkpoint, even if the game has since crashed or quit.

    Hooks stay as they are. Files that the game has since written to a real folder stay written.
    """

    class SharingUnpickler(pickle.Unpickler):
        """This unpickler turns the indexes that `checkpoint` wrote back into the shared objects."""

        def persistent_load(self, pid: Any) -> object:
            return to.shared[pid]

    machine.abandon()
    parts = list(_parts(machine))
    states = SharingUnpickler(io.BytesIO(zlib.decompress(to.state))).load()
    for part, state in zip(parts, states, strict=True):
        vars(part).update(state)
    for piece, compressed in zip(_pieces(parts), to.buffers, strict=True):
        piece[:] = _decompressed(compressed)
    machine.kernel.graph.shows += 1  # so that a window sees that the screen has changed
    machine.resume()
