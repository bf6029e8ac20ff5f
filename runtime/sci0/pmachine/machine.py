"""A running game. It has no clock: `tick` runs its scripts until they next wait for time to pass."""

from collections.abc import Callable

import numpy as np

from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab, parse_offsets
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import FRAME, Waiting
from sci0.kernel.parser.parser import Parser, Vocabulary
from sci0.kernel.sound.player import SoundPlayer
from sci0.kernel.windows import PORT_BYTES, WINDOW_BYTES
from sci0.pmachine import registers as r
from sci0.pmachine.calls import CALLS
from sci0.pmachine.crash import Crash, explain, fault_of
from sci0.pmachine.disk import Disk
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.interpreter import run
from sci0.pmachine.memory import FREE_LIST, GLOBAL_VARIABLES, STACK, STACK_BYTES
from sci0.pmachine.objects import VARIABLES
from sci0.pmachine.records import Records, Selector
from sci0.pmachine.saves import Restart
from sci0.pmachine.scripts import Scripts
from sci0.pmachine.sounds import SoundList, SoundResources

# Work is counted in instructions, and kernel calls are charged as so many.
WORK_A_SLICE = 2_000_000  # after which the window gets a turn
WORK_A_TICK = 200_000_000  # after which a script is taken to loop for ever
_EVENT_RING, _TIMER = 16 * 14, 8  # bytes on the heap
_UNSET = b"S"  # what the stack is filled with at first


class Machine:
    def __init__(self, game: Game, rules: str = "sierra", seed: int = 0) -> None:
        if (version := version_of(game)) is not Version.SCI0:
            raise Sci0Error(
                f"{game.path} is a game for {version.value}; sci0 runs the scripts of SCI0 0.000.685, "
                "and of others reads only the pictures"
            )
        if not game.has("script", 0):
            raise Sci0Error(f"{game.path} has no script.000, so there is no game to run; compile it first")
        self.game, self.heap, self.hunk = game, Heap(), DosHunk(game)
        self.kernel = Kernel(game, rules, seed, self.heap, self.hunk)
        self.scripts, self.disk = Scripts(self.heap, self.hunk), Disk(game)
        self.parser = Parser(Vocabulary.of(game))
        data = game.read("vocab", Vocab.OFFSETS)
        with blame(game.resource("vocab", Vocab.OFFSETS)):
            self.records = Records(self, parse_offsets(data))
        self.sound = SoundPlayer(SoundList(self), SoundResources(self.hunk))
        self.cpu = np.zeros((r.MAX_DEPTH + 1, r.WIDTH), np.int64)
        self.registers: memoryview[int] = self.cpu[0].data
        self.restarting = 0  # 1 after a restart and 2 after a restore, until the game clears it
        self.quit = False
        self.mid_tick = True  # it has stopped for a frame to be shown, and its clock stands still
        self.work = 0  # since the tick began
        # Told of each kernel call: its name and arguments as it begins, and None and the accumulator as it ends.
        self.trace: Callable[[str | None, list[int]], None] | None = None
        self._take_own_blocks()
        self._run, self._wake, self._main = run.compiled, 0, self._play()

    def _take_own_blocks(self) -> None:
        """What the interpreter keeps on the heap for good."""
        windows, purpose = self.kernel.windows, "the interpreter"
        sizes = (_EVENT_RING, _TIMER, PORT_BYTES, _TIMER, WINDOW_BYTES)
        _, _, windows.desktop.address, _, windows.picture.address = (self.heap.allocate(n, purpose) for n in sizes)
        self.ports = {port.address: port for port in (windows.desktop, windows.picture)}  # closed windows too
        self.restart_block = self.heap.word(FREE_LIST)

    def tick(self) -> None:
        """The first call starts the game. Each later one lets a tick pass, unless the last ended `mid_tick`."""
        clock = self.kernel.clock
        if not self.mid_tick:
            clock.tick()
            self.sound.tick()
            self.work = 0
        if self.quit or clock.ticks < self._wake:
            return
        self.registers[r.FUEL], self.registers[r.TRACING] = WORK_A_SLICE, self.trace is not None
        try:
            ticks = next(self._main)
        except StopIteration:
            self.quit, ticks = True, 0
        except RecursionError:
            raise explain(self, fault_of(self, r.STACK_OVERFLOW)) from None
        except Sci0Error as error:
            raise error if isinstance(error, Crash) else explain(self, error) from None
        self.mid_tick, self._wake = ticks == FRAME, clock.ticks + ticks

    def _play(self) -> Waiting[None]:
        """Script 0's first export is the game, which ends when `play` returns."""
        heap, selector = self.heap, Selector.PLAY
        while True:
            if selector is Selector.PLAY:
                self.scripts.load_class_table()
                heap.set_word(STACK, heap.allocate(STACK_BYTES, "the stack"))
                heap.write(heap.word(STACK), _UNSET * STACK_BYTES)
            game = self.scripts.export(0, 0)
            heap.set_word(GLOBAL_VARIABLES, heap.word(self.scripts.find(0) + VARIABLES))
            self.registers[r.GLOBALS], self.registers[r.SP] = heap.word(GLOBAL_VARIABLES), heap.word(STACK)
            self.registers[r.DEPTH] = self.registers[r.REST] = 0
            try:
                yield from self.send(game, selector)
                return
            except Restart as restart:
                selector = Selector.REPLAY if restart.restored else Selector.PLAY

    @property
    def frame(self) -> int:
        """In a kernel call, the address of its argument count."""
        return self.registers[r.SP]

    @property
    def argc(self) -> int:
        return self.heap.word(self.frame)

    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]:
        """Send a message from a kernel call, over that call's own arguments, and run until it is answered."""
        heap, registers, cpu, run = self.heap, self.registers, self.cpu, self._run
        memory, top = heap.array, registers[r.SP]
        for value in (selector, len(arguments), *arguments):
            top += 2
            heap.set_word(top, value)
        registers[r.SENDING], registers[r.SP], registers[r.CULPRIT] = top - registers[r.SP], top, target
        while (stop := run(memory, cpu)) != r.RETURNED:
            if stop < 0:
                yield from self._attend(stop)
                continue
            call, frame = CALLS[stop], registers[r.SP]
            if self.trace:
                self.trace(call.name, [heap.word(frame + 2 + 2 * index) for index in range(min(self.argc, 32))])
            if call.polls and self.kernel.clock.poll():
                yield 1
            result = call.function(self, *call.arguments(heap.bytes, frame))
            if call.waits:
                result = yield from result
            if result is not None:
                registers[r.ACC] = result & 0xFFFF
            registers[r.SP] = frame - 2
            registers[r.FUEL] -= call.cost
            if self.trace:
                self.trace(None, [registers[r.ACC]])
        return registers[r.ACC]

    def _attend(self, stop: int) -> Waiting[None]:
        culprit = self.registers[r.CULPRIT]
        if stop == r.NEEDS_SCRIPT:
            self.scripts.load(culprit)
        elif stop == r.OUT_OF_FUEL and self.work < WORK_A_TICK:
            self.work += WORK_A_SLICE
            self.registers[r.FUEL] = WORK_A_SLICE
            if self.kernel.paced:
                yield FRAME
        elif stop != r.NEEDS_CLASS or not self.scripts.find_class(culprit):
            raise fault_of(self, stop)
