"""A running game. It has no clock: `tick` runs its scripts until they next wait for time to pass."""

from collections.abc import Callable
from copy import copy

import numpy as np

from sci0.arrays import Pixels
from sci0.errors import Sci0Error, blame
from sci0.formats.game import Game
from sci0.formats.kernel_names import KERNEL_CALLS
from sci0.formats.version import Version, version_of
from sci0.formats.vocab import Vocab, parse_offsets
from sci0.kernel.kernel import Kernel
from sci0.kernel.objects import FRAME, Waiting
from sci0.kernel.parser.parser import Parser, Vocabulary
from sci0.kernel.sound.scheduler import SoundScheduler
from sci0.kernel.windows import PORT_BYTES, WINDOW_BYTES
from sci0.pmachine import registers as r
from sci0.pmachine.calls import CALLS
from sci0.pmachine.crash import Crash, explain, fault_of
from sci0.pmachine.disk import Disk
from sci0.pmachine.heap import Heap
from sci0.pmachine.hunk import DosHunk
from sci0.pmachine.interpreter import run
from sci0.pmachine.memory import FREE_LIST, GLOBAL_VARIABLES, STACK, STACK_BYTES, UNSET
from sci0.pmachine.objects import VARIABLES
from sci0.pmachine.records import KnownSelector, Records
from sci0.pmachine.saves import Restart
from sci0.pmachine.scripts import Scripts
from sci0.pmachine.sounds import SoundList, SoundResources

# Work is counted in instructions, and kernel calls are charged as so many.
WORK_A_SLICE = 2_000_000  # after which the window gets a turn
WORK_A_TICK = 200_000_000  # after which a script is taken to loop for ever
_MOST_ARGUMENTS = 32  # that a listener is told of
_EVENT_RING, _TIMER = 16 * 14, 8  # bytes on the heap


def require_runnable(game: Game) -> None:
    if (version := version_of(game)) is not Version.SCI0:
        raise Sci0Error(
            f"{game.path} is a game for {version.value}; sci0 runs the scripts of SCI0 0.000.685, "
            "and of others reads only the pictures"
        )
    if not game.resources:
        raise Sci0Error(f"{game.path} holds no game; name the game's folder with --game")
    if not game.has("script", 0):
        raise Sci0Error(f"{game.path} has no script.000, so there is no game to run; compile it first")


class Machine:
    def __init__(self, game: Game, rules: str = "sierra", seed: int = 0) -> None:
        require_runnable(game)
        self.game, self.heap, self.hunk = game, Heap(), DosHunk(game)
        self.kernel = Kernel(game, rules, seed, self.heap, self.hunk)
        self.scripts, self.disk = Scripts(self.heap, self.hunk), Disk(game)
        self.parser = Parser(Vocabulary.of(game))
        data = game.read("vocab", Vocab.OFFSETS)
        with blame(game.resource("vocab", Vocab.OFFSETS)):
            self.records = Records(self, parse_offsets(data))
        self.sound = SoundScheduler(SoundList(self), SoundResources(self.hunk))
        self.cpu = np.zeros((r.MAX_DEPTH + 1, r.WIDTH), np.int64)
        self.registers: memoryview[int] = self.cpu[0].data
        self.registers[r.FUEL] = WORK_A_SLICE
        self.restarting = 0  # 1 after a restart and 2 after a restore, until the game clears it
        self.quit = False
        self.mid_tick = True  # it has stopped for a frame to be shown, and its clock stands still
        self.work = 0  # since the tick began
        # Told of each kernel call: its name and arguments as it begins, and None and the accumulator as it ends.
        self.trace: Callable[[str | None, list[int]], None] | None = None
        self.calls = dict(CALLS)
        self._waiting_in: int | None = None  # a kernel call that can be begun again
        self._take_own_blocks()
        self.run: Callable[[Pixels, r.Registers], int] = run.compiled  # or a loop that watches it
        self.patience = WORK_A_TICK
        self._wake, self._main = 0, self._play()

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
            self.work, self.registers[r.FUEL] = 0, WORK_A_SLICE
        if self.quit or clock.ticks < self._wake:
            return
        self.registers[r.TRACING] = self.trace is not None
        try:
            ticks = next(self._main)
        except StopIteration:
            self.quit, ticks = True, 0
        except RecursionError:
            raise explain(self, fault_of(self, r.STACK_OVERFLOW)) from None
        except Sci0Error as error:
            raise error if isinstance(error, Crash) else explain(self, error) from None
        self.mid_tick, self._wake = ticks == FRAME, clock.ticks + ticks

    @property
    def idle_ticks(self) -> int:
        """How many of the next ticks will run no script."""
        return max(self._wake - self.kernel.clock.ticks - 1, 0)

    def _play(self, resuming: bool = False) -> Waiting[None]:
        """The game ends when `play` or `replay` returns."""
        running = self._answer(self._waiting_in) if resuming else self._begin(restored=False)
        while True:
            try:
                yield from running
                return
            except Restart as restart:
                restored = restart.restored
            running = self._begin(restored)

    def _begin(self, restored: bool) -> Waiting[int]:
        """Script 0's first export is the game."""
        heap, registers = self.heap, self.registers
        if not restored:
            self.scripts.load_class_table()
            heap.set_word(STACK, heap.allocate(STACK_BYTES, "the stack"))
            heap.write(heap.word(STACK), UNSET * STACK_BYTES)
        registers[r.DEPTH] = registers[r.REST] = 0
        game = self.scripts.export(0, 0)
        heap.set_word(GLOBAL_VARIABLES, heap.word(self.scripts.find(0) + VARIABLES))
        registers[r.GLOBALS], registers[r.SP] = heap.word(GLOBAL_VARIABLES), heap.word(STACK)
        return self.send(game, KnownSelector.REPLAY if restored else KnownSelector.PLAY)

    @property
    def resumable(self) -> bool:
        """Whether the registers and the heap say all about where it waits: no kernel call is half done."""
        nested = self.cpu[2 : self.registers[r.DEPTH] + 1, r.FROM_KERNEL].any()
        return self._waiting_in is not None and not (nested or self.mid_tick or self.quit)

    def abandon(self) -> None:
        """Give up the kernel calls under way. They tidy up as they end, so this comes before a state is put back."""
        self._main.close()

    def resume(self) -> None:
        """Go on from a `resumable` state that has been put back."""
        self._main = self._play(resuming=True)

    def use_game(self, game: Game) -> None:
        """Take resources from a fresh reading of the folder. Scripts that are loaded stay as they are."""
        self.game = self.kernel.game = self.scripts.game = self.disk.game = game
        self.hunk.use_game(game)
        self.sound.resources = SoundResources(self.hunk)
        self.parser.vocabulary = Vocabulary.of(game)

    def interrupt(self, work: Waiting[None]) -> None:
        """Begin other work within this tick. When that is done, now or ticks later, the game waits on as it did."""
        main, wake, call, mid_tick = self._main, self._wake, self._waiting_in, self.mid_tick

        def first() -> Waiting[None]:
            try:
                yield from work
                ticks, self._waiting_in = FRAME if mid_tick else max(wake - self.kernel.clock.ticks, 0), call
            except Restart as restart:
                ticks = main.throw(restart)
            self._main = main
            yield ticks

        self._main, self._wake, self.mid_tick = first(), 0, True
        self.tick()

    @property
    def in_menu(self) -> bool:
        return self._waiting_in is None and not (self.mid_tick or self.quit)

    def watch(self, name: str, listener: Callable[[list[int], int], None], early: bool = False) -> None:
        """Tell a listener the arguments and the result of each such kernel call, unless it is a compiled one.

        An `early` listener is told before the call is made, with 0 for the result.
        """
        number = KERNEL_CALLS.index(name)
        inner = self.calls[number]

        def watched(machine: Machine, *arguments: int) -> Waiting[int | None]:
            words = self._arguments()
            if early:
                listener(words, 0)
            begun = inner.function(machine, *arguments)
            result: int | None = (yield from begun) if inner.waits else begun
            if not early:
                listener(words, self.registers[r.ACC] if result is None else result & 0xFFFF)
            return result

        self.calls[number] = outer = copy(inner)
        outer.function, outer.waits = watched, True

    @property
    def frame(self) -> int:
        """In a kernel call, the address of its argument count."""
        return self.registers[r.SP]

    @property
    def argc(self) -> int:
        return self.heap.word(self.registers[r.SP])

    def _arguments(self) -> list[int]:
        return self.heap.words(self.registers[r.SP] + 2, min(self.argc, _MOST_ARGUMENTS))

    def send(self, target: int, selector: int, *arguments: int) -> Waiting[int]:
        """Send a message from a kernel call, over that call's own arguments, and run until it is answered."""
        registers = self.registers
        top = base = registers[r.SP]
        for value in (selector, len(arguments), *arguments):
            top += 2
            self.heap.set_word(top, value)
        registers[r.SENDING], registers[r.SP], registers[r.CULPRIT] = top - base, top, target
        return self._answer()

    def _answer(self, begun: int | None = None) -> Waiting[int]:
        """Run the scripts and make their kernel calls, starting if need be with one that has `begun`."""
        registers, cpu, calls = self.registers, self.cpu, self.calls
        memory, stack = self.heap.array, self.heap.bytes
        while (stop := self.run(memory, cpu) if begun is None else begun) != r.RETURNED:
            if stop < 0:
                yield from self._attend(stop)
                continue
            call, frame = calls[stop], registers[r.SP]
            if begun is None:
                if self.trace:
                    self.trace(call.name, self._arguments())
                registers[r.FUEL] -= call.cost
                self._waiting_in = stop if call.repeatable else None
                if call.polls and self.kernel.clock.poll():
                    yield 1
            begun = None
            result = call.function(self, *call.arguments(stack, frame))
            if call.waits:
                result = yield from result
            if result is not None:
                registers[r.ACC] = result & 0xFFFF
            registers[r.SP] = frame - 2
            if self.trace:
                self.trace(None, [registers[r.ACC]])
        return registers[r.ACC]

    def _attend(self, stop: int) -> Waiting[None]:
        culprit = self.registers[r.CULPRIT]
        if stop == r.NEEDS_SCRIPT:
            self.scripts.load(culprit)
        elif stop == r.OUT_OF_FUEL and self.work < self.patience:
            self.work += WORK_A_SLICE
            self.registers[r.FUEL] = WORK_A_SLICE
            if self.kernel.paced:
                yield FRAME
        elif stop != r.NEEDS_CLASS or not self.scripts.find_class(culprit):
            raise fault_of(self, stop)
