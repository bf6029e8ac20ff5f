"""This module gathers the state of a running game, on which kernel calls, saved games and crash reports work."""

import struct
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab, parse_offsets
from sci0.kernel.kernel import Kernel
from sci0.kernel.memory import BlockUse
from sci0.kernel.objects import Waiting
from sci0.kernel.parser.parser import Parser, Vocabulary
from sci0.kernel.rewindable import Rewindable
from sci0.kernel.sound.scheduler import SoundScheduler
from sci0.kernel.windows import PORT_BYTES, WINDOW_BYTES
from sci0.pmachine import registers as reg
from sci0.pmachine.disk import Disk
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.memory import FREE_LIST
from sci0.pmachine.records import Records
from sci0.pmachine.save_slots import SaveSlots
from sci0.pmachine.scripts import Scripts
from sci0.pmachine.sounds import SoundList, SoundResources

_EVENT_RING_BYTES = 16 * 14  # sixteen events of fourteen bytes
_TIMER_BYTES = 8  # a node in the list of routines that the timer interrupt calls
_MAX_REPORTED_ARGUMENTS = 32  # a damaged argument count could be anything
_READ_ARGUMENTS = [struct.Struct(f"<{count}H").unpack_from for count in range(_MAX_REPORTED_ARGUMENTS + 1)]


def require_runnable(game: Game) -> None:
    """This function raises Sci0Error unless the folder holds an SCI0 game with compiled scripts."""
    if (version := version_of(game)) is not Version.SCI0:
        raise Sci0Error(
            f"{game.path} is a game for {version.value}; sci0 runs the scripts of SCI0 0.000.685, "
            "and of others reads only the pictures"
        )
    if not game.resources:
        raise Sci0Error(f"{game.path} holds no game; name the game's folder with --game")
    if not game.has("script", 0):
        raise Sci0Error(f"{game.path} has no script.000, so there is no game to run; compile it first")


class GameState(Rewindable, ABC):
    """The state is a game's memory, registers and devices. The subclass `Machine` adds the loop that runs it."""

    STATE: ClassVar[tuple[str, ...]] = ("restarting", "ports", "restart_block")
    BUFFERS = ("cpu",)
    PARTS = ("heap", "hunk", "kernel", "scripts", "disk", "parser", "sound")
    NOT_STATE: ClassVar[tuple[str, ...]] = ("game", "records", "registers", "save_slots")

    def __init__(self, game: Game, rules: str, seed: int) -> None:
        require_runnable(game)
        self.game = game
        self.heap = Heap()
        self.hunk = DosHunk(game)
        self.kernel = Kernel(game, rules, seed, self.heap, self.hunk)
        self.scripts = Scripts(self.heap, self.hunk)
        self.disk = Disk(game)
        self.save_slots = SaveSlots(self.disk)
        self.parser = Parser(Vocabulary.of(game))
        offsets = game.read("vocab", Vocab.OFFSETS)
        with blame(game.resource("vocab", Vocab.OFFSETS)):
            self.records = Records(self, parse_offsets(offsets))
        self.sound = SoundScheduler(SoundList(self), SoundResources(self.hunk))
        self.cpu = np.zeros((reg.MAX_DEPTH + 1, reg.WIDTH), np.int64)  # registers.py describes its rows
        self.registers: memoryview[int] = self.cpu[0].data  # Python indexes this faster than a numpy row
        self.restarting = 0  # GameIsRestarting's answer: 1 after a restart, 2 after a restore, until the game clears it
        self._allocate_interpreter_blocks()
        windows = self.kernel.windows
        self.ports = {port.address: port for port in (windows.desktop, windows.picture)}  # closed windows stay here
        self.restart_block = self.heap.word(FREE_LIST)  # a restart frees the heap from this address up

    def _allocate_interpreter_blocks(self) -> None:
        """This method allocates the heap blocks that Sierra's interpreter takes as it starts, in the same order.

        They are never freed.
        """
        heap = self.heap
        windows = self.kernel.windows
        heap.allocate(_EVENT_RING_BYTES, BlockUse.INTERPRETER)
        heap.allocate(_TIMER_BYTES, BlockUse.INTERPRETER)
        windows.desktop.address = heap.allocate(PORT_BYTES, BlockUse.INTERPRETER)
        heap.allocate(_TIMER_BYTES, BlockUse.INTERPRETER)
        windows.picture.address = heap.allocate(WINDOW_BYTES, BlockUse.INTERPRETER)

    def use_game(self, game: Game) -> None:
        """From now on, resources come from this fresh reading of the folder. Loaded scripts stay as they are."""
        self.game = self.kernel.game = self.scripts.game = self.disk.game = game
        self.hunk.use_game(game)
        self.sound.use_resources(SoundResources(self.hunk))
        self.parser.vocabulary = Vocabulary.of(game)

    @property
    def frame(self) -> int:
        """During a kernel call, this is the address of its argument count. The arguments follow that word."""
        return self.registers[reg.SP]

    @property
    def argc(self) -> int:
        """During a kernel call, this is the number of arguments that the script passed."""
        return self.heap.word(self.registers[reg.SP])

    def arguments(self) -> list[int]:
        """During a kernel call, this method returns the arguments that the script passed, as unsigned words."""
        frame = self.registers[reg.SP]
        count = self.heap.word(frame)
        read = _READ_ARGUMENTS[count if count < _MAX_REPORTED_ARGUMENTS else _MAX_REPORTED_ARGUMENTS]
        return list(read(self.heap.bytes, frame + 2))

    @abstractmethod
    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]:
        """A kernel call uses this method to send a message to an object. The scripts run until it is answered."""
